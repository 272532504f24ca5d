"""The labelled tables that ``mine`` writes."""

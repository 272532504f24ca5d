"""Counts what a language's description selects, on arrays of syntax nodes."""

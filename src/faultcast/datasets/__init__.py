"""Tables of metrics: read from files, or built from a repository as of a date."""

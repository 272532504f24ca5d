"""One command a file. Each imports its workflow only when it runs."""

"""Types and helpers that more than one part needs."""

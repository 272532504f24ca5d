"""Protocols that score a recipe on rows it never saw."""

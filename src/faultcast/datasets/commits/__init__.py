"""Commits as they were when they landed: their features, and the bugs traced to them."""

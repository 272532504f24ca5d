"""Output formats, all written from one Report."""

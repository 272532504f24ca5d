"""Code metrics from the bytes of a source file."""

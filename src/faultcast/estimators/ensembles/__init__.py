"""Ways to combine copies of any classifier."""

EXPORTS: dict[str, str] = {}

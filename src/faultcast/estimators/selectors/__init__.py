"""Feature selectors."""

EXPORTS: dict[str, str] = {}

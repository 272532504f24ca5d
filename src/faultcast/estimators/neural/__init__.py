"""Networks that learn from unlabelled rows."""

EXPORTS: dict[str, str] = {}

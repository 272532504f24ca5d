"""The ensemble systems of the papers, and their members."""

EXPORTS: dict[str, str] = {}

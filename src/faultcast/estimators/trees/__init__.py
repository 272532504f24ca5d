"""Decision trees and forests on one compiled engine."""

EXPORTS: dict[str, str] = {}

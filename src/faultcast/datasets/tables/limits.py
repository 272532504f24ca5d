"""How large a table may be."""

from dataclasses import dataclass

from faultcast.core.errors import InputError


@dataclass(frozen=True)
class Limits:
    """The most that one table may hold. A server lowers these for uploads.

    Attributes
    ----------
    bytes
        Of the file, and again of its content once unzipped. Half as many cells are allowed,
        so that a sparse or compressed table takes no more memory than a plain one could.
    strict
        Whether to refuse a file whose size cannot be known until it is in memory.
    """

    bytes: int = 2**30
    rows: int = 20_000_000
    columns: int = 10_000
    strict: bool = False

    @property
    def cells(self) -> int:
        return self.bytes // 2

    def check_bytes(self, size: int) -> None:
        if size > self.bytes:
            raise InputError(f"It holds more than the limit of {self.bytes:,} bytes.")

    def check_cells(self, rows: int, columns: int) -> None:
        """Refuse a grid, empty rows included, before any memory is set aside for it."""
        if columns > self.columns:
            raise InputError(f"It has {columns:,} columns, and the limit is {self.columns:,}.")
        if rows * columns > self.cells:
            raise InputError(f"It spans {rows * columns:,} cells, and the limit is {self.cells:,}.")

    def check_lines(self, lines: int, columns: int) -> None:
        """Refuse text before it is parsed. Some lines may be empty, or continue a cell."""
        if lines > 2 * self.rows:
            raise InputError(f"It has {lines:,} lines, and the limit is {self.rows:,} rows.")
        self.check_cells(lines, columns)

    def check_shape(self, rows: int, columns: int) -> None:
        if rows > self.rows:
            raise InputError(f"It has {rows:,} rows, and the limit is {self.rows:,}.")
        self.check_cells(rows, columns)

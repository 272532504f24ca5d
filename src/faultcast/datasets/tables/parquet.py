"""Parquet, measured before it is decompressed. polars shows no sizes, so we read the headers."""

import io
from collections.abc import Iterator

import polars as pl
import polars.selectors as cs

from faultcast.core.errors import InputError
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.thrift import Struct, ThriftReader

# Field numbers and values of the format's parquet.thrift, by the struct that they belong to.
_FILE_SCHEMA, _FILE_GROUPS = 2, 4
_ELEMENT_TYPE, _ELEMENT_LENGTH = 1, 2
_GROUP_CHUNKS, _GROUP_ROWS = 1, 3
_CHUNK_METADATA = 3
_COLUMN_STORED, _COLUMN_DATA_AT, _COLUMN_DICTIONARY_AT = 7, 9, 11
_PAGE_UNPACKED, _PAGE_STORED = 2, 3
_PAGE_V1, _PAGE_DICTIONARY, _PAGE_V2 = 5, 7, 8
_HEADER_VALUES = 1
_HEADER_ENCODING = {_PAGE_V1: 2, _PAGE_DICTIONARY: 2, _PAGE_V2: 4}
_FIXED_LEN_BYTE_ARRAY = _DELTA_BYTE_ARRAY = 7

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def read_parquet(content: bytes, limits: Limits) -> pl.DataFrame:
    """The columns that are not nested."""
    try:
        _check_declared_sizes(content, limits)
    except InputError:
        raise
    except _MALFORMED as error:
        raise InputError("It cannot be read as Parquet: its headers are damaged.") from error
    try:
        scan = pl.scan_parquet(io.BytesIO(content))
        limits.check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        frame = scan.select(~cs.nested()).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"It cannot be read as Parquet: {reason}.") from error
    # So far, rows that repeat a dictionary's entry share one copy of it.
    lengths = frame.select(
        cs.string().str.len_bytes(),
        cs.binary().bin.size(),
        (cs.categorical() | cs.enum()).cat.len_bytes(),
    )
    limits.check_bytes(int(sum(column.cast(pl.Int64).sum() for column in lengths)))
    return frame


def _check_declared_sizes(content: bytes, limits: Limits) -> None:
    footer_size = int.from_bytes(content[-8:-4], "little")
    footer = ThriftReader(content, len(content) - 8 - footer_size).struct()
    groups = footer[_FILE_GROUPS]
    leaves = [element for element in footer[_FILE_SCHEMA] if _ELEMENT_TYPE in element]
    rows = sum(_size(group[_GROUP_ROWS]) for group in groups)
    limits.check_shape(rows, len(leaves))
    # A value of fixed length takes its room even where it is null.
    fixed = (leaf for leaf in leaves if leaf[_ELEMENT_TYPE] == _FIXED_LEN_BYTE_ARRAY)
    limits.check_bytes(rows * sum(_size(leaf[_ELEMENT_LENGTH]) for leaf in fixed))

    unpacked = values = prefixed = 0
    for page in _pages(content, groups):
        limits.check_bytes(unpacked := unpacked + _size(page[_PAGE_UNPACKED]))
        for kind in _HEADER_ENCODING.keys() & page.keys():
            count = _size(page[kind][_HEADER_VALUES])
            limits.check_cells(values := values + count, 1)
            if page[kind][_HEADER_ENCODING[kind]] == _DELTA_BYTE_ARRAY:
                # Each value repeats part of the one before, so it may be as long as its page.
                prefixed += count * page[_PAGE_UNPACKED]
    if limits.strict and prefixed > limits.bytes:
        raise InputError(
            "Its text has Parquet's DELTA_BYTE_ARRAY encoding, whose size cannot be checked "
            "beforehand. Save it with another encoding, or as CSV."
        )


def _pages(content: bytes, groups: list[Struct]) -> Iterator[Struct]:
    """Every page's own header: the footer's totals bind nobody."""
    stored = 0
    for group in groups:
        for chunk in group[_GROUP_CHUNKS]:
            column = chunk[_CHUNK_METADATA]
            if (stored := stored + _size(column[_COLUMN_STORED])) > len(content):
                raise ValueError("columns overlap")
            start = column.get(_COLUMN_DICTIONARY_AT) or column[_COLUMN_DATA_AT]
            reader = ThriftReader(content, start)
            while reader.position < start + column[_COLUMN_STORED]:
                yield (page := reader.struct())
                reader.position += _size(page[_PAGE_STORED])
            if reader.position != start + column[_COLUMN_STORED]:
                raise ValueError("a page runs past its column")


def _size(number: int) -> int:
    if number < 0:
        raise ValueError("a size is negative")
    return number

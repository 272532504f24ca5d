"""Rows sent as JSON. They are already typed, so they skip the table reader's guesswork."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Annotated, Any, NotRequired, TypedDict

import msgspec
import numpy as np
import polars as pl

from faultcast.core.arrays import Floats
from faultcast.core.errors import InputError, listed
from faultcast.core.schema import FeatureSchema, match_columns
from faultcast.datasets.tables.categories import respelled
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.table import naming

_ABOUT_ROWS = "Metrics by name, null where missing; optionally an `id`."
_NO_FIELD_NAME = re.compile(r'["\\\x00-\x1f]')


class Batch[Row](msgspec.Struct, forbid_unknown_fields=True):
    rows: Annotated[list[Row], msgspec.Meta(min_length=1, description=_ABOUT_ROWS)]
    reasons: bool = False


@dataclass(frozen=True)
class EncodedBatch:
    """Each row's ``id`` or else its number from 1, and the model's matrix for the rows."""

    ids: list[int | str]
    X: Floats
    reasons: bool


def batch_schema() -> dict[str, Any]:
    """The JSON Schema of a request."""
    (schema,) = msgspec.json.schema_components([Batch[dict[str, Any]]])[1].values()
    return dict(schema) | {"title": "Rows"}


def encode_batch(content: bytes, schema: FeatureSchema, limits: Limits) -> EncodedBatch:
    """The first row shows how the metrics are spelled."""
    try:
        return _encoded(content, schema, limits)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}. Send a number for each metric, or null.") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"The body cannot be read: {error}. JSON has null, not NaN.") from error


def _encoded(content: bytes, schema: FeatureSchema, limits: Limits) -> EncodedBatch:
    unread = msgspec.json.decode(content, type=Batch[msgspec.Raw])
    first = msgspec.json.decode(unread.rows[0], type=dict[str, msgspec.Raw])
    with naming("rows"):
        limits.check_shape(len(unread.rows), len(first))
    keys = match_columns(schema.columns, first)
    if missing := [name for name in schema.columns if name not in keys]:
        raise InputError(f"The rows lack metrics that the model needs: {listed(missing, 20)}.")
    numeric = tuple(keys[name] for name in schema.columns if name not in schema.categories)
    decoder, cells = _row_reader(numeric, tuple(keys[name] for name in schema.categories))
    rows = list(cells(decoder.decode(content).rows))

    numbers = chain.from_iterable(map(itemgetter(slice(len(numeric))), rows))
    X = np.fromiter(numbers, np.float64, len(rows) * len(numeric)).reshape(len(rows), -1)
    X[np.isinf(X)] = np.nan
    if texts := [
        respelled(pl.Series(name, [_text(row[position]) for row in rows], pl.String), known)
        for position, (name, known) in enumerate(schema.categories.items(), len(numeric))
    ]:
        flags = FeatureSchema(list(schema.categories), schema.categories)
        X = np.hstack([X, flags.encode(pl.DataFrame(texts))])
    ids = (number if row[-1] is None else row[-1] for number, row in enumerate(rows, 1))
    return EncodedBatch([id if type(id) is int else str(id) for id in ids], X, unread.reasons)


@lru_cache(maxsize=64)
def _row_reader(
    numbers: tuple[str, ...], texts: tuple[str, ...]
) -> tuple[msgspec.json.Decoder[Any], Callable[[list[Any]], Iterable[tuple[Any, ...]]]]:
    """A decoder for rows with these keys, and what turns its rows into their cells and id."""
    kinds: dict[str, Any] = dict.fromkeys(numbers, float | bool | None) | dict.fromkeys(texts, Any)
    if "id" in kinds or any(map(_NO_FIELD_NAME.search, kinds)):
        # A struct is twice as fast, but cannot have just any keys.
        Cells = TypedDict("Cells", {"id": NotRequired[Any]} | kinds)  # type: ignore[misc]
        return msgspec.json.Decoder(Batch[Cells], strict=False), lambda rows: (
            (*map(each.get, kinds), each.get("id")) for each in rows
        )
    names = {f"cell{position}": key for position, key in enumerate(kinds)}
    fields: list[Any] = [*((name, kinds[key]) for name, key in names.items()), ("id", Any, None)]
    row: Any = msgspec.defstruct("Row", fields, rename=names, gc=False)
    return msgspec.json.Decoder(Batch[row], strict=False), lambda rows: map(
        msgspec.structs.astuple, rows
    )


def _text(value: Any) -> str | None:
    return None if value is None else str(value)

"""Adding another table's columns, such as test results, to the rows with the same id."""

from dataclasses import replace

import polars as pl

from faultcast.core.errors import InputError, listed
from faultcast.core.schema import match_columns
from faultcast.datasets.tables.identity import find_id, row_ids
from faultcast.datasets.tables.labels import find_label
from faultcast.datasets.tables.names import is_observation_time, is_project, is_version
from faultcast.datasets.tables.numbers import with_numbers
from faultcast.datasets.tables.roles import Choices
from faultcast.datasets.tables.table import Table, as_text, find_columns


def joined(table: Table, other: Table, other_name: str, choices: Choices) -> Table:
    """Every row of ``table``, in order, with what ``other`` says about it."""
    ours, theirs = _keys(table.frame, other.frame, choices.id)
    dropped = find_columns(choices.drop, other.frame.columns, required=False)
    wanted = [name for name in other.frame.columns if name not in theirs + dropped]
    # Each file has its own decimal mark, so numbers are read before the two are mixed.
    measured = [name for name in wanted if not choices.verbatim(name)]
    added = with_numbers(other, measured, choices.decimal).select(pl.selectors.by_name(wanted))
    ids, other_ids = _ids(table.frame, ours), _ids(other.frame, theirs)
    rows = _matching_rows(ids, other_ids, added)
    if not rows.count():
        raise InputError(
            f"None of its ids (such as {other_ids[0]!r}) is among the table's "
            f"(such as {ids[0]!r}). Name the column that both share with --id."
        )
    added = added.select(pl.all().gather(rows))
    shared = match_columns(wanted, table.frame.columns)
    own = [name for theirs, name in shared.items() if added[theirs].dtype == pl.Float64]
    frame = with_numbers(table, own, choices.decimal)
    frame = frame.with_columns(
        _merged(frame[shared[column.name]], column, ids) if column.name in shared else column
        for column in added
    )
    notes = list(other.notes)
    if rows.has_nulls():
        notes.append(
            f"{other_name} says nothing about {rows.null_count():,} of {len(rows):,} rows."
        )
    if unused := other_ids.filter(~other_ids.is_in(ids.implode())).to_list():
        notes.append(f"{len(unused):,} rows of {other_name} match no id, such as {unused[0]!r}.")
    result_ids = table.result_ids
    label = _label_of(frame, choices)
    if source := next((name for name in wanted if shared.get(name, name) == label), None):
        given = added[source].is_not_null()
        if source in shared:
            given &= table.frame[shared[source]].is_null()
        result_ids = ids.set(~given, None)
    return replace(table, frame=frame, result_ids=result_ids).noting(*notes)


def occasions(table: Table, name: str, choices: Choices) -> pl.DataFrame:
    """Each joined result's ``id``, with each release, project or date that it was given to."""
    frame = table.frame.drop(find_columns(choices.drop, table.frame.columns, required=False))
    timed = find_columns(choices.time, frame.columns, required=False)
    parts = [
        as_text(column)
        for column in frame
        if column.name in timed
        or any(tells(column.name) for tells in (is_version, is_project, is_observation_time))
    ]
    occasion = pl.concat_str(pl.lit(name), *parts, separator=" ", ignore_nulls=True)
    return (
        pl.select(id=table.result_ids, occasion=occasion).drop_nulls().unique(maintain_order=True)
    )


def check_one_occasion(found: pl.DataFrame) -> None:
    """Refuse a result that labels several releases: a model would learn its own test."""
    if not (repeated := found.filter(pl.col("id").is_duplicated())).is_empty():
        id = repeated["id"][0]
        raise InputError(
            f"--join has one result for {id!r}, which is in "
            f"{listed(repeated.filter(id=id)['occasion'], 3)}. Put each release's labels in its "
            "own table, or give both tables a version column and name it too: --id file,version."
        )


def _label_of(frame: pl.DataFrame, choices: Choices) -> str | None:
    if choices.label:
        return match_columns([choices.label], frame.columns).get(choices.label)
    dropped = find_columns(choices.drop, frame.columns, required=False)
    try:
        return find_label(frame.drop(dropped), choices.positive)
    except InputError:
        # The joined table will be refused with the same words.
        return None


def _keys(
    ours: pl.DataFrame, theirs: pl.DataFrame, asked: str | None
) -> tuple[list[str], list[str]]:
    """The id columns on each side: those of one name where there are such."""
    own = find_columns([asked], ours.columns) if asked else find_id(ours)
    if own and len(same := match_columns(own, theirs.columns)) == len(own):
        return own, list(same.values())
    other = find_id(theirs)
    if other and not asked and len(same := match_columns(other, ours.columns)) == len(other):
        return list(same.values()), other
    if not own or len(own) != len(other):
        raise InputError("It shares no id column with the table. Name one with --id.")
    return own, other


def _ids(frame: pl.DataFrame, columns: list[str]) -> pl.Series:
    ids = row_ids(frame, columns)
    # pandas saves 12 as 12.0 once a column has had a gap.
    return ids.str.strip_suffix(".0") if ids.str.contains(r"^(\d+\.0)?$").all() else ids


def _matching_rows(ids: pl.Series, other_ids: pl.Series, added: pl.DataFrame) -> pl.Series:
    """For each id, its row in the other table, or null."""
    lookup = pl.DataFrame({"id": other_ids, "content": added.hash_rows() if added.width else 0})
    lookup = lookup.with_row_index("row").filter(pl.col("id") != "")
    lookup = lookup.unique(["id", "content"], keep="first", maintain_order=True)
    if not (repeated := lookup.filter(pl.col("id").is_duplicated())).is_empty():
        raise InputError(f"It has different rows for the id {repeated['id'][0]!r}. Keep one.")
    return ids.to_frame().join(lookup, on="id", how="left", maintain_order="left")["row"]


def _merged(ours: pl.Series, theirs: pl.Series, ids: pl.Series) -> pl.Series:
    """A column that both tables have: each fills the other's gaps, and they must not differ."""
    if ours.dtype != theirs.dtype:
        ours, theirs = as_text(ours), as_text(theirs)
    if (differ := ours != theirs).any():
        row = differ.arg_true()[0]
        raise InputError(
            f"Both tables have the column {ours.name!r}, and for {ids[row]!r} one says "
            f"{ours[row]!r} and the other {theirs[row]!r}. Rename one, or pass --drop."
        )
    return ours.fill_null(theirs)

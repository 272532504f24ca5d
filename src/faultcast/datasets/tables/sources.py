"""From a path, an upload or a data frame to a table. Content decides the format, not the name."""

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any, BinaryIO, Protocol, cast

import polars as pl
import polars.selectors as cs

from faultcast.core.errors import InputError
from faultcast.core.files import StrPath
from faultcast.datasets.public.catalog import PublicTable, lookup, nearest_names
from faultcast.datasets.public.store import obtain
from faultcast.datasets.tables.arff import is_arff, parse_arff
from faultcast.datasets.tables.delimited import parse_delimited
from faultcast.datasets.tables.layout import column_names, trim_text
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.parquet import read_parquet
from faultcast.datasets.tables.table import Table

# What editors and Excel save text as, in western locales.
USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]

_GZIP, _PARQUET, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENDINGS = re.compile(r"(\.(csv|tsv|txt|arff|parquet|xlsx))?(\.gz)?$", re.IGNORECASE)


@dataclass(frozen=True)
class InMemoryFile:
    """A file's bytes, such as an upload. The name is only for messages, and is never opened."""

    name: str
    content: bytes = field(repr=False)


class PandasFrame(Protocol):
    """What is needed of a pandas frame, so that pandas itself is not."""

    @property
    def index(self) -> Any: ...
    def reset_index(self, *, allow_duplicates: bool) -> Any: ...
    def items(self) -> Any: ...


Source = StrPath | InMemoryFile | PublicTable | pl.DataFrame | PandasFrame


@dataclass(frozen=True)
class FileOptions:
    """How to read a file, where its content does not say."""

    sheet: str | None = None
    encoding: str | None = None
    limits: Limits = field(default_factory=Limits)


def expand_sources(sources: Source | Sequence[Source]) -> list[Source]:
    """One source for each table: a public group such as ``NASA-8`` gives its members in order.

    A file of the same name comes before a public set. Nothing is downloaded until it is read.
    """
    several = isinstance(sources, Sequence) and not isinstance(sources, str | bytes)
    expanded: list[Source] = []
    for source in cast(Sequence[Source], sources if several else [sources]):
        public = lookup(describe(source)) if isinstance(source, str | os.PathLike) else []
        expanded += public if public and not Path(describe(source)).is_file() else [source]
    return expanded


def describe(source: Source) -> str:
    """What to call a source in a message."""
    if isinstance(source, InMemoryFile | PublicTable):
        return source.name
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "table"


def short_name(source: Source) -> str:
    """What to call a source in results: ``ant-1.7`` for ``data/ant-1.7.csv.gz``."""
    return _ENDINGS.sub("", PurePath(describe(source)).name, count=1) or "table"


def load(source: Source, options: FileOptions, verbatim: Callable[[str], bool]) -> Table:
    """Read a source. Columns for which ``verbatim`` holds are not parsed, so 007 stays 007."""
    if isinstance(source, PublicTable):
        source = obtain(source)
    if isinstance(source, str | os.PathLike):
        table = _parse(_read_path(Path(source), options.limits), options, verbatim)
    elif isinstance(source, InMemoryFile):
        table = _parse(source.content, options, verbatim)
    elif isinstance(source, pl.DataFrame):
        table = _from_frame(source)
    elif hasattr(source, "reset_index"):
        table = _from_frame(_from_pandas(source))
    else:
        raise InputError(f"Expected a path or a data frame, not {type(source).__name__}.")
    options.limits.check_shape(*table.frame.shape)
    return table


def _read_path(path: Path, limits: Limits) -> bytes:
    try:
        if path.is_dir():
            raise InputError("It is a folder. Name the tables in it.")
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return _read_within(file, limits)
    except FileNotFoundError:
        near = " or ".join(nearest_names(path.as_posix()))
        hint = f" Did you mean the public set {near}?" if near and not path.is_absolute() else ""
        raise InputError(f"There is no such file.{hint}") from None
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from error


def _read_within(file: BinaryIO | gzip.GzipFile, limits: Limits) -> bytes:
    content = io.BytesIO()
    while chunk := file.read(2**20):
        content.write(chunk)
        limits.check_bytes(content.tell())
    return content.getvalue()


def _parse(content: bytes, options: FileOptions, verbatim: Callable[[str], bool]) -> Table:
    limits = options.limits
    limits.check_bytes(len(content))
    if content.startswith(_GZIP):
        try:
            content = _read_within(gzip.GzipFile(fileobj=io.BytesIO(content)), limits)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"It cannot be unzipped: {error}.") from error
    if content.startswith(_PARQUET):
        return _from_frame(read_parquet(content, limits))
    if content.startswith(_ZIP):
        from faultcast.datasets.tables.workbook import parse_workbook

        return parse_workbook(content, limits, options.sheet)
    if content.startswith(_OLD_EXCEL):
        raise InputError("It is an old or password-protected workbook. Save it as .xlsx or CSV.")
    text, notes = _decode(content, options.encoding)
    table = parse_arff(text, limits) if is_arff(text) else parse_delimited(text, limits, verbatim)
    return replace(table, notes=(*notes, *table.notes))


def _decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, with line feeds for line ends, and a note if its encoding is a guess."""
    from charset_normalizer import from_bytes

    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError, ValueError:
        raise InputError(f"There is no encoding named {encoding!r}. Try one like cp1250.") from None
    # A table never looks like natural text. Shown none, the library takes the first that fits.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=99,
        cp_isolation=[encoding] if encoding else USUAL_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"It is not {encoding or 'UTF-8'} text, Parquet or a workbook. "
            "If it is text, name its encoding with --encoding."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    guessed = not encoding and match.encoding == "cp1252"
    note = "Read as Windows-1252 text. If names look wrong, pass --encoding."
    return text.removesuffix("\x1a"), [note] * guessed


def _from_pandas(frame: PandasFrame) -> pl.DataFrame:
    """Convert without pyarrow, which polars' own conversion needs for text."""
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    columns = list(frame.items())
    names = column_names(str(name) for name, _ in columns)
    converted = []
    for name, (_, column) in zip(names, columns, strict=True):
        if column.dtype.kind == "M":
            values = column.to_numpy("datetime64[us]")
        elif column.dtype.kind in "iufb" and not column.hasnans:
            values = column.to_numpy()
        elif column.dtype.kind in "iufb":
            values = column.to_numpy(float, na_value=float("nan"))
        else:
            values = column.astype("string").to_numpy(object, na_value=None).tolist()
        converted.append(pl.Series(name, values, nan_to_null=True))
    return pl.DataFrame(converted)


def _from_frame(frame: pl.DataFrame) -> Table:
    frame = frame.select(~(cs.nested() | cs.object()))
    frame = frame.rename(dict(zip(frame.columns, column_names(frame.columns), strict=True)))
    frame = frame.with_columns(
        (cs.categorical() | cs.enum() | cs.binary() | cs.time()).cast(pl.String, strict=False),
        cs.duration().dt.total_seconds(fractional=True),
    )
    return Table(trim_text(frame))

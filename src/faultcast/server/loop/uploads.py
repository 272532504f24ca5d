"""An uploaded table with how to read it."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, Self

import polars as pl
import sqlalchemy as sa

from faultcast.core.dataset import Dataset
from faultcast.core.errors import InputError
from faultcast.core.schema import FeatureSchema
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.read import DEFAULT_LIMITS, read_column, read_table
from faultcast.datasets.tables.sources import FileOptions, InMemoryFile
from faultcast.server.store.database import Record
from faultcast.server.store.frames import unpacked
from faultcast.server.store.tables import uploads
from faultcast.workflows.tables import scoring_rows


@dataclass(frozen=True)
class Upload:
    """A caller's bytes. The table reader gets only these, never a name that it could open.

    Attributes
    ----------
    reading
        Options of `read_table`, and ``content``: a column that changes whenever the code does.
    rows
        For a stored revision, how many modules it has.
    """

    name: str
    content: bytes = field(repr=False)
    reading: dict[str, Any] = field(default_factory=dict)
    limits: Limits = DEFAULT_LIMITS
    rows: int | None = None

    @classmethod
    def stored(cls, connection: sa.Connection, revision: Record) -> Self:
        file = sa.select(uploads.c.file).where(uploads.c.revision_id == revision["id"])
        content = connection.execute(file).scalar_one()
        return cls(revision["component"], content, revision["reading"], rows=revision["modules"])

    def digest(self, with_results: bool) -> str:
        how = json.dumps([self.reading, with_results], sort_keys=True).encode()
        return hashlib.sha256(how + self.content).hexdigest()

    def modules(self) -> Dataset:
        return read_table(self._file, labelled=False, limits=self.limits, **self._options)

    def contents(self, modules: Dataset) -> pl.Series | None:
        """What identifies each module's code, if the caller has named such a column."""
        if not (name := self.reading.get("content")):
            return None
        options = FileOptions(self.reading.get("sheet"), self.reading.get("encoding"), self.limits)
        contents = read_column(self._file, name, options)
        if contents.has_nulls() or not modules.id_column:
            raise InputError(
                f"{self.name}: to tell unchanged modules by {name!r}, each needs a name and a "
                "value there."
            )
        return contents

    def for_model(self, schema: FeatureSchema) -> Dataset:
        """The rows as `faultcast predict` would read them."""
        dataset = scoring_rows(self._file, schema, limits=self.limits, **self._options)
        if self.rows not in (None, len(dataset)):
            # Predictions are matched to modules by position.
            raise InputError(f"{self.name}: this faultcast finds other rows. Upload it with a tag.")
        return dataset

    @property
    def _options(self) -> dict[str, Any]:
        options = dict(self.reading)
        if content := options.pop("content", None):
            options["drop"] = [*options.get("drop", []), content]
        return options

    @property
    def _file(self) -> InMemoryFile:
        return InMemoryFile(self.name, self.content)


def stored_features(connection: sa.Connection, revision: Record) -> pl.DataFrame:
    features = sa.select(uploads.c.features).where(uploads.c.revision_id == revision["id"])
    return unpacked(connection.execute(features).scalar_one())

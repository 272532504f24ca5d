"""Which modules are the same from one revision to the next, and which are held back."""

from hashlib import blake2b

import numpy as np
import polars as pl

from faultcast.core.arrays import Ints
from faultcast.core.dataset import Dataset
from faultcast.core.schema import column_key

HELD_BACK_ONE_IN = 5


def identify(dataset: Dataset, contents: pl.Series | None = None) -> pl.DataFrame:
    """Each module's ``name``, a ``fingerprint`` of it with its metrics, and ``held_back``.

    Where ``contents`` identify the modules' code, they stand in for the metrics.

    Being held back follows from the name alone (from the metrics, where rows have no names), so
    a module stays on one side for good, and no model is judged on what an earlier one learnt.
    """
    features = dataset.features.select(sorted(dataset.feature_names, key=column_key))
    if contents is not None:
        features = contents.to_frame()
    numbers = features.select(pl.selectors.float()).fill_null(np.inf).to_numpy().astype("<f8") + 0.0
    # PostgreSQL cannot store NUL.
    names = dataset.ids.cast(pl.String).str.replace_all("\0", "\ufffd", literal=True)
    known_as = names if dataset.id_column else pl.repeat("", len(names), eager=True)
    words = pl.select(
        pl.concat_str(
            known_as, *features.select(pl.selectors.string()), separator="\0", ignore_nulls=True
        )
    ).to_series()
    numbers = numbers.reshape(len(names), -1)
    fingerprints = _hashes(
        [text.encode() + row.tobytes() for text, row in zip(words, numbers, strict=True)]
    )
    sides = _hashes([name.encode() for name in names]) if dataset.id_column else fingerprints
    return pl.DataFrame(
        {"name": names, "fingerprint": fingerprints, "held_back": sides % HELD_BACK_ONE_IN == 0}
    )


def _hashes(items: list[bytes]) -> Ints:
    """These are stored, so they must not depend on a library's version or the processor."""
    digests = b"".join(blake2b(item, digest_size=8).digest() for item in items)
    return np.frombuffer(digests, "<i8").astype(np.int64)

"""The way in: paths and bytes in, metrics out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from faultcast.source.engine.batch import measure_batch
from faultcast.source.language import Language
from faultcast.source.languages import language_of
from faultcast.source.records import FileMetrics

Source = tuple[str, bytes]
Result = tuple[str, FileMetrics | None]

MAX_SOURCE_BYTES = 8 * 2**20
_BATCH_BYTES = 2**18
# Starting other processes takes about as long as measuring this many batches.
_SERIAL_BATCHES = 12
_ENCODINGS = ["utf_8", "utf_16", "latin_1"]


def measure_sources(sources: Iterable[Source], jobs: int | None = None) -> Iterator[Result]:
    """Measure files given as ``(path, content)``, yielding ``(path, metrics)`` in order.

    The metrics are None for a file in another language, a binary one, and one larger than
    ``MAX_SOURCE_BYTES``. Pass many files in one call: it is several times as fast.

    Parameters
    ----------
    jobs
        The most processes to use; by default one for each core. Small inputs use no others.

    Examples
    --------
    >>> [(path, found)] = measure_sources([("a.py", b"def sign(x): return 1 if x > 0 else -1")])
    >>> found.functions.names, found.functions["cyclomatic"].tolist()
    (['sign'], [2])
    """
    batches = _batches(sources)
    first = list(islice(batches, _SERIAL_BATCHES + 1))
    results: Iterator[list[Result]]
    if jobs == 1 or len(first) <= _SERIAL_BATCHES:
        results = map(_measure, chain(first, batches))
    else:
        from faultcast.core.parallel import stream_map

        results = stream_map(_measure, chain(first, batches), jobs)
    return chain.from_iterable(results)


def _batches(sources: Iterable[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    size = 0
    for path, content in sources:
        batch.append((path, content))
        size += len(content)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _measure(sources: list[Source]) -> list[Result]:
    by_language: dict[Language, dict[int, bytes]] = defaultdict(dict)
    for position, (path, content) in enumerate(sources):
        text = _as_utf8(content) if len(content) <= MAX_SOURCE_BYTES else None
        if text is not None and (language := language_of(path, text)):
            by_language[language][position] = text
    found: dict[int, FileMetrics] = {}
    for language, texts in by_language.items():
        found.update(zip(texts, measure_batch(language, list(texts.values())), strict=True))
    return [(path, found.get(position)) for position, (path, _) in enumerate(sources)]


def _as_utf8(content: bytes) -> bytes | None:
    """None for binary content."""
    if content.isascii() and b"\0" not in content:
        return content
    from charset_normalizer import from_bytes

    # The first encoding that fits will do, so little of the text need be judged.
    matches = from_bytes(
        content,
        steps=1,
        chunk_size=8,
        threshold=99,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    text = str(matches.best() or "\0")
    return None if "\0" in text else text.encode()

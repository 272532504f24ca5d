"""Code that one commit takes out of one file and puts into another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

# Anything shorter is as often written again as moved. Whitespace and comments do not count.
FEWEST_LINES = 3
FEWEST_BYTES = 80
# A run is looked for only from a line of this length, which is seldom alike by chance.
_TELLING_BYTES = 16


class Move(NamedTuple):
    """``length`` lines from ``old_start`` in the file that was at ``old_path``."""

    old_path: str
    old_start: int
    new_start: int
    length: int


@dataclass(slots=True)
class Side:
    """The lines that a patch removes, or those that it adds.

    ``code`` holds them without whitespace and comments, and ``spans`` the start and length of
    each hunk. ``other`` is the patch's other side: what is on both stayed in its file.
    """

    path: str
    code: Sequence[bytes]
    spans: Sequence[tuple[int, int]]
    other: Sequence[bytes]

    def numbers(self) -> list[int]:
        return [number for start, count in self.spans for number in range(start, start + count)]


def find_moves(removed: Sequence[Side], added: Sequence[Side]) -> Iterator[tuple[str, Move]]:
    """Each run of added lines that another file lost, after the path that it went to."""
    lost: dict[bytes, int] = {}
    for giver, side in enumerate(removed):
        lost.update(dict.fromkeys(set(side.code).difference(side.other), giver))
    numbers: dict[int, list[int]] = {}
    places: dict[int, dict[bytes, int]] = {}
    for taker in added:
        arrived = {text for text in lost.keys() & taker.code if len(text) >= _TELLING_BYTES}
        if not (arrived := arrived.difference(taker.other)):
            continue
        new_numbers = taker.numbers()
        done = 0
        for at, text in enumerate(taker.code):
            if at < done or text not in arrived:
                continue
            source = removed[giver := lost[text]]
            if giver not in places:
                numbers[giver] = source.numbers()
                places[giver] = {line: place for place, line in enumerate(source.code)}
            shift = places[giver][text] - at
            start, done = _run(
                taker.code, new_numbers, source.code, numbers[giver], at, shift, done
            )
            run = [line for line in taker.code[start:done] if line]
            if len(run) >= FEWEST_LINES and sum(map(len, run)) >= FEWEST_BYTES:
                old_start = numbers[giver][start + shift]
                yield taker.path, Move(source.path, old_start, new_numbers[start], done - start)


def _run(
    new: Sequence[bytes],
    new_numbers: list[int],
    old: Sequence[bytes],
    old_numbers: list[int],
    at: int,
    shift: int,
    earliest: int,
) -> tuple[int, int]:
    """How far around ``at`` the new lines equal those ``shift`` places on, within both hunks."""

    def continues(place: int) -> bool:
        return (
            earliest <= place < len(new)
            and 0 <= place + shift < len(old)
            and new[place] == old[place + shift]
            and new_numbers[place] - new_numbers[at] == place - at
            and old_numbers[place + shift] - old_numbers[at + shift] == place - at
        )

    start, end = at, at + 1
    while continues(start - 1):
        start -= 1
    while continues(end):
        end += 1
    return start, end

"""How much a team can read."""

import re
from dataclasses import dataclass
from typing import Self

from faultcast.core.errors import InputError

_WRITTEN = re.compile(r"(?P<percent>\d*\.?\d+) ?%|(?P<lines>\d+|\d{1,3}([,_]\d{3})+)( ?lines?)?")


@dataclass(frozen=True)
class Budget:
    """A percentage of the lines, or a number of them.

    Examples
    --------
    >>> Budget.parse("10%").lines_of(5000), Budget.parse("1,200").lines_of(5000)
    (500, 1200)
    """

    amount: float
    is_percentage: bool

    @classmethod
    def parse(cls, written: str | int | None) -> Self | None:
        if written is None:
            return None
        if found := _WRITTEN.fullmatch(str(written).strip().lower()):
            if found["percent"] and 0 < float(found["percent"]) <= 100:
                return cls(float(found["percent"]), is_percentage=True)
            if found["lines"] and (lines := float(found["lines"].replace(",", ""))):
                return cls(lines, is_percentage=False)
        raise InputError(
            "A budget is a share of the lines above 0% and up to 100%, such as 10%, or a whole "
            f"number of lines, such as 5000; not {written!r}."
        )

    def lines_of(self, total: int) -> int:
        return int(total * self.amount / 100 if self.is_percentage else min(self.amount, total))

    def share_of(self, total: int) -> float:
        return self.amount / 100 if self.is_percentage else min(self.amount / total, 1.0)

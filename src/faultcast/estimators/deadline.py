"""When a search has to stop."""

import math
from time import monotonic

from faultcast.estimators.parameters import check_numbers


class Deadline:
    """The end of a ``time_budget`` that starts now. ``reached`` tells if a search ran into it."""

    def __init__(self, time_budget: float | None) -> None:
        if time_budget is not None:
            check_numbers(time_budget=time_budget)
        self._end = math.inf if time_budget is None else monotonic() + time_budget
        self.reached = False

    @property
    def passed(self) -> bool:
        if monotonic() >= self._end:
            self.reached = True
        return self.reached

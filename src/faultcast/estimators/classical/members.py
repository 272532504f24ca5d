"""What classifiers made of named members share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.utils import get_tags

from faultcast.core.arrays import Floats, Ints
from faultcast.core.splits import Split, inner_splits
from faultcast.estimators.base import TwoClassClassifier, seeded_clone
from faultcast.estimators.parameters import check_counts, member_names
from faultcast.estimators.preprocessing.balancing import balance_rows

Members = list[tuple[str, Any]]


class MemberValidator(TwoClassClassifier):
    """A classifier that judges its members on rows that they have not seen."""

    estimators: Members
    among: str | Sequence[str] | None
    n_folds: int
    balance: str

    def _members(self) -> Members:
        if not self.estimators:
            raise ValueError("estimators must name at least one classifier.")
        known = dict(self.estimators)
        return [(name, known[name]) for name in member_names(self.among, known)]

    def _splits(self, X: Floats, y: Ints, seed: int) -> list[Split]:
        check_counts(2, n_folds=self.n_folds)
        return inner_splits(X, y, self.n_folds, seed)

    def _fit_member(self, member: Any, X: Floats, y: Ints, seed: int) -> Any:
        return seeded_clone(member, seed).fit(*balance_rows(X, y, self.balance, seed))

    def _held_out(self, member: Any, X: Floats, y: Ints, splits: list[Split], seed: int) -> Floats:
        """Each row's risk from a fit without it; NaN for rows that no split tests."""
        risk = np.full(len(y), np.nan)
        for train, test in splits:
            fitted = self._fit_member(member, X[train], y[train], seed)
            risk[test] = fitted.predict_proba(X[test])[:, 1]
        return risk

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        members = [get_tags(member) for _, member in self.estimators]
        tags.input_tags.allow_nan = all(member.input_tags.allow_nan for member in members)
        return tags

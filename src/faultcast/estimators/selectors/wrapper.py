"""What the searches that train a model on each subset have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sklearn.utils import ClassifierTags

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.selectors.base import Selector, Subset
from faultcast.estimators.selectors.judges import subset_race
from faultcast.estimators.selectors.validation import Race, prepare_folds
from faultcast.estimators.threads import threads


class WrapperSelector(Selector):
    """A search that scores subsets by inner validation, for two classes."""

    estimator: Any
    scoring: str
    cv: Any
    balance: str
    max_rows: int | None
    n_jobs: int | None

    @contextmanager
    def _race(self, X: Floats, y: Ints, seed: int, deadline: Deadline) -> Iterator[Race[Subset]]:
        folds = prepare_folds(X, y, self.cv, self.scoring, self.balance, self.max_rows, seed)
        with threads(self.n_jobs) as mapper:
            yield subset_race(self.estimator, folds, deadline, mapper)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags

"""The ensembles that ``--ensemble`` can put round a learner."""

from collections.abc import Callable
from typing import Any

from faultcast import estimators

ENSEMBLES: dict[str, Callable[[Any], Any]] = {
    "bagging": lambda learner: estimators.BaggedClassifier(learner),
    "boosting": lambda learner: estimators.AdaBoostM1Classifier(learner),
}

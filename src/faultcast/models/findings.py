"""What a fitted pipeline chose: the features it kept and the members it picked."""

from typing import Any

import numpy as np

from faultcast.models.model import Model


def findings(model: Model) -> dict[str, Any]:
    """``features_kept`` and ``members_chosen``, for recipes that choose either."""
    found: dict[str, Any] = {}
    if selector := model.estimator.named_steps.get("select"):
        names = np.array(model.schema.encoded_names)
        found["features_kept"] = names[selector.get_support()].tolist()
    learner = model.estimator[-1]
    while learner is not None and not hasattr(learner, "members_chosen_"):
        learner = getattr(learner, "estimator_", None)
    if learner is not None:
        found["members_chosen"] = list(learner.members_chosen_)
    return found


def describe_findings(found: dict[str, Any]) -> list[str]:
    return [
        f"{name.replace('_', ' ').capitalize()}: {', '.join(values)}."
        for name, values in found.items()
    ]

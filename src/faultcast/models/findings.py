"""What a fitted pipeline chose: the features it kept and the members it picked."""

from typing import Any

import numpy as np

from faultcast.models.model import Model
from faultcast.recipes.recipe import RecipeChoice


def findings(model: Model) -> dict[str, Any]:
    """``features_kept``, ``members_chosen`` and their details, for recipes that choose any."""
    found: dict[str, Any] = {}
    if selector := model.estimator.named_steps.get("select"):
        names = np.array(model.schema.encoded_names)
        found["features_kept"] = names[selector.get_support()].tolist()
        if getattr(selector, "fell_back_", False):
            found["selection_fell_back"] = True
        if len(getattr(selector, "subsets_", ())) > 1:
            shares = selector.selection_frequency_
            order = np.argsort(-shares, kind="stable")
            found["selection_frequency"] = {str(names[i]): float(shares[i]) for i in order}
    learner = model.estimator[-1]
    while learner is not None and not hasattr(learner, "members_chosen_"):
        learner = getattr(learner, "estimator_", None)
    if learner is not None:
        found["members_chosen"] = list(learner.members_chosen_)
        if tuned := getattr(learner, "best_params_", None):
            found["members_tuned"] = tuned
    searches = {"features": selector, "members": learner}
    if late := [of for of, search in searches.items() if getattr(search, "out_of_time_", False)]:
        found["out_of_time_choosing"] = late
    return found


def describe_findings(found: dict[str, Any]) -> list[str]:
    lines = []
    if "features_kept" in found:
        lines.append(f"Features kept: {', '.join(found['features_kept'])}.")
    if "selection_fell_back" in found:
        lines.append("A step of the selection found nothing, so its fallback was used.")
    if shares := found.get("selection_frequency"):
        often = ", ".join(f"{name} {share:.0%}" for name, share in shares.items() if share)
        lines.append(f"Share of colony runs that chose each feature: {often}.")
    if "members_chosen" in found:
        tuned = found.get("members_tuned", {})
        members = (
            str(RecipeChoice(name, params=tuned.get(name, {}))) for name in found["members_chosen"]
        )
        lines.append(f"Members chosen: {', '.join(members)}.")
    if late := found.get("out_of_time_choosing"):
        lines.append(
            f"The time budget ran out while choosing {' and '.join(late)}, so the best so far "
            "were kept. Another run may differ."
        )
    return lines

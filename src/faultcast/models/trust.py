"""Which objects a model file may hold, and whether compiled code may read them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from faultcast.core.lazy import resolve

# Beyond what skops trusts by itself. Those with index arrays are checked below.
_LIBRARY_TYPES = frozenset(
    {
        "numpy.dtype",
        "sklearn.calibration._CalibratedClassifier",
        "sklearn.calibration._SigmoidCalibration",
        "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
        "sklearn.metrics._scorer._PassthroughScorer",
        "sklearn.model_selection._split.StratifiedKFold",
        "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
        "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
        "sklearn.tree._tree.Tree",
        "sklearn.utils._bunch.Bunch",
    }
)


def is_trusted(type_name: str) -> bool:
    """Whether a file may name this type: a listed one, or a class of our estimators package."""
    module, _, name = type_name.rpartition(".")
    if not module.startswith("faultcast.estimators."):
        return type_name in _LIBRARY_TYPES
    try:
        found = resolve(f"{module}:{name}")
    except ModuleNotFoundError, AttributeError:
        return False
    return isinstance(found, type) and found.__module__ == module


def check_indices(estimator: Any) -> None:
    """Raise ValueError where scikit-learn's unchecked loops would leave their arrays.

    Our own estimators check themselves as their state is set.
    """
    for part, width in _parts(estimator):
        match type(part).__name__:
            case "Tree" if type(part).__module__.startswith("sklearn."):
                nodes = part.__getstate__()["nodes"]
                if part.node_count != part.capacity:
                    raise ValueError("a tree has the wrong number of nodes")
                inner = nodes["left_child"] != -1
                _check_tree(inner, nodes["left_child"], nodes["right_child"])
                _check_range(nodes["feature"][inner], 0, width)
            case "TreePredictor":
                nodes = part.nodes
                inner = nodes["is_leaf"] == 0
                if nodes["is_categorical"].any():
                    raise ValueError("a boosted tree splits on categories")
                _check_tree(inner, nodes["left"], nodes["right"])
                _check_range(nodes["feature_idx"][inner], 0, width)
            case "SVC" if hasattr(part, "support_"):
                count = len(part.support_)
                shapes = part.support_vectors_.shape, part._dual_coef_.shape, part._intercept_.shape
                _check_range(part._n_support, 0, count + 1)
                if shapes != ((count, width), (1, count), (1,)) or part.kernel == "precomputed":
                    raise ValueError("a support vector machine's arrays do not fit together")


def _check_tree(inner: Any, left: Any, right: Any) -> None:
    if not len(inner):
        raise ValueError("a tree has no nodes")
    # Children follow their parent, so no path can loop.
    for children in (left, right):
        _check_range(children[inner], np.flatnonzero(inner) + 1, len(inner))


def _check_range(values: Any, start: Any, stop: int) -> None:
    if np.any(values < start) or np.any(values >= stop):
        raise ValueError("an index points outside its array")


def _parts(root: Any) -> Iterator[tuple[Any, int]]:
    """Every object within, with the number of input columns that its nearest owner declares."""
    pending: list[tuple[Any, int]] = [(root, 0)]
    seen = set()
    while pending:
        part, width = pending.pop()
        if (id(part), width) in seen or isinstance(part, type | str | int | float):
            continue
        seen.add((id(part), width))
        state = getattr(part, "__dict__", {})
        if isinstance(part, dict):
            children = list(part.values())
        elif isinstance(part, list | tuple):
            children = list(part)
        elif isinstance(part, np.ndarray):
            children = list(part.flat) if part.dtype == object else []
        else:
            children = list(state.values())
            width = state.get("n_features_in_", width)
            yield part, width
        pending += [(child, width) for child in children]

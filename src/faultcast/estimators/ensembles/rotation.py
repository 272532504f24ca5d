"""Rotation forest."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.base import draw_seed
from faultcast.estimators.parameters import TINY, check_counts, check_numbers
from faultcast.estimators.threads import in_threads
from faultcast.estimators.trees.base import WeightedClassifier, shares_of
from faultcast.estimators.trees.c45 import c45_tree
from faultcast.estimators.trees.nodes import Trees
from faultcast.estimators.trees.rules import leaf_text, linear_text, numbered, tree_text
from faultcast.estimators.trees.scaling import Standardiser

# Components closer than this, in standard deviations, may differ only by rounding.
_RESOLUTION = 1e-5
_EXTRA_ROWS = 10


class RotationForestClassifier(WeightedClassifier):
    """C4.5 trees, each on its own rotation of the features.

    From Rodríguez, Kuncheva and Alonso, "Rotation Forest: A New Classifier Ensemble Method".
    For each tree the features are dealt into groups, and each group is replaced by the
    principal components of its correlations among some rows of some classes.

    Unlike in WEKA, a feature that is constant among those rows is kept, unrotated, since it may
    tell the other rows apart; and thresholds are midpoints, so that rounding cannot move a
    row across one. Missing values become training means.

    Parameters
    ----------
    n_estimators
        Trees.
    group_size
        Features in a group.
    removed_share
        Share of the chosen classes' rows that a group's components do not see.
    confidence, min_samples_leaf
        As in `C45Classifier`.
    n_jobs
        Threads that grow the trees; the result does not depend on it.
    random_state
        Seed of the groups and their rows.

    Examples
    --------
    >>> X, y = [[5, 1], [9, 2], [12, 1], [400, 30], [600, 50], [900, 40]], [0, 0, 0, 1, 1, 1]
    >>> RotationForestClassifier(random_state=0).fit(X, y).predict([[7, 1], [700, 45]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        n_estimators: int = 10,
        group_size: int = 3,
        removed_share: float = 0.5,
        confidence: float = 0.25,
        min_samples_leaf: float = 2,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.group_size = group_size
        self.removed_share = removed_share
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_counts(n_estimators=self.n_estimators, group_size=self.group_size)
        check_numbers(0, 1, removed_share=self.removed_share)
        check_numbers(TINY, 0.5, confidence=self.confidence)
        check_numbers(1, min_samples_leaf=self.min_samples_leaf)
        X, y, weights = self._weighted_data(X, y, sample_weight)
        self.standardiser_ = Standardiser(X, weights)
        X, class_weights = self.standardiser_.transform(X), self._by_class(y, weights)

        def fit_one(generator: np.random.Generator) -> tuple[Ints, Floats, Trees]:
            groups = self._deal_groups(generator)
            samples = (X[self._rows(y, generator)[:, None], group] for group in groups)
            axes = _axes(np.array([_covariance(values) for values in samples]))
            rotated = _rotate(X, groups, axes)
            tree = c45_tree(
                rotated, class_weights, self.min_samples_leaf, self.confidence, _RESOLUTION
            )
            return groups, axes, tree

        generators = np.random.default_rng(draw_seed(self.random_state)).spawn(self.n_estimators)
        groups, axes, trees = zip(
            *in_threads(fit_one, generators, self.n_jobs, X.size), strict=True
        )
        self.groups_, self.axes_, self.trees_ = np.array(groups), np.array(axes), list(trees)
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        X = self.standardiser_.transform(X)
        total = np.zeros((len(X), len(self.classes_)))
        for groups, axes, tree in self._members():
            total += tree.probabilities(_rotate(X, groups, axes))
        return total / len(self.trees_)

    @property
    def feature_importances_(self) -> Floats:
        """The information that splits gain, shared among features by their squared loadings."""
        check_is_fitted(self)
        total = np.zeros(self.n_features_in_)
        for groups, axes, tree in self._members():
            gains = tree.column_gains(groups.size).reshape(len(groups), 1, -1)
            np.add.at(total, groups, (gains * axes**2 / (axes**2).sum(1, keepdims=True)).sum(2))
        return shares_of(total)

    def rules(self, feature_names: Sequence[str] | None = None) -> str:
        """The trees as indented rules on weighted sums of the features."""
        names = self._column_names(feature_names)
        return numbered("Tree", [self._rules(*member, names) for member in self._members()])

    def _rules(self, groups: Ints, axes: Floats, tree: Trees, names: list[str]) -> str:
        def component(node: int) -> str:
            group, axis = divmod(tree.column[node], groups.shape[1])
            columns = groups[group]
            slopes = axes[group, :, axis] / self.standardiser_.scale[columns]
            constant = -float(slopes @ self.standardiser_.mean[columns])
            return linear_text(slopes, [names[column] for column in columns], constant)

        def outcome(node: int) -> str:
            return leaf_text(self.classes_, tree.counts[node], tree.counts[node].argmax())

        return tree_text(tree, 0, component, outcome)

    def _members(self) -> list[tuple[Ints, Floats, Trees]]:
        return list(zip(self.groups_, self.axes_, self.trees_, strict=True))

    def _deal_groups(self, generator: np.random.Generator) -> Ints:
        """The features that vary, in groups; the last is filled up with repeats."""
        varying = np.flatnonzero(np.isfinite(self.standardiser_.scale))
        dealt = generator.permutation(varying) if len(varying) else np.zeros(1, np.int64)
        size = min(self.group_size, len(dealt))
        return np.append(dealt, dealt[: -len(dealt) % size]).reshape(-1, size)

    def _rows(self, y: Ints, generator: np.random.Generator) -> Ints:
        """Some rows of some classes."""
        chosen = generator.random(len(self.classes_)) < 0.5
        if not chosen.any():
            chosen[generator.integers(len(chosen))] = True
        rows = np.flatnonzero(chosen[y])
        kept = round(len(rows) * (1 - self.removed_share))
        rows = generator.choice(rows, kept, replace=False, shuffle=False)
        return rows if kept > 1 else np.append(rows, generator.integers(len(y), size=_EXTRA_ROWS))


def _covariance(values: Floats) -> Floats:
    centred = values - values.mean(axis=0)
    return np.asarray(centred.T @ centred / len(values))


def _axes(covariances: Floats) -> Floats:
    """For each group, the matrix that standardises it and turns it to its principal axes."""
    deviations = np.sqrt(covariances.diagonal(axis1=1, axis2=2))[:, :, None]
    deviations = np.where(deviations > _RESOLUTION, deviations, 1.0)
    axes = np.linalg.eigh(covariances / deviations / deviations.transpose(0, 2, 1))[1]
    return np.asarray(axes[:, :, ::-1] / deviations)


def _rotate(X: Floats, groups: Ints, axes: Floats) -> Floats:
    components = axes.transpose(0, 2, 1) @ X.T[groups]
    return np.asarray(components.reshape(groups.size, len(X)).T)

"""Functional trees."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.utils.validation import check_is_fitted

from faultcast.core.arrays import Floats
from faultcast.estimators.parameters import TINY, check_choice, check_counts, check_numbers
from faultcast.estimators.trees.base import WeightedClassifier, shares_of
from faultcast.estimators.trees.functional_growth import choose_leaves, grow_functional
from faultcast.estimators.trees.rules import leaf_text, linear_text, tree_text
from faultcast.estimators.trees.scaling import Standardiser

MODEL_TYPES = ("full", "leaves", "inner")
# In a majority leaf, the logistic model counts as this many rows.
_MODEL_ROWS = 2.0


class FunctionalTreeClassifier(WeightedClassifier):
    """A tree with logistic models in its splits, its leaves, or both (Gama, "Functional Trees").

    Each node continues its parent's LogitBoost on its own rows, and may split on a feature or
    on the model's probabilities. Missing values become training means.

    It departs from WEKA's plug-in in two ways. A majority leaf answers with its frequencies,
    smoothed by the logistic model above it, where WEKA's answers 0 or 1 and cannot rank. And
    a row's weight counts as so many copies.

    Parameters
    ----------
    model_type
        Where logistic models may stand: ``"full"`` in splits and leaves, ``"leaves"`` only
        there, ``"inner"`` only in splits.
    boosting_rounds
        LogitBoost rounds at each node.
    min_samples_leaf
        The least weight on each side of a split.
    confidence
        Of the pessimistic error used in pruning, up to 0.5.

    Examples
    --------
    >>> X, y = [[size] for size in range(40)], [0] * 20 + [1] * 20
    >>> FunctionalTreeClassifier().fit(X, y).predict([[2], [38]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        model_type: str = "full",
        boosting_rounds: int = 15,
        min_samples_leaf: float = 15,
        confidence: float = 0.1,
    ) -> None:
        self.model_type = model_type
        self.boosting_rounds = boosting_rounds
        self.min_samples_leaf = min_samples_leaf
        self.confidence = confidence

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_choice("model_type", self.model_type, MODEL_TYPES)
        check_counts(boosting_rounds=self.boosting_rounds)
        check_numbers(1, min_samples_leaf=self.min_samples_leaf)
        check_numbers(TINY, 0.5, confidence=self.confidence)
        X, y, weights = self._weighted_data(X, y, sample_weight)
        self.standardiser_ = Standardiser(X, weights)
        grown = grow_functional(
            self.standardiser_.transform(X),
            self._by_class(y, weights),
            int(self.boosting_rounds),
            self.min_samples_leaf,
            oblique=self.model_type != "leaves",
        )
        cut, modelled = choose_leaves(grown, self.confidence, self.model_type != "inner")
        kept = grown.tree.survivors(cut)
        self.tree_ = grown.tree.pruned(cut)
        self.models_, self.modelled_ = grown.models[kept], modelled[kept]
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        X, tree, classes = self.standardiser_.transform(X), self.tree_, len(self.classes_)
        answers = np.empty((len(X), classes))
        pending = [(0, np.arange(len(X)))]
        while pending:
            node, rows = pending.pop()
            column = tree.column[node]
            if column < 0:
                answers[rows] = self._leaf_answers(node, X[rows])
                continue
            if column < classes:
                values = self._model_answers(node, X[rows])[:, column]
            else:
                values = X[rows, column - classes]
            left = values <= tree.threshold[node]
            sides = (node + 1, rows[left]), (tree.ends[node + 1], rows[~left])
            pending += [side for side in sides if len(side[1])]
        return answers

    @property
    def feature_importances_(self) -> Floats:
        """Shares of the training weight that meets each feature, in a split or in a model.

        A model's part is divided among features by the size of their standardised slopes.
        """
        check_is_fitted(self)
        total = np.zeros(self.n_features_in_)
        for node, weight in enumerate(self.tree_.counts.sum(axis=1)):
            if (feature := self.tree_.column[node] - len(self.classes_)) >= 0:
                total[feature] += weight
            elif self._has_model(node):
                total += weight * shares_of(np.abs(self.models_[node, :, :-1]).sum(axis=0))
        return shares_of(total)

    def rules(self, feature_names: Sequence[str] | None = None) -> str:
        """The tree as indented rules, then its models: each gives the softmax of its scores."""
        names, classes = self._column_names(feature_names), self.classes_
        mean, scale = self.standardiser_.mean, self.standardiser_.scale
        tree = self.tree_.pruned(self.tree_.is_leaf)
        plain = tree.column >= len(classes)
        features = tree.column[plain] - len(classes)
        tree.threshold[plain] = (tree.threshold[plain] * scale[features] + mean[features]).round(12)

        def tested(node: int) -> str:
            column = tree.column[node]
            return names[column - len(classes)] if plain[node] else f"P{node}({classes[column]})"

        def outcome(node: int) -> str:
            if self.modelled_[node]:
                return f"P{node} ({tree.counts[node].sum():.10g})"
            return leaf_text(classes, tree.counts[node], tree.counts[node].argmax())

        lines = [tree_text(tree, 0, tested, outcome)]
        for node in filter(self._has_model, range(len(plain))):
            lines.append(f"\nP{node}")
            for label, line in zip(classes, self.models_[node], strict=True):
                slopes = line[:-1] / scale
                lines.append(f"{label}: {linear_text(slopes, names, line[-1] - slopes @ mean)}")
        return "\n".join(lines)

    def _has_model(self, node: int) -> bool:
        return bool(self.modelled_[node] or 0 <= self.tree_.column[node] < len(self.classes_))

    def _model_answers(self, node: int, X: Floats) -> Floats:
        model = self.models_[node]
        return np.asarray(softmax(X @ model[:, :-1].T + model[:, -1], axis=1))

    def _leaf_answers(self, node: int, X: Floats) -> Floats:
        answers, counts = self._model_answers(node, X), self.tree_.counts[node]
        if self.modelled_[node]:
            return answers
        return np.asarray((counts + _MODEL_ROWS * answers) / (counts.sum() + _MODEL_ROWS))

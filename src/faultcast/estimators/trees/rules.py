"""Trees as text, and the classifier that consists of plain trees."""

from collections.abc import Callable, Sequence
from typing import Any

from sklearn.utils.validation import check_is_fitted

from faultcast.core.arrays import Floats
from faultcast.estimators.trees.base import WeightedClassifier, shares_of
from faultcast.estimators.trees.nodes import Trees


class TreesClassifier(WeightedClassifier):
    """A classifier whose ``fit`` sets ``trees_``."""

    trees_: Trees

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        return self.trees_.probabilities(X)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the information that the splits gain."""
        check_is_fitted(self)
        return shares_of(self.trees_.column_gains(self.n_features_in_))

    def rules(self, feature_names: Sequence[str] | None = None) -> str:
        """The trees as indented rules. A leaf shows its class, and that class's weight of all."""
        names = self._column_names(feature_names)
        trees, labels = self.trees_, self._decide(self.trees_.frequencies)
        texts = [
            tree_text(
                trees,
                root,
                lambda node: names[trees.column[node]],
                lambda node: leaf_text(self.classes_, trees.counts[node], labels[node]),
            )
            for root in trees.roots
        ]
        return texts[0] if len(texts) == 1 else numbered("Tree", texts)

    def _decide(self, probabilities: Floats) -> Any:
        return probabilities.argmax(axis=1)


def tree_text(
    trees: Trees, root: int, tested: Callable[[int], str], outcome: Callable[[int], str]
) -> str:
    """One line for each branch, given what each split tests and each leaf answers."""
    lines = []
    pending = [(root, -1, "")]
    while pending:
        node, depth, condition = pending.pop()
        line = "|   " * depth + condition
        if trees.column[node] < 0:
            lines.append(f"{line}: {outcome(node)}" if condition else outcome(node))
            continue
        if condition:
            lines.append(line)
        name, threshold = tested(node), f"{trees.threshold[node]:.7g}"
        pending.append((trees.ends[node + 1], depth + 1, f"{name} > {threshold}"))
        pending.append((node + 1, depth + 1, f"{name} <= {threshold}"))
    return "\n".join(lines)


def leaf_text(classes: Any, counts: Floats, label: int) -> str:
    return f"{classes[label]} ({round(counts[label], 2):.10g} of {round(counts.sum(), 2):.10g})"


def linear_text(coefficients: Floats, names: Sequence[str], constant: float) -> str:
    terms = [
        f"{'-' if coefficient < 0 else '+'} {abs(coefficient):.6g} * {name}"
        for coefficient, name in zip(coefficients, names, strict=True)
        if coefficient
    ]
    return " ".join([f"{constant:.6g}", *terms])


def numbered(title: str, texts: Sequence[str]) -> str:
    return "\n\n".join(f"{title} {number}\n{text}" for number, text in enumerate(texts, 1))

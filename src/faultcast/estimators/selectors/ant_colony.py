"""Feature selection by ant colony optimisation."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.core.progress import progress
from faultcast.estimators.base import draw_seed
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.parameters import check_counts, check_numbers
from faultcast.estimators.selectors.base import Subset, as_subset
from faultcast.estimators.selectors.filters import information_gain
from faultcast.estimators.selectors.wrapper import WrapperSelector

# Keeps every feature within reach of an ant.
_FLOOR = 1e-6


class AntColonySelector(WrapperSelector):
    """Ants draw subsets, and the features of the fitter ones are drawn more often.

    An ant picks a size at random, then features in proportion to
    ``pheromone ** alpha * mutual_information ** beta``. From "A holistic approach to software
    fault prediction with dynamic classification", but fitness comes from inner folds.

    Parameters
    ----------
    n_ants, n_iterations
        Subsets drawn in each iteration, and iterations in each run.
    n_runs
        Independent runs, each on its own folds. The most often chosen features are kept, as
        many as a run chose on average.
    initial_pheromone, alpha, beta, rho
        Pheromone at the start, the two exponents, and the share that evaporates each iteration.
    estimator, scoring, cv, balance, max_rows, time_budget, n_jobs, random_state
        As in ``GreedySelector``.

    Attributes
    ----------
    selection_frequency_
        For each feature, the share of runs that chose it.
    subsets_, scores_
        The best subset of each run that had time to score one, and its fitness.

    Examples
    --------
    >>> X, y = [[row % 3, row] for row in range(40)], [0] * 20 + [1] * 20
    >>> AntColonySelector(n_runs=3, random_state=0).fit(X, y).selection_frequency_[1].item()
    1.0
    """

    def __init__(
        self,
        n_ants: int = 10,
        n_iterations: int = 10,
        n_runs: int = 1,
        *,
        initial_pheromone: float = 0.5,
        alpha: float = 1.0,
        beta: float = 0.7,
        rho: float = 0.45,
        estimator: Any = "forest",
        scoring: str = "auc",
        cv: Any = 3,
        balance: str = "none",
        max_rows: int | None = 5000,
        time_budget: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_ants = n_ants
        self.n_iterations = n_iterations
        self.n_runs = n_runs
        self.initial_pheromone = initial_pheromone
        self.alpha = alpha
        self.beta = beta
        self.rho = rho
        self.estimator = estimator
        self.scoring = scoring
        self.cv = cv
        self.balance = balance
        self.max_rows = max_rows
        self.time_budget = time_budget
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _select(self, X: Floats, y: Ints, deadline: Deadline) -> Subset:
        check_counts(n_ants=self.n_ants, n_iterations=self.n_iterations, n_runs=self.n_runs)
        check_numbers(initial_pheromone=self.initial_pheromone, alpha=self.alpha, beta=self.beta)
        check_numbers(0, 1, rho=self.rho)
        heuristic = information_gain(X, y)
        runs = list(self._runs(X, y, heuristic, deadline))
        self.subsets_ = [list(subset) for subset, _ in runs]
        self.scores_ = [fitness for _, fitness in runs]
        counts = np.zeros(X.shape[1])
        for subset in self.subsets_:
            counts[subset] += 1
        self.selection_frequency_ = counts / max(len(runs), 1)
        size = round(self.selection_frequency_.sum())
        return as_subset(np.lexsort((-heuristic, -counts))[:size])

    def _runs(
        self, X: Floats, y: Ints, heuristic: Floats, deadline: Deadline
    ) -> Iterator[tuple[Subset, float]]:
        generator = np.random.default_rng(draw_seed(self.random_state))
        with progress("Ant colony selection", self.n_runs * self.n_iterations) as advance:
            for _ in range(self.n_runs):
                met: dict[Subset, float] = {}
                with self._race(X, y, int(generator.integers(2**31)), deadline) as race:
                    for fitness in self.forage(race.run, heuristic, generator):
                        # An iteration that was cut short saw fewer folds.
                        if met and deadline.passed:
                            break
                        met |= fitness
                        advance(1)
                if met:
                    yield max(met.items(), key=lambda entry: (entry[1], -len(entry[0])))
                if deadline.passed:
                    return

    def forage(
        self,
        fitness_of: Callable[[list[Subset]], dict[Subset, float]],
        heuristic: Floats,
        generator: np.random.Generator,
    ) -> Iterator[dict[Subset, float]]:
        """One run under any measure of fitness: the subsets of each iteration, with theirs."""
        n_features = len(heuristic)
        pheromone = np.full(n_features, float(self.initial_pheromone))
        for _ in range(self.n_iterations):
            appeal = self.alpha * np.log(pheromone + _FLOOR) + self.beta * np.log(
                heuristic + _FLOOR
            )
            # Sorting by Gumbel noise draws without replacement, in proportion to the appeal.
            tours = np.argsort(-appeal - generator.gumbel(size=(self.n_ants, n_features)))
            sizes = generator.integers(n_features, size=self.n_ants) + 1
            fitness = fitness_of([as_subset(t[:n]) for t, n in zip(tours, sizes, strict=True)])
            if not fitness:
                return
            yield fitness
            pheromone = (1 - self.rho) * pheromone + _deposits(fitness, n_features)


def _deposits(fitness: dict[Subset, float], n_features: int) -> Floats:
    """One unit, shared among the ants by how far each beat their mean."""
    values = np.array(list(fitness.values()))
    lead = np.maximum(values - values.mean(), _FLOOR)
    laid = np.zeros(n_features)
    for subset, share in zip(fitness, lead / lead.sum(), strict=True):
        laid[list(subset)] += share
    return laid

"""Searches for the subset of highest merit, with the reference's default settings."""

from bisect import insort
from collections.abc import Callable

import numpy as np

from faultcast.core.arrays import Bools, Floats
from faultcast.core.progress import progress, track
from faultcast.estimators.deadline import Deadline
from faultcast.estimators.selectors.base import Subset, as_subset

_PATIENCE = 5
_LEAST_GAIN = 1e-5
_POPULATION = 20
_GENERATIONS = 20
_CROSSOVER = 0.6
_MUTATION = 0.033


def best_first(
    merits_with_each: Callable[[Subset], Floats], empty_merit: float, deadline: Deadline
) -> Subset:
    """Grow the most promising subset by one feature, until five tries in a row gain nothing.

    ``merits_with_each`` gives the merit of a subset joined by each feature in turn.
    """
    best: Subset = ()
    best_merit, stale = empty_merit, 0
    queue = [(empty_merit, best)]
    with progress("Best-first search") as advance:
        while queue and stale < _PATIENCE:
            parent = queue.pop(0)[1]
            stale += 1
            for feature, merit in enumerate(merits_with_each(parent).tolist()):
                if feature in parent:
                    continue
                child = as_subset((*parent, feature))
                insort(queue, (merit, child), key=lambda entry: -entry[0])
                del queue[_PATIENCE:]
                if merit - best_merit > _LEAST_GAIN:
                    best, best_merit, stale = child, merit, 0
            advance(1)
            if deadline.passed:
                break
    return best


def genetic(
    merits_of: Callable[[Bools], Floats],
    n_features: int,
    generator: np.random.Generator,
    deadline: Deadline,
) -> Subset:
    """Goldberg's simple genetic algorithm. ``merits_of`` scores a mask in each row."""
    population = np.zeros((_POPULATION, n_features), dtype=bool)
    for member in population:
        member[generator.integers(n_features, size=generator.integers(n_features) + 1)] = True
    for _ in track(range(_GENERATIONS + 1), "Genetic search"):
        merits = merits_of(population)
        # The best always survives, so the best of this generation is the best ever seen.
        best = population[np.lexsort((population.sum(axis=1), -merits.round(12)))[0]]
        if np.ptp(merits) < 1e-12 or deadline.passed:
            break
        population = np.vstack([best, best, _offspring(population, merits, generator)])
    return as_subset(np.flatnonzero(best)) if merits.max() > 0 else ()


def _offspring(population: Bools, merits: Floats, generator: np.random.Generator) -> Bools:
    size, n_features = population.shape
    # Keep the mean and make the best twice that, unless the worst would fall below zero.
    excess = merits - merits.mean()
    fitness = np.maximum(1 + excess / max(excess.max(), -excess.min()), 0)
    couples = generator.choice(size, (size // 2 - 1, 2), p=fitness / fitness.sum())
    children = population[couples]
    for (first, second), pair in zip(couples, children, strict=True):
        if first == second:
            pair[generator.integers(2), generator.integers(n_features)] ^= True
            continue
        if n_features > 1 and generator.random() < _CROSSOVER:
            point = generator.integers(1, n_features)
            pair[:, :point] = pair[::-1, :point].copy()
        pair ^= generator.random(pair.shape) < _MUTATION
    return children.reshape(-1, n_features)

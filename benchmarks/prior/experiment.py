"""Score the prior on pool repositories that it was not trained on, beside variants of it.

python -m benchmarks.prior.experiment 'clones/{owner}/{name}' --work snapshots

To try a feature, add it in faultcast.datasets.snapshots, use a new work folder, and compare
with --without its name. Differences come with their standard error over repositories.
"""

import argparse
from fnmatch import fnmatchcase
from itertools import compress, pairwise

import numpy as np

from benchmarks.prior.pool import add_arguments, load_pool
from benchmarks.prior.training import features_of, fit_prior
from benchmarks.prior.variants import with_hindsight, with_member
from faultcast.core.snapshot import HORIZON
from faultcast.evaluation.backtest import OURS, Backtest, can_be_judged
from faultcast.evaluation.effort import READING_SHARE, recall_at_effort
from faultcast.evaluation.reliability import brier_score, calibration_error
from faultcast.models.fix_rate.families import FAMILIES, membership
from faultcast.models.fix_rate.model import PriorLearner
from faultcast.workflows.forecasting import DATES


def priors_without(pool, features, folds):
    """For each repository, a prior that never saw it."""
    names, priors = sorted(pool), {}
    for fold in range(folds := folds or len(names)):
        tested = names[fold::folds]
        prior = fit_prior({name: pool[name] for name in names if name not in tested}, features)
        priors |= dict.fromkeys(tested, prior)
    return priors


def forecasts_by(priors, pool, adapt=True):
    forecasts = {}
    for name, snapshots in pool.items():
        learner, snapshots = PriorLearner(priors[name]), yearly(snapshots)
        forecasts[name] = [
            learner(snapshots[:date][-DATES:] if adapt else []).forecast(snapshot)
            for date, snapshot in enumerate(snapshots)
        ]
    return forecasts


def held_out(pool, features, folds):
    return forecasts_by(priors_without(pool, features, folds), pool)


def yearly(snapshots):
    """The snapshots whose fixes were all known by the next one."""
    spaced = [s for s, following in pairwise(snapshots) if s.time + HORIZON <= following.time]
    return spaced + snapshots[-1:]


def scores(forecasts, of_files=None):
    """For each ranking, a row of measures for each repository."""
    found = {}
    for name, some in forecasts.items():
        files = {f.snapshot.commit: f for f in of_files[name]} if of_files else {}
        if of_files:
            some = [f.within(files[f.snapshot.commit]) for f in some if f.snapshot.commit in files]
        tested = Backtest(some, list(files.values()))
        for ranking in tested.trials:
            measures = tested.measures(ranking)
            found.setdefault(ranking, []).append([measures[k] for k in ("auc", "top10", "met")])
    return {ranking: np.array(rows) for ranking, rows in found.items()}


def print_against_whole_files(forecasts, of_files):
    """With a budget of 20% of all lines, where a reader of files also reads between functions."""
    means = []
    for name, some in forecasts.items():
        files, met = {f.snapshot.commit: f for f in of_files[name]}, []
        for own in some:
            if can_be_judged(own.snapshot) and (whole := files.get(own.snapshot.commit)):
                fixes, rows = own.snapshot.outcome, whole.snapshot.rows_of(own.snapshot.paths)
                share = READING_SHARE * whole.total_lines / own.total_lines
                by_file = np.bincount(rows, fixes, len(whole.snapshot))
                met.append(
                    [
                        recall_at_effort(own.priority, fixes, own.snapshot.lines, share),
                        recall_at_effort(whole.priority, by_file, whole.snapshot.lines),
                    ]
                )
        means += [np.mean(met, axis=0)] if met else []
    by_function, by_file = np.mean(means, axis=0)
    print(f"In 20% of all lines: {by_function:.3f} by function, {by_file:.3f} by whole files")


def print_row(name, rows, reference):
    gaps = rows - reference
    errors = gaps.std(axis=0) / np.sqrt(len(gaps))
    cells = zip(rows.mean(axis=0), gaps.mean(axis=0), errors, strict=True)
    print(f"{name:26}", *(f"  {m:.3f} ({gap:+.4f} ± {error:.4f})" for m, gap, error in cells))


def print_calibration(forecasts, by_size):
    def pooled(by_repository):
        every = [forecast for some in by_repository.values() for forecast in some]
        fixed = np.concatenate([forecast.snapshot.outcome > 0 for forecast in every])
        return np.concatenate([forecast.risk for forecast in every]), fixed * 1.0

    risk, fixed = pooled(forecasts)
    each = [calibration_error(*pooled({name: some})) for name, some in forecasts.items() if some]
    print(
        f"{len(risk):,} rows: calibration error {calibration_error(risk, fixed):.4f} "
        f"(median within one repository {np.median(each):.4f}); "
        f"Brier {brier_score(risk, fixed):.4f}, by size {brier_score(*pooled(by_size)):.4f}, "
        f"by base rate {fixed.var():.4f}"
    )


def all_features(pool):
    return features_of(next(snapshot for some in pool.values() for snapshot in some))


def print_hindsight(pool, folds):
    told = {name: with_hindsight(yearly(snapshots)) for name, snapshots in pool.items()}
    blind, seeing = (
        scores(held_out(told, features, folds))[OURS]
        for features in (all_features(pool), all_features(told))
    )
    print_row("with hindsight", seeing, blind)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--level", default="file")
    parser.add_argument("--folds", type=int, help="by default, each repository is left out alone")
    parser.add_argument("--without", nargs="+", default=[], help="patterns of features to drop")
    parser.add_argument("--families", action="store_true", help="drop each family in turn")
    parser.add_argument("--members", nargs="+", default=[], help="recipes to blend in, in turn")
    parser.add_argument("--hindsight", action="store_true", help="let it see later years' fixes")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    pool, folds, of_files = load_pool(arguments, arguments.level), arguments.folds, None
    if arguments.level == "function":
        files = load_pool(arguments, "file")
        of_files = held_out(files, all_features(files), folds)
    features = all_features(pool)
    priors = priors_without(pool, features, folds)
    forecasts = forecasts_by(priors, pool)
    found = scores(forecasts, of_files)
    ours = found[OURS]

    def compare(name, variant):
        print_row(name, scores(variant, of_files)[OURS], ours)

    print(f"{f'mean of {len(ours)} repositories':26}   {'auc':26} {'top10':26} effort20")
    for ranking, rows in found.items():
        print_row(ranking, rows, ours)
    if of_files:
        print_against_whole_files(forecasts, of_files)
    print_calibration(forecasts, held_out(pool, ["lines"], folds))
    compare("prior alone", forecasts_by(priors, pool, adapt=False))
    dropped = {p: [fnmatchcase(name, p) for name in features] for p in arguments.without}
    if arguments.families:
        dropped |= dict(zip(FAMILIES, membership(features).T, strict=True))
    for name, drop in dropped.items():
        if any(drop):
            kept = list(compress(features, np.logical_not(drop)))
            compare(f"without {name}", held_out(pool, kept, folds))
    for recipe in arguments.members:
        compare(f"with {recipe}", with_member(forecasts, recipe, features))
    if arguments.hindsight:
        print_hindsight(pool, folds)


if __name__ == "__main__":
    main()

"""Rebuild the shipped priors from clones of the repositories in pool.csv.

python -m benchmarks.prior.rebuild 'clones/{owner}/{name}' --work snapshots
"""

import argparse

from benchmarks.prior.pool import add_arguments, load_pool
from benchmarks.prior.training import features_of, fit_prior
from faultcast.models.fix_rate.prior import Prior


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--level", nargs="+", default=["file", "function"])
    arguments = parser.parse_args()
    for level in arguments.level:
        pool = load_pool(arguments, level)
        snapshots = [snapshot for some in pool.values() for snapshot in some]
        prior = fit_prior(pool, features_of(snapshots[0]))
        Prior.path(level).write_text(prior.to_json(), encoding="utf-8", newline="\n")
        rows = sum(map(len, snapshots))
        print(f"{level} prior {prior.id}: {len(snapshots)} snapshots, {rows:,} rows")


if __name__ == "__main__":
    main()

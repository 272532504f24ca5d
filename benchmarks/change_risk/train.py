"""Rebuild the shipped change prior from clones of those in benchmarks/prior/pool.csv.

    python -m benchmarks.change_risk.train 'clones/{owner}/{name}' [--hold-out N]

With --hold-out, every Nth repository is kept out of training and judged, and nothing is saved.
Ideas and settings are chosen that way, never on the repositories that results are reported on.
"""

import argparse
import csv
from importlib.resources import files

from benchmarks.change_risk.accuracy import print_table
from benchmarks.change_risk.training import Example, fit_prior
from benchmarks.prior.pool import LIST
from faultcast.core.files import atomic_write
from faultcast.core.settings import Settings
from faultcast.evaluation.change_backtest import ChangeBacktest
from faultcast.history.read import read_history
from faultcast.models.change_risk.prior import WEIGHTS_FILE


def read_pool(clones):
    for row in csv.DictReader(LIST.read_text("utf-8").splitlines()):
        owner, name = row["repository"].split("/")
        history = read_history(clones.format(owner=owner, name=name), row["commit"], Settings())
        yield row["repository"], Example.of(history)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", help="where each clone is, such as 'clones/{owner}/{name}'")
    parser.add_argument("--hold-out", type=int, metavar="N")
    arguments = parser.parse_args()
    examples = dict(read_pool(arguments.clones))
    held_out = list(examples)[:: arguments.hold_out] if arguments.hold_out else []
    prior = fit_prior([example for repo, example in examples.items() if repo not in held_out])
    if held_out:
        # Every commit of an example is settled already.
        now = float("inf")
        print_table({r: ChangeBacktest.of(prior, examples[r].outcomes, now) for r in held_out})
    else:
        with atomic_write(str(files("faultcast.models.change_risk") / WEIGHTS_FILE)) as file:
            prior.save(file)
        print(f"Saved prior {prior.id}, from {len(examples)} repositories.")


if __name__ == "__main__":
    main()

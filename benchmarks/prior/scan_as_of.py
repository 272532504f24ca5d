"""Print a checkout's ranking as JSON, by a prior trained only on fixes known at its last commit.

    python -m benchmarks.prior.scan_as_of 'clones/{owner}/{name}' CHECKOUT --work snapshots

The shipped prior has seen other repositories' later years. This shows what that is worth.
"""

import argparse
import json

from benchmarks.prior.pool import add_arguments, load_pool
from benchmarks.prior.training import features_of, fit_prior
from faultcast.core.snapshot import HORIZON
from faultcast.datasets.snapshots.dates import past_cutoffs
from faultcast.datasets.snapshots.files import file_snapshots
from faultcast.history.read import read_history
from faultcast.models.fix_rate.model import PriorLearner
from faultcast.workflows.forecasting import DATES
from faultcast.workflows.scan_report import ranked_rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("checkout")
    arguments = parser.parse_args()
    history = read_history(arguments.checkout)
    *past, present = file_snapshots(history, [*past_cutoffs(history, DATES), history.head])
    known = {
        name: [snapshot for snapshot in snapshots if snapshot.time + HORIZON <= history.now]
        for name, snapshots in load_pool(arguments, "file").items()
    }
    model = PriorLearner(fit_prior(known, features_of(present)))(past)
    print(json.dumps({"files": ranked_rows(model.forecast(present), {})}))


if __name__ == "__main__":
    main()

"""The figures: kept one case a line, and shown as Markdown tables."""

import json
from itertools import groupby, pairwise

from benchmarks.timings.cost import Cost

# Room for a logarithm and for noise, over the growth of the job or of the peer.
SLACK = 1.5
CONSTANT_SLACK = 2


class Results:
    """A JSON Lines file. A case's last line counts, and holds its peer's cost from the same run."""

    def __init__(self, path):
        self._path = path
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self._rows = {(row["name"], row["interface"]): row for row in map(json.loads, lines)}

    def find(self, case):
        return self._rows.get((case.name, case.interface))

    def add(self, case, inputs, costs, peer_costs):
        row = self._rows[case.name, case.interface] = {
            "name": case.name,
            "interface": case.interface,
            "grows": case.grows,
            "inputs": [given.label for given in inputs],
            "sizes": [given.size for given in inputs],
            "costs": costs,
            "peer": case.peer and case.peer.name,
            "peer_costs": peer_costs,
        }
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(row) + "\n")
        return row


def growth(row):
    """For each step in size: the factor in CPU time, and whether the job explains it."""
    peers = row["peer_costs"] or [Cost(1, 1, 1)] * len(row["costs"])
    points = zip(row["sizes"], row["costs"], peers, strict=True)
    sized = [(size, cost[0], peer[0]) for size, cost, peer in points if size]
    for before, after in pairwise(sized):
        job, ours, theirs = (large / small for small, large in zip(before, after, strict=True))
        yield ours, ours <= (SLACK * max(job, theirs) if row["grows"] else CONSTANT_SLACK)


def line(row):
    costs = [Cost(*cost) for cost in row["costs"]]
    pairs = zip(costs, row["peer_costs"] or [], strict=False)
    cells = [
        [f"`{row['name']}`"],
        [row["interface"]],
        [_figure(cost.cpu) for cost in costs],
        [_figure(cost.wall) for cost in costs],
        [f"{cost.megabytes:.0f}" for cost in costs],
        [row["peer"] or ""],
        [_figure(cost.cpu / peer[0]) for cost, peer in pairs],
        [_figure(factor) if fair else f"**{_figure(factor)}**" for factor, fair in growth(row)],
    ]
    return f"| {' | '.join(' / '.join(cell) for cell in cells)} |"


def tables(rows):
    """One table for each set of inputs, then the cases that outgrow their jobs."""
    lines = []
    for inputs, group in groupby(sorted(rows, key=_inputs), _inputs):
        lines += [
            f"\n{inputs or 'Fixed input'}:\n",
            "| Case | Through | CPU s | Wall s | Peak MB | Peer | Times its CPU | Growth |",
            "|---|---|---|---|---|---|---|---|",
            *map(line, group),
        ]
    steep = [row for row in rows if not all(fair for _, fair in growth(row))]
    names = "; ".join(f"`{row['name']}` ({row['interface']})" for row in steep)
    return "\n".join([*lines, f"\nGrowing faster than the job (in bold): {names or 'none'}."])


def _inputs(row):
    return " / ".join(row["inputs"])


def _figure(value):
    return f"{value:.2g}" if value < 10 else f"{value:.0f}"

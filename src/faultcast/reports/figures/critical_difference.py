"""The diagram of Demšar's "Statistical Comparisons of Classifiers over Multiple Data Sets"."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from faultcast.reports.cells import printable
from faultcast.reports.figures.style import COLOURS, INK, new_figure


def critical_difference_diagram(mean_ranks: Mapping[str, float], distance: float) -> Figure:
    """Each name at its mean rank, with a bar across every run closer than ``distance``."""
    names = sorted(mean_ranks, key=mean_ranks.__getitem__)
    ranks = [mean_ranks[name] for name in names]
    runs = close_runs(ranks, distance)
    first_row, end = 1.5 + 0.45 * len(runs), max(len(names), 1 + distance)
    depth = first_row + (len(names) + 1) // 2 - 0.5
    with new_figure(9, 0.8 + 0.3 * depth) as figure:
        axes = figure.subplots()
        axes.set(xlim=(1, end), ylim=(depth, 0), yticks=[])
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.spines["top"].set_visible(True)
        axes.xaxis.tick_top()
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_title(f"Mean rank (critical difference {distance:.2f})", fontsize="medium")
        for place, (name, rank) in enumerate(zip(names, ranks, strict=True)):
            left = place < len(names) / 2
            row, edge = first_row + (place if left else len(names) - 1 - place), 1 if left else end
            axes.plot([rank, rank, edge], [0, row, row], color=INK, linewidth=0.8, clip_on=False)
            axes.annotate(
                f"{printable(name)} ({rank:.2f})",
                (edge, row),
                (-6 if left else 6, 0),
                textcoords="offset points",
                ha="right" if left else "left",
                va="center",
            )
        for row, run in enumerate(runs):
            axes.plot(run, [0.7 + 0.45 * row] * 2, color=COLOURS[5], linewidth=4, clip_on=False)
    return figure


def close_runs(ranks: Sequence[float], distance: float) -> list[tuple[float, float]]:
    """The ends of each longest run of sorted ranks that lie within ``distance``.

    Examples
    --------
    >>> close_runs([1.0, 1.5, 2.2, 4.0], 1.0)
    [(1.0, 1.5), (1.5, 2.2)]
    """
    runs, reached = [], 0
    for first, rank in enumerate(ranks):
        last = bisect_left(ranks, rank + distance) - 1
        if last > max(first, reached):
            runs.append((rank, ranks[last]))
            reached = last
    return runs

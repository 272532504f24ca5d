"""Box plots of scores."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from faultcast.reports.cells import printable
from faultcast.reports.figures.style import COLOURS, INK, new_figure


def box_plot(scores: Mapping[str, Sequence[float]], measure: str) -> Figure:
    """A box for each name, from the top down, with a dot for every score."""
    with new_figure(8, 0.9 + 0.42 * len(scores)) as figure:
        axes, line = figure.subplots(), {"color": INK}
        axes.boxplot(
            list(scores.values()),
            orientation="horizontal",
            tick_labels=list(map(printable, scores)),
            widths=0.55,
            showfliers=False,
            boxprops=line,
            whiskerprops=line,
            capprops=line,
            medianprops={"color": COLOURS[1], "linewidth": 2.5},
        )
        for place, values in enumerate(scores.values(), 1):
            axes.plot(values, [place] * len(values), "o", color=COLOURS[0], alpha=0.7, markersize=4)
        axes.invert_yaxis()
        axes.set_xlabel(measure)
    return figure

"""ROC and precision-recall plots."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from faultcast.reports.cells import printable
from faultcast.reports.figures.style import INK, line_style, new_figure

_LEGEND_COLUMNS = 3


def curve_plots(
    curves: Mapping[str, Mapping[str, Sequence[float]]], palette_order: Sequence[str] = ()
) -> Figure:
    """Side by side, each name's ``roc`` and ``precision`` at even steps from 0 to 1.

    ``palette_order`` lists the names of several figures, so that each keeps its colour.
    """
    order = list(dict.fromkeys([*palette_order, *curves]))
    with new_figure(9, 4 + 0.25 * -(-len(curves) // _LEGEND_COLUMNS)) as figure:
        roc, precision = figure.subplots(1, 2)
        roc.plot([0, 1], [0, 1], color=INK, linewidth=0.6, linestyle="dotted")
        lines = []
        for name, curve in curves.items():
            steps, style = np.linspace(0, 1, len(curve["roc"])), line_style(order.index(name))
            lines += roc.plot(np.append(0, steps), np.append(0, curve["roc"]), **style)
            precision.plot(steps, curve["precision"], **style)
        limits = {"xlim": (-0.01, 1), "ylim": (0, 1.01)}
        roc.set(xlabel="False positive rate", ylabel="Recall", **limits)
        precision.set(xlabel="Recall", ylabel="Precision", **limits)
        names = list(map(printable, curves))
        figure.legend(lines, names, loc="outside lower center", ncols=_LEGEND_COLUMNS)
    return figure

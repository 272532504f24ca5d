"""Plots of a reproduced paper. In each, a column of results keeps its colour and marker."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from faultcast.reports.cells import printable
from faultcast.reports.figures.style import COLOURS, INK, line_style, new_figure

# For each column of results, for each method, its scores on one table or on several.
Scores = Mapping[str, Mapping[str, Sequence[float]]]

_MARKS: tuple[dict[str, Any], ...] = (
    {"color": INK, "marker": "D"},
    {"color": COLOURS[5], "marker": "s"},
    {"color": COLOURS[0], "marker": "o"},
)


def column_plot(panels: Mapping[str, Scores]) -> Figure:
    """A panel for each measure: a mark for every score, in a box where a method has several."""
    columns = next(iter(panels.values()))
    methods = list(dict.fromkeys(method for scores in columns.values() for method in scores))
    with new_figure(9, 1.1 + 0.45 * len(methods)) as figure:
        row, legend = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0], {}
        for axes, (measure, by_column) in zip(row, panels.items(), strict=True):
            for number, (column, scores) in enumerate(by_column.items()):
                for method, values in scores.items():
                    place, mark = methods.index(method) + 0.26 * (number - 1), _MARKS[number]
                    if len(values) > 1:
                        _box(axes, values, place, mark["color"])
                    if values:
                        size = 3 if len(values) > 1 else 6
                        (legend[column],) = axes.plot(
                            values, [place] * len(values), linestyle="", markersize=size, **mark
                        )
            for place in range(1, len(methods)):
                axes.axhline(place - 0.5, color=INK, alpha=0.15, linewidth=0.6)
            axes.set_xlabel(measure)
            axes.locator_params(axis="x", nbins=5)
        row[0].set_yticks(range(len(methods)), list(map(printable, methods)))
        row[0].set_ylim(len(methods) - 0.5, -0.5)
        shown = [column for column in columns if column in legend]
        figure.legend([legend[one] for one in shown], shown, loc="outside upper center", ncols=3)
    return figure


def _box(axes: Any, values: Sequence[float], place: float, colour: str) -> None:
    parts = {part: {"color": colour} for part in ("boxprops", "whiskerprops", "medianprops")}
    axes.boxplot(
        [values],
        positions=[place],
        orientation="horizontal",
        widths=0.2,
        showfliers=False,
        showcaps=False,
        manage_ticks=False,
        **parts,
    )


def line_plot(series: Mapping[str, Sequence[Sequence[float]]], labels: Sequence[str]) -> Figure:
    """A line through each name's points, whose first numbers are counts."""
    with new_figure(8, 3.2) as figure:
        axes = figure.subplots()
        for number, (name, points) in enumerate(series.items()):
            axes.plot(*np.transpose(points), marker="o", label=name, **line_style(number))
        axes.set(xlabel=labels[0], ylabel=labels[1])
        figure.legend(loc="outside right center")
    return figure


def share_plot(series: Mapping[str, Mapping[str, float]], label: str) -> Figure:
    """The shares of the two columns that we measured, highest first by the former."""
    first = next(iter(series.values()))
    names = sorted(first, key=first.__getitem__, reverse=True)
    with new_figure(8, 1 + 0.17 * len(names)) as figure:
        axes = figure.subplots()
        for mark, (column, shares) in zip(_MARKS[1:], series.items(), strict=True):
            values = [shares[name] for name in names]
            axes.plot(values, range(len(names)), linestyle="", label=column, alpha=0.8, **mark)
        axes.set_yticks(range(len(names)), list(map(printable, names)), fontsize=8)
        axes.set(xlabel=label, ylim=(len(names), -1))
        figure.legend(loc="outside upper center", ncols=2)
    return figure


def surface_plot(heights: Sequence[Sequence[float]], labels: Sequence[str]) -> Figure:
    """Heights over the unit square, from its lower left corner."""
    with new_figure(5.2, 4) as figure:
        axes = figure.subplots()
        image = axes.imshow(heights, origin="lower", extent=(0, 1, 0, 1), cmap="cividis")
        axes.set(xlabel=labels[0], ylabel=labels[1])
        figure.colorbar(image, label=labels[2])
    return figure

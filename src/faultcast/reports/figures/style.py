"""One look for every figure, and putting a figure in a page."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

# A page swaps this for its own text colour, so that figures follow light and dark themes.
INK = "#1c2128"
# Okabe and Ito's palette, without the yellow and black that vanish on one theme.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_DASHES = ("solid", "dashed", "dashdot", "dotted")
_SETTINGS: Any = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor"), INK),
    **dict.fromkeys(("xtick.color", "ytick.color"), INK),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "faultcast",
    # Names are the user's text, never formulas.
    "text.parse_math": False,
    "text.usetex": False,
}


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Figure]:
    """A figure to draw on within the block; the size is in inches."""
    with matplotlib.rc_context(_SETTINGS):
        yield Figure((width, height), layout="constrained")


def line_style(number: int) -> dict[str, Any]:
    """A colour, with a dash pattern that changes once the colours run out."""
    turn, colour = divmod(number, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": _DASHES[turn % len(_DASHES)]}


def inline_svg(figure: Figure) -> Markup:
    """The figure as an ``<svg>`` element; matplotlib escapes its text."""
    text, metadata = io.StringIO(), dict.fromkeys(("Creator", "Date", "Format", "Type"))
    with matplotlib.rc_context(_SETTINGS):
        figure.savefig(text, format="svg", transparent=True, metadata=metadata)
    drawing = text.getvalue()
    return Markup(drawing[drawing.index("<svg") :].replace(f": {INK}", ": currentColor"))

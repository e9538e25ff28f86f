"""One look for every chart. Each colour keeps one meaning, and reads on light and on dark."""

from html import escape
from typing import Any

from plotly.graph_objects import Figure

HARM = "#e0651b"  # worse off, blocking, out of bounds
GAIN = "#3b82d6"  # better off
ACCENT = "#1a93a8"  # the thing chosen
MUTED = "#8b95a1"  # noise, and what was there before
BAND = "rgba(139,149,161,0.25)"
GRID = "rgba(139,149,161,0.18)"
# For telling things apart. None of them is HARM.
CATEGORIES = (
    "#1a93a8", "#d9a013", "#9b6fd0", "#4f9d57", "#d1699f",
    "#5b7fd6", "#96775a", "#7fc4e8", "#a9b83f", "#6d7b8a",
)  # fmt: skip


def plain(text: object) -> str:
    """Text from a file, made literal for Plotly's labels and for `text` and `customdata` in hovers."""
    return escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def axis(title: str = "", **details: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6},
        "gridcolor": GRID,
        "ticklabelstandoff": 4,
        "zeroline": False,
        "fixedrange": True,
        "automargin": True,
        **details,
    }


def figure(traces: list[dict[str, Any]], height: int = 320, **layout: Any) -> Figure:
    """A figure from plain dicts, spelt out in full (no `marker_color` shorthand).

    Plotly's validation takes longer than all the rest of a page, so it is left to the tests.
    """
    base = {
        "template": {"layout": {}},
        "height": height,
        "margin": {"l": 8, "r": 12, "t": 12, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "hovermode": "closest",
        "dragmode": False,
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": MUTED, "activecolor": ACCENT},
    }
    return Figure({"data": traces, "layout": base | layout}, _validate=False)

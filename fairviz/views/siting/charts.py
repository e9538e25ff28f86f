"""Plans side by side, plans against k, and who is in a coalition."""

import math
from collections.abc import Sequence
from typing import Any

from plotly.graph_objects import Figure

from fairviz.data import Places
from fairviz.studies.siting.comparing import Score
from fairviz.studies.siting.complaints import Makeup
from fairviz.views import style
from fairviz.views.siting import tables, words

LINES = (  # colour, dash and symbol: the chosen method first
    (style.ACCENT, "solid", "circle"),
    (style.CATEGORIES[1], "dash", "square-open"),
    (style.CATEGORIES[2], "dot", "diamond-open"),
    (style.MUTED, "dashdot", "x-thin-open"),
)


def _bars(lengths: list[float], labels: list[str], colours: Any, **more: Any) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "x": lengths,
        "y": list(range(len(lengths))),
        "text": [f"\u00a0{label}" for label in labels],
        "textposition": "outside",
        "cliponaxis": False,
        "constraintext": "none",
        "marker": {"color": colours},
        "hoverinfo": "skip",
        **more,
    }


def _rows(names: list[str]) -> dict[str, Any]:
    return style.axis(
        tickvals=list(range(len(names))), ticktext=names, range=[len(names) - 0.5, -0.5], showgrid=False
    ) | {"ticklabelstandoff": 6}


def side_by_side(places: Places, scores: Sequence[Score]) -> Figure:
    """The first plan is the one on the map. A fair plan has no bar on the left."""
    made = [each for each in scores if not each.refusal]
    worst = max([0.25, *(each.rho - 1 for each in made if each.rho < math.inf)])
    excess = [min(each.rho - 1, 1.15 * worst) for each in made]
    rhos = [
        "∞" if each.rho == math.inf else "1, fair" if each.rho == 1 else words.rho(each.rho) for each in made
    ]
    rhos = [f"≈ {text}" if each.sample else text for text, each in zip(rhos, made, strict=True)]
    means = [0 if math.isnan(each.mean_distance) else each.mean_distance for each in made]
    trips = [words.number(each.mean_distance) + "*" * bool(each.unserved_weight) for each in made]
    titles = [(0, "Rho"), (0.52, style.plain(f"Trip, {places.unit}" if places.unit else "Trip"))]
    notes = [{"text": text, "x": x, "y": 1, "yanchor": "bottom"} for x, text in titles]
    if any(each.unserved_weight for each in made):
        notes.append({"text": "* some have no route", "x": 0, "y": 0, "yanchor": "top"})
    return style.figure(
        [
            _bars(excess, rhos, style.HARM),
            _bars(means, trips, [style.ACCENT] + [style.MUTED] * (len(made) - 1), xaxis="x2"),
        ],
        50 + 29 * len(made),
        xaxis=style.axis(domain=[0, 0.48], range=[0, 2 * worst], visible=False),
        xaxis2=style.axis(domain=[0.52, 1], range=[0, 2.2 * (max(means) or 1)], visible=False),
        yaxis=_rows([f"<b>{made[0].title}</b>", *(each.title for each in made[1:])]),
        annotations=[
            note | {"xref": "paper", "yref": "paper", "xanchor": "left", "showarrow": False} for note in notes
        ],
        margin={"l": 142, "r": 0, "t": 24, "b": 20},
        bargap=0.45,
    )


def _against_k(scores: Sequence[Score], first: str, field: str, y: dict[str, Any], top: float) -> Figure:
    traces = []
    methods = sorted(dict.fromkeys(each.method for each in scores), key=lambda method: method != first)
    for method, (colour, dash, symbol) in zip(methods, LINES, strict=False):
        mine = sorted(
            (each for each in scores if each.method == method and not each.refusal), key=lambda s: s.k
        )
        values = [getattr(each, field) for each in mine]
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers+text",
                "name": Score(method, 0).title + " (sampled)" * any(each.sample for each in mine),
                "x": [each.k for each in mine],
                "y": [float(f"{min(value, top):.5g}") for value in values],
                "text": ["∞" if value == math.inf else "" for value in values],
                "textposition": "top center",
                "customdata": [words.rho(v) if field == "rho" else words.number(v) for v in values],
                "hovertemplate": "%{customdata}",
                "cliponaxis": False,
                "line": {"color": colour, "dash": dash, "width": 3 if method == first else 1.6},
                "marker": {
                    "symbol": symbol,
                    "size": 8,
                    "color": colour,
                    "line": {"width": 1.5, "color": colour},
                },
            }
        )
    return style.figure(
        traces,
        300,
        xaxis=style.axis("Number of sites, k", dtick=1 if len({each.k for each in scores}) < 20 else None),
        yaxis=y,
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1.04, "yanchor": "bottom"},
        hovermode="x unified",
        margin={"l": 58, "r": 12, "t": 12, "b": 8},
    )


def rho_against_k(scores: Sequence[Score], first: str) -> Figure:
    """An infinite rho is drawn above the others, and marked."""
    worst = max([1.1, *(each.rho for each in scores if each.rho < math.inf)])
    scale = (
        {"type": "log", "dtick": "D2"}
        if worst > 8
        else {"range": [1 - (worst - 1) / 12, worst + (worst - 1) / 3]}
    )
    return _against_k(scores, first, "rho", style.axis(tables.RHO.name, **scale), worst + (worst - 1) / 5)


def cost_against_k(places: Places, scores: Sequence[Score], first: str) -> Figure:
    title = style.plain(f"{tables.MEAN.name}, {places.unit}" if places.unit else tables.MEAN.name)
    return _against_k(scores, first, "mean_distance", style.axis(title, rangemode="tozero"), math.inf)


def makeup(rows: Sequence[Makeup], blocked: bool) -> Figure:
    table = tables.makeup(rows)
    ours, everyone = [each.coalition for each in rows], [each.everyone for each in rows]
    return style.figure(
        [
            _bars(
                ours,
                list(table["In the group"]),
                style.HARM if blocked else style.ACCENT,
                name="In the group",
            ),
            _bars(everyone, list(table["Everyone"]), style.MUTED, name="Everyone"),
        ],
        60 + 42 * len(rows),
        xaxis=style.axis(
            range=[1.2 * min(0, *ours, *everyone), 1.2 * max(0, *ours, *everyone)], visible=False
        ),
        yaxis=_rows([style.plain(each.label[:40]) for each in rows]),
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        bargap=0.25,
    )

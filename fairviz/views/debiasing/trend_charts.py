"""Charts along a sweep: INLP's steps, the slacks, and the rounds of training."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from fairviz.debias import Audit, Constrained
from fairviz.studies.debiasing.erasing import InlpStage
from fairviz.studies.debiasing.training import SlackModel, Slacks
from fairviz.views.debiasing import words
from fairviz.views.style import ACCENT, CATEGORIES, MUTED, axis, figure, plain

SECOND = CATEGORIES[2]
NAMED_MULTIPLIERS = 5
DRAWN_MULTIPLIERS = 100


@dataclass(frozen=True)
class Line:
    values: Sequence[float | None]
    label: str = ""
    colour: str = ACCENT
    dash: str = "solid"


def _key(line: Line) -> str:
    stroke = "━━" if line.dash == "solid" else "┅┅"
    return f'<span style="color:{line.colour}">{stroke}</span> {line.label}' if line.label else ""


def _panels(
    panels: Sequence[tuple[str, Sequence[Line], dict[str, Any]]],
    at: int | None,
    x: dict[str, Any],
    columns: int,
) -> Figure:
    """Small charts in a grid, each a title, its lines and its y axis, with position `at` marked."""
    traces, titles, axes = [], [], {}
    rows, gutter = len(panels) // columns, 0.16 / columns
    for i, (title, lines, y) in enumerate(panels):
        n, (row, column) = str(i + 1) if i else "", divmod(i, columns)
        left, top = column / columns + gutter, 1 - row * 1.3 / rows
        across, up = [left, (column + 1) / columns - gutter / 2], [top - (1 if rows == 1 else 0.35), top]
        axes[f"xaxis{n}"] = x | {"domain": across, "anchor": f"y{n}", "showgrid": False}
        axes[f"xaxis{n}"] |= {} if row == rows - 1 else {"title": {"text": ""}}
        axes[f"yaxis{n}"] = axis(anchor=f"x{n}", nticks=4, domain=np.clip(up, 0, 1).tolist(), **y)
        heading = f"<b>{title}</b><br>" + ("  ".join(filter(None, map(_key, lines))) or " ")
        titles.append(
            {
                "text": heading,
                "x": left - gutter,
                "y": top,
                "xref": "paper",
                "yref": "paper",
                "showarrow": False,
            }
            | {"xanchor": "left", "yanchor": "bottom", "align": "left"}
        )
        for line in lines:
            dots = 4 if line.colour != MUTED else 0
            traces.append(
                {
                    "y": list(line.values),
                    "xaxis": f"x{n}",
                    "yaxis": f"y{n}",
                    "mode": "lines+markers",
                    "line": {"color": line.colour, "dash": line.dash, "width": 2},
                    "marker": {
                        "size": [11 if j == at and dots else dots for j in range(len(line.values))],
                        "opacity": 1,
                        "line": {"width": 0},
                    },
                    "hovertemplate": f"{line.label or title}: %{{y:.3~f}}<extra></extra>",
                }
            )
    return figure(
        traces, 110 + 120 * rows, annotations=titles, margin={"l": 8, "r": 8, "t": 38, "b": 8}, **axes
    )


def _outcome_panels(audits: Sequence[Audit]) -> list[tuple[str, Sequence[Line], dict[str, Any]]]:
    gap = [
        Line([100 * each.avg_violation for each in audits], "model"),
        Line([100 * each.chance_average for each in audits], "chance", MUTED, "dot"),
    ]
    scores = [each.f1 for each in audits]
    # At least ten hundredths tall, so that a wobble does not look like a fall.
    f1_range = [min(min(scores) - 0.02, max(scores) - 0.1), max(scores) + 0.02]
    return [
        ("Average gap, in points", gap, {"rangemode": "tozero"}),
        ("F1", [Line(scores)], {"range": f1_range}),
    ]


def inlp(stages: Sequence[InlpStage], at: int, last: int, columns: int = 4) -> Figure:
    steps = [each.step for each in stages]
    singles = [each.single_leak.auc if each.single_leak else None for each in steps]
    combinations = [each.intersection_leak.auc if each.intersection_leak else None for each in steps]
    leaks = [Line(singles, "one attribute"), Line(combinations, "combination", SECOND, "dash")]
    ranks = [each.rank for each in steps]
    panels = [
        ("Rank", [Line(ranks)], {"range": [-0.06 * ranks[0], 1.08 * ranks[0]]}),
        ("Leakage", leaks, {"range": [0.44, 1.04]}),
        *_outcome_panels([each.audit for each in steps]),
    ]
    x = axis("step", range=[-0.06 * last - 0.2, 1.06 * last + 0.2], dtick=max(1, round(last / 5)))
    return _panels(panels, at, x, columns)


def slacks(grid: Slacks, chosen: SlackModel, columns: int = 4) -> Figure:
    """From no constraints, on the left, to the tightest slack."""
    fits = [grid.off.fit, *(each.fit for each in grid.on.values())]
    audits = [each.dev_audit for each in fits]
    reached = [
        Line([None, *grid.on], "asked", MUTED, "dot"),
        Line([each.train_reached for each in fits], "train"),
        Line([each.dev_reached for each in fits], "dev", SECOND, "dash"),
    ]
    rates = [
        Line([100 * each.tpr for each in audits], "found"),
        Line([100 * each.fpr for each in audits], "false alarms", SECOND, "dash"),
    ]
    top = 1.15 * max(max(each.train_reached, each.dev_reached, 0.01) for each in fits)
    panels = [
        ("Slack reached", reached, {"range": [-0.04 * top, top]}),
        *_outcome_panels(audits),
        ("Overall rates", rates, {"range": [0, 104], "ticksuffix": "%"}),
    ]
    names = ["off", *(f"{each:g}" for each in grid.on)]
    x = axis("slack asked", tickvals=list(range(0, len(names), 5)), ticktext=names[::5], tickangle=0)
    return _panels(panels, fits.index(chosen.fit), x, columns)


def multipliers(fit: Constrained, height: int = 290) -> Figure:
    """How hard training pulled on each group. The groups pulled hardest are named."""
    names, pull = words.short_names(fit.keys), np.abs(fit.multipliers).max(axis=0)
    order = np.argsort(-pull, kind="stable")[:DRAWN_MULTIPLIERS]
    traces = [
        {
            "x": fit.rounds,
            "y": fit.multipliers[:, group].astype(np.float32),
            "mode": "lines",
            "name": plain(names[group]),
            "line": {"color": CATEGORIES[place], "width": 2.2} if named else {"color": MUTED, "width": 0.7},
            "showlegend": named,
            "legendrank": place,
            "hovertext": plain(names[group]),
            "hoverinfo": "text+y",
        }
        for place, group in enumerate(order.tolist())
        if pull[group] > 0 or place == 0
        for named in [bool(place < NAMED_MULTIPLIERS and pull[group] > 0)]
    ]
    kept = {
        "x": fit.kept_round,
        "y": 1,
        "yref": "paper",
        "text": "model kept",
        "showarrow": False,
        "yanchor": "bottom",
    }
    rule = {"type": "line", "x0": fit.kept_round, "x1": fit.kept_round, "yref": "paper", "y0": 0, "y1": 1}
    return figure(
        traces[::-1],
        height,
        xaxis=axis("round of training", showgrid=False),
        yaxis=axis("← pushed down   pulled up →"),
        showlegend=True,
        annotations=[kept],
        shapes=[rule | {"line": {"color": MUTED, "width": 1, "dash": "dot"}}],
        margin={"l": 8, "r": 8, "t": 24, "b": 8},
    )

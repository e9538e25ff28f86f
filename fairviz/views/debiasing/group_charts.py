"""Charts with a mark for each group. A click gives the group's number as the first `customdata`."""

from collections.abc import Iterable
from itertools import combinations
from textwrap import shorten
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from fairviz.debias import Audit, Changes, Constrained
from fairviz.views.debiasing import tables
from fairviz.views.debiasing.words import MEASURES, percent, points
from fairviz.views.style import ACCENT, BAND, GAIN, HARM, MUTED, axis, figure, plain
from fairviz.views.terms import count

ROW = 22  # pixels
MOST_EDGES = 1_500
Trace = dict[str, Any]


def reach(audits: Iterable[Audit]) -> float:
    """How far, in points, a gap axis must reach to stay still across these audits."""
    widest = [np.fmax.reduce(np.abs(each.gaps), initial=0.05) for each in audits]
    return min(104.0, 112 * max(widest))


def _segments(x0: Any, x1: Any, y0: Any, y1: Any, **line: Any) -> Trace:
    def joined(a: Any, b: Any) -> list[float | None]:
        return [value for pair in zip(a, b, strict=True) for value in (*map(float, pair), None)]

    return {"x": joined(x0, x1), "y": joined(y0, y1), "mode": "lines", "line": line, "hoverinfo": "skip"}


def _bands(low: pd.Series, high: pd.Series, colour: str = BAND) -> Trace:
    return {
        "type": "bar", "orientation": "h", "x": (100 * (high - low)).tolist(), "base": (100 * low).tolist(),
        "width": 0.72, "marker": {"color": colour}, "hoverinfo": "skip",
    }  # fmt: skip


def _dots(table: pd.DataFrame, x: Any, y: Any, hover: Iterable[str], **marker: Any) -> Trace:
    return {
        "x": list(x),
        "y": list(y),
        "mode": "markers",
        "marker": {"size": 10, "opacity": 1, "line": {"width": 0}, **marker},
        "customdata": [[number] for number in table.index.tolist()],
        "hovertext": [
            f"<b>{plain(name)}</b><br>{text}" for name, text in zip(table["name"], hover, strict=True)
        ],
        "hoverinfo": "text",
    }


def _hollow(x: Any) -> Trace:
    marker = {"size": 8, "symbol": "circle-open", "color": MUTED, "line": {"width": 1.5}}
    return {"x": list(x), "mode": "markers", "marker": marker, "hoverinfo": "skip"}


def _listed(traces: list[Trace], labels: Iterable[str], x: dict[str, Any]) -> Figure:
    """One named row for each group."""
    names = list(labels)
    y = axis(tickvals=list(range(len(names))), ticktext=names, range=[len(names) - 0.4, -0.6], showgrid=False)
    return figure(traces, 74 + ROW * max(len(names), 3), xaxis=x, yaxis=y)


def _labels(table: pd.DataFrame, counts: str | None = None) -> list[str]:
    names = [
        plain(shorten(name, 58, placeholder="…") if " " in name else name[:58]) for name in table["short"]
    ]
    return [f"{name} ({n:,})" for name, n in zip(names, table[counts], strict=True)] if counts else names


def _gap_axis(audit: Audit, limit: float) -> dict[str, Any]:
    measure = MEASURES[audit.rate]
    return axis(
        f"gap in points<br>← {measure.below}   {measure.above} →",
        range=[-limit, limit],
        zeroline=True,
        zerolinecolor=MUTED,
    )


def _gap_dots(table: pd.DataFrame, audit: Audit, y: Any) -> Trace:
    counted = MEASURES[audit.rate].counted
    hover = (
        f"{percent(row.rate)} of {row.n:,} {counted} (95% interval {percent(row.low)} to {percent(row.high)})<br>"
        f"gap {points(row.gap, True)} points; chance allows {points(row.band_low, True)} to "
        f"{points(row.band_high, True)}"
        for row in table.rename(columns={"count": "n"}).itertuples()
    )
    found = table["finding"].to_numpy()
    return _dots(
        table,
        100 * table["gap"],
        y,
        hover,
        color=np.where(found, np.where(table["harm"] > 0, HARM, GAIN), MUTED).tolist(),
        symbol=np.where(found, "diamond", "circle").tolist(),
        size=np.where(found, 11, 9).tolist(),
    )


def gaps(
    audit: Audit, table: pd.DataFrame, before: Audit | None = None, limit: float | None = None
) -> Figure:
    """For rows of `tables.ranked`: each gap on its chance band, with its interval or with where it was."""
    y = range(len(table))
    if before is None:
        low, high = (100 * (table[end] - audit.overall) for end in ("low", "high"))
        context = [_segments(low, high, y, y, color=MUTED, width=1.5)]
        limit = limit or max(reach([audit]), 1.05 * np.abs([*low, *high, 0]).max())
    else:
        was = 100 * before.gaps[table.index]
        context = [_segments(was, 100 * table["gap"], y, y, color=MUTED, width=1, dash="dot"), _hollow(was)]
    traces = [_bands(table["band_low"], table["band_high"]), *context, _gap_dots(table, audit, y)]
    return _listed(
        traces, _labels(table, "count"), _gap_axis(audit, limit or reach([audit, before or audit]))
    )


def lattice(audit: Audit, height: int = 300, limit: float | None = None) -> Figure:
    """Groups by how many attributes they name, each joined to the broader groups that contain it."""
    table = tables.ranked(audit).dropna(subset="gap").sort_values("gap")
    depth = table["depth"].to_numpy()
    # Neighbours in a row take turns at five heights, so that dots with like gaps stay apart.
    y = depth + (table.groupby("depth").cumcount().to_numpy() * 2 % 5 - 2) * 0.11
    keys = [audit.groups.keys[number] for number in table.index]
    place = {(): (0.0, 0.0)} | dict(zip(keys, zip(100 * table["gap"], y, strict=True), strict=True))
    edges = [
        (*place[parent], *place[key])
        for key in keys
        for parent in combinations(key, len(key) - 1)
        if parent in place
    ]
    x0, y0, x1, y1 = np.array(edges if len(edges) <= MOST_EDGES else []).reshape(-1, 4).T
    everyone = {
        "x": [0],
        "y": [0],
        "mode": "markers",
        "marker": {"color": MUTED, "size": 9},
        "hoverinfo": "skip",
    }
    levels = list(range(depth.max(initial=1) + 1))
    names = [count(level, "attribute") if level else "everyone" for level in levels]
    return figure(
        [_segments(x0, x1, y0, y1, color=BAND, width=1), everyone, _gap_dots(table, audit, y)],
        height,
        xaxis=_gap_axis(audit, limit or reach([audit])),
        yaxis=axis(tickvals=levels, ticktext=names, range=[levels[-1] + 0.45, -0.3], showgrid=False),
    )


def moves(changes: Changes, each: int = 5) -> Figure:
    """The share found before and after: the largest losses and gains, topped up with changes that are noise."""
    table = tables.moved(changes)
    real = table[table["tpr_real"]].groupby("verdict").head(each)
    table = pd.concat([real, table[~table["tpr_real"]].head(2 * each - len(real))])
    y, old, new = range(len(table)), 100 * table["tpr_before"], 100 * table["tpr_after"]
    hover = (
        f"{percent(r.tpr_before)} to {percent(r.tpr_after)} found: {r.verdict}" for r in table.itertuples()
    )
    colour = table["verdict"].map({"lost": HARM, "gained": GAIN, "only noise": MUTED}).tolist()
    symbol = table["verdict"].map(
        {"lost": "triangle-left", "gained": "triangle-right", "only noise": "circle"}
    )
    traces = [
        _segments(old, new, y, y, color=MUTED, width=1.5),
        _hollow(old),
        _dots(table, new, y, hover, color=colour, symbol=symbol.tolist(), size=12),
    ]
    least = 25 * (min([*old, *new, 75]) // 25)  # in large steps, so that the axis seldom moves
    x = axis("share of true positives found: ○ before, solid after", range=[least - 2, 102], ticksuffix="%")
    return _listed(traces, _labels(table, "positives"), x)


def allowed(fit: Constrained, limit: float, most: int | None = 10) -> Figure:
    """Each constrained group's gap on train and on dev, on the band that the slack allows it."""
    table = tables.by_slack_needed(fit).iloc[:most]
    inside, bounded = table["train_inside"].to_numpy(), np.isfinite(fit.slack)
    hover = (
        f"train gap {points(row.train_gap, True)}, dev gap {points(row.dev_gap, True)}"
        + (
            f"<br>allowed ±{points(row.allowed)}: {'inside' if row.train_inside else 'outside'}"
            if bounded
            else ""
        )
        for row in table.itertuples()
    )
    dots = _dots(
        table,
        100 * table["train_gap"],
        range(len(table)),
        hover,
        color=np.where(inside, ACCENT if bounded else MUTED, HARM).tolist(),
        symbol=np.where(inside, "circle", "x").tolist(),
    )
    half = table["allowed"].where(np.isfinite, 0)
    band = _bands(-half, half, "rgba(26,147,168,0.22)")
    x = _gap_axis(fit.dev_audit, limit)
    return _listed([band, _hollow(100 * table["dev_gap"]), dots], _labels(table), x)

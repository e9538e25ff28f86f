"""A quick picture of the points, to show at a glance whether the right columns were chosen."""

from typing import Any

import numpy as np

from fairviz.data import Places, world_outline
from fairviz.ui import layout
from fairviz.views import style

MOST = 3_000


def show(data: Places) -> None:
    if data.points is None or len(data.columns) < 2:
        return
    rows = np.random.default_rng(0).permutation(data.n)[:MOST] if data.n > MOST else np.arange(data.n)
    east_west = data.points[:, 1]
    wrapped = data.geographic and np.ptp(east_west % 360) < np.ptp(east_west) - 1  # across the 180th meridian

    def flat(points: np.ndarray) -> np.ndarray:
        if not data.geographic:
            return points[:, :2]
        return np.column_stack([points[:, 1] % 360 if wrapped else points[:, 1], points[:, 0]])

    xy = flat(data.points[rows])
    size = 5 if data.weights is None else 3 + 17 * np.sqrt(data.weights[rows] / data.weights.max())
    traces = [_dots(xy, color=style.ACCENT, size=size, opacity=0.6, line={"width": 0})]
    words = [f"A random {MOST:,} of the {data.n:,} points."] if data.n > MOST else []
    words += ["Larger dots weigh more."] if data.weights is not None else []
    words += (
        [f"Only the first two of {len(data.columns)} columns are drawn."] if len(data.columns) > 2 else []
    )
    if data.candidates is not None and len(data.candidates) < min(data.n, MOST):
        traces.append(
            _dots(
                flat(data.candidates),
                color=style.CATEGORIES[1],
                size=9,
                symbol="square-open",
                line={"width": 2},
            )
        )
        words.append("Open squares are candidate sites.")
    if data.fixed and data.sites is not None:
        traces.append(
            _dots(flat(data.sites[list(data.fixed)]), color=style.CATEGORIES[1], size=11, symbol="square")
        )
        words.append("Filled squares are existing sites.")
    drawn = np.vstack([np.column_stack([each["x"], each["y"]]) for each in traces])
    margin = 0.06 * np.ptp(drawn, axis=0) + 1e-6
    low, high = drawn.min(axis=0) - margin, drawn.max(axis=0) + margin
    names = data.columns[::-1] if data.geographic else data.columns
    x, y = (style.axis(style.plain(names[i]), range=[low[i], high[i]]) for i in (0, 1))
    if len(data.columns) == 2:
        squeeze = max(np.cos(np.radians(np.median(xy[:, 1]))), 0.1) if data.geographic else 1
        y |= {"scaleanchor": "x", "scaleratio": 1 / squeeze}
    if wrapped:
        x |= {"labelalias": {str(east): str(east - 360) for east in range(181, 360)}}
    if data.geographic and (high - low).max() > 2:  # the outline is too coarse for a city
        traces.insert(0, _borders(wrapped))
    layout.heading("Where they lie", " ".join(words))
    layout.chart(style.figure(traces, 340, xaxis=x, yaxis=y), "points")


def _dots(xy: np.ndarray, **marker: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": xy[:, 0],
        "y": xy[:, 1],
        "marker": marker,
        "hoverinfo": "x+y",
    }


def _borders(wrapped: bool) -> dict[str, Any]:
    line = np.vstack([np.vstack([ring, [np.nan, np.nan]]) for ring in world_outline()]).astype(np.float32)
    if wrapped:
        line = np.vstack([line, line + np.array([360, 0], np.float32)])
    look = {"color": style.MUTED, "width": 0.8}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": line[:, 0],
        "y": line[:, 1],
        "line": look,
        "hoverinfo": "skip",
    }

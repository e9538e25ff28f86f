"""Pictures of the rows: the projection as it happens, the embeddings before and after, and the scores."""

from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from fairviz.debias import Key, find_groups
from fairviz.studies.debiasing.embedding import Plane, largest
from fairviz.studies.debiasing.erasing import Collapse
from fairviz.views.debiasing.words import short_names
from fairviz.views.style import ACCENT, CATEGORIES, MUTED, axis, figure, plain

COLLAPSE_SCRIPT = files(__package__).joinpath("collapse.js").read_text(encoding="utf-8")
SYMBOLS = ("circle", "diamond", "square", "cross", "triangle-up", "x")


def _legend(keys: tuple[Key, ...], group: np.ndarray) -> list[tuple[int, str, str]]:
    """Each drawn group's number, name and colour."""
    named = [(i, name, CATEGORIES[i]) for i, name in enumerate(short_names(keys))]
    return [*named, (-1, "the rest", MUTED)] if (group < 0).any() else named


def collapse(scene: Collapse, step: int, done: bool, height: int = 280) -> dict[str, Any]:
    """What collapse.js draws, with positions from -1 to 1. Unless `done`, the points stay spread out."""

    def scaled(values: np.ndarray, like: np.ndarray) -> list[float]:
        return np.clip(values / (np.quantile(np.abs(like), 0.995) or 1), -1, 1).round(3).tolist()

    upright = scene.height - np.median(scene.height)
    return {
        "height": height,
        "from": scaled(scene.before, scene.before),
        "to": scaled(scene.after if done else scene.before, scene.before),
        "y": scaled(upright, upright),
        "group": scene.group.tolist(),
        "legend": [
            {"id": i, "name": name, "colour": colour} for i, name, colour in _legend(scene.keys, scene.group)
        ],
        "xLabel": f"← the direction that step {step} {'removed' if done else 'will remove'} →",
        "yLabel": "the classifier's score →",
        "moves": done,
    }


def before_and_after(plane: Plane, attribute: pd.Series, height: int = 330) -> Figure:
    values = attribute.iloc[plane.rows]
    keys, group = (
        largest(find_groups(values.to_frame())) if values.notna().any() else ((), np.full(len(values), -1))
    )
    traces = [
        {
            "x": xy[group == i, 0].astype(np.float32),
            "y": xy[group == i, 1].astype(np.float32),
            "xaxis": x,
            "mode": "markers",
            "name": plain(name),
            "legendgroup": str(i),
            "showlegend": x == "x",
            "marker": {"color": colour, "size": 5, "opacity": 0.65, "symbol": SYMBOLS[i]},
            "hoverinfo": "skip",
        }
        for x, xy in (("x", plane.before), ("x2", plane.after))
        for i, name, colour in _legend(keys, group)
    ]
    both = np.concatenate([plane.before, plane.after])[:, 0]
    span = [float(both.min() - 0.04 * np.ptp(both)), float(both.max() + 0.04 * np.ptp(both))]
    return figure(
        traces,
        height,
        xaxis=axis("Before", domain=[0, 0.48], range=span, showticklabels=False, side="top"),
        xaxis2=axis("After", domain=[0.52, 1], range=span, showticklabels=False, side="top"),
        yaxis=axis(showticklabels=False),
        showlegend=True,
        legend={"itemsizing": "constant"},
    )


def score_histogram(scores: np.ndarray, y: np.ndarray, height: int = 280) -> Figure:
    """Where the truly positive rows score, and where the rest do."""
    values = np.unique(scores)
    edges = np.histogram_bin_edges(scores, 50)
    few = len(values) < len(edges)
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": values if few else (edges[1:] + edges[:-1]) / 2,
            "y": np.histogram(scores[rows], np.r_[values, np.inf] if few else edges)[0],
            "marker": {"color": colour},
        }
        for name, rows, colour in (("truly positive", y, ACCENT), ("truly negative", ~y, MUTED))
    ]
    return figure(traces, height, xaxis=axis("score"), yaxis=axis("rows"), showlegend=True, barmode="stack")

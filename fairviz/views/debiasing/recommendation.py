"""A comparison as a finding, a frontier and a table."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from plotly.graph_objects import Figure

from fairviz.debias import METHODS, Candidate, Choice, Family, Interval, Method, Selection
from fairviz.debias.compare.candidates import pareto
from fairviz.studies.debiasing.comparing import Sweep, name
from fairviz.studies.debiasing.verdicts import Verdict
from fairviz.views.debiasing import sentences, words
from fairviz.views.debiasing.words import percent, points
from fairviz.views.listing import Listing
from fairviz.views.style import ACCENT, CATEGORIES, GRID, MUTED, axis, figure
from fairviz.views.terms import Stat

EXPLAINED: dict[Method, str] = {
    "threshold_only": "moves the baseline's one cut-off. A method that cannot beat this has earned nothing.",
    "inlp": "removes, step by step, the one direction of the embeddings that most reveals the groups.",
    "inlp_naive": "removes every revealing direction at each step.",
    "inlp_positives": "looks for revealing directions among the true positives alone.",
    "leace": "makes the smallest change to the embeddings that leaves every group with the same average.",
    "constrained": "trains a linear classifier under a limit on each group's gap.",
    "constrained_mlp": "does the same on top of a small neural network.",
    "penalty": "trains a classifier that pays for differences between the groups' scores among true positives.",
    "guessed_groups": "guesses each row's group from its features, and shifts its score to even out the gaps.",
    "thresholds": "gives each group its own cut-off, so it needs people's attributes to predict.",
}
# Variants of one idea share a colour and differ in shape.
_LOOKS: dict[Method, tuple[str, str]] = {
    "inlp": (CATEGORIES[2], "circle"),
    "inlp_naive": (CATEGORIES[2], "x"),
    "inlp_positives": (CATEGORIES[2], "circle-open"),
    "leace": (CATEGORIES[4], "hexagon"),
    "constrained": (CATEGORIES[3], "square"),
    "constrained_mlp": (CATEGORIES[3], "square-open"),
    "penalty": (CATEGORIES[1], "triangle-up"),
    "guessed_groups": (CATEGORIES[7], "triangle-down"),
    "thresholds": (CATEGORIES[6], "diamond-open"),
}


def _between(interval: Interval, write: Callable[[float], str]) -> str:
    return "" if math.isnan(interval.low) else f"{write(interval.low)} to {write(interval.high)}"


def finding(selection: Selection) -> str:
    best, base = selection.recommended, selection.baseline
    within = f"For up to {100 * selection.budget:g}% of F1"
    if best is base:
        return f"{within}, no method is fairer than the baseline without needing people's attributes."
    old, new = points(base.avg_violation.value), points(best.avg_violation.value)
    if not best.cut.low > 0:
        return (
            f"{within}, no gain is certain: on test, {name(best.candidate)} has an average gap of {new} points, "
            f"against {old}."
        )
    return f"{within}, {name(best.candidate)} cuts the average gap from {old} to {new} points on test."


def detail(selection: Selection) -> str:
    best = selection.recommended
    if best is selection.baseline:
        return "A larger budget may buy a fairer model."
    given = (
        "is given no attributes, though it guesses them"
        if best.candidate.model.guess
        else "needs no attributes to predict"
    )
    said = f"It was chosen on dev, and {given}."
    if best.candidate.method == "threshold_only":
        return f"{said} Nothing did better than moving the one threshold."
    margin = f"{points(best.margin.value, True)} points, 95% interval {_between(best.margin, points)}"
    verb = "beats" if best.margin.low > 0 else "does not clearly beat"
    return f"{said} At equal F1 it {verb} just moving the threshold ({margin})."


def stats(selection: Selection, candidate: Candidate, verdict: Verdict) -> list[Stat]:
    """The opened model's figures, and its cut in the gap if the budget chose it."""
    cuts = [each.cut for each in selection.choices if each.candidate is candidate]
    return [
        *sentences.stats(verdict),
        *(Stat(words.CUT, percent(cut.value), _between(cut, percent)) for cut in cuts),
    ]


def _flags(choice: Choice, selection: Selection) -> str:
    flags = {
        "recommended": choice is selection.recommended,
        "needs attributes": choice.candidate.needs_attributes,
        "near-constant": choice.audit.near_constant,
        "levels down": choice.levelling_down,
    }
    return ", ".join(flag for flag, raised in flags.items() if raised)


def ordered(selection: Selection) -> list[Choice]:
    """The baseline, then the fairest on dev first: sorting on test would invite choosing on test."""
    return [selection.baseline, *sorted(selection.choices, key=lambda each: each.candidate.dev.avg_violation)]


def table(selection: Selection, brief: bool = False) -> Listing:
    def row(each: Choice) -> dict[str, Any]:
        briefly = {
            "Method": name(each.candidate),
            "Note": _flags(each, selection),
            "F1": each.f1.value,
            "F1 interval": _between(each.f1, "{:.3f}".format),
            "Average gap": 100 * each.avg_violation.value,
            "Gap interval": _between(each.avg_violation, points),
            "Found": 100 * each.tpr.value,
            "False alarms": 100 * each.fpr.value,
        }
        against_baseline = {
            "Cut in gap": 100 * each.cut.value,
            "Cut interval": _between(each.cut, percent),
            "Over threshold only": 100 * each.margin.value,
            "Its interval": _between(each.margin, points),
        }
        largest = {
            "Largest gap": 100 * each.max_violation.value,
            "Largest's interval": _between(each.max_violation, points),
            "Setting": each.candidate.setting,
        }
        if each is selection.baseline:
            against_baseline = dict.fromkeys(against_baseline)
        return briefly if brief else briefly | against_baseline | largest

    formats = dict.fromkeys(("Average gap", "Largest gap", "Over threshold only"), "%.1f")
    formats |= dict.fromkeys(("Found", "False alarms", "Cut in gap"), "%.0f%%")
    return Listing(pd.DataFrame(map(row, ordered(selection))), formats | {"F1": "%.3f"})


def _trace(
    models: Sequence[Candidate], numbers: dict[Candidate, int] | None = None, **look: Any
) -> dict[str, Any]:
    trace = {
        "x": [round(1 - each.dev.avg_violation, 5) for each in models],
        "y": [round(each.dev.f1, 5) for each in models],
    }
    if numbers is None:
        return trace | {"hoverinfo": "skip"} | look
    hover = [
        f"<b>{name(each)}</b><br>{each.setting}<br>F1 {each.dev.f1:.3f}, average gap {points(each.dev.avg_violation)}"
        + ("<br>near-constant" if each.near_constant else "<br>levels down" if each.levelling_down else "")
        for each in models
    ]
    return (
        trace
        | {"customdata": [[numbers[each]] for each in models], "hovertext": hover, "hoverinfo": "text"}
        | look
    )


def _label(text: str, x: float, y: float, **place: Any) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "showarrow": False} | place


def _axes(**ranges: list[float]) -> dict[str, Any]:
    return {
        "xaxis": axis("fairness on dev: 1 − average gap →", range=ranges.get("x")),
        "yaxis": axis("F1 on dev →", range=ranges.get("y")),
    }


def frontier(swept: Sweep, budget: float, opened: int, height: int = 430) -> Figure:
    """Each method's best models, the frontier over all that need no attributes, and the budget."""
    comparison, numbers = swept.comparison, {each: i for i, each in enumerate(swept.models)}
    base, floor = comparison.baseline, (1 - budget) * comparison.baseline.dev.f1
    bottom = (1 - max(0.15, budget + 0.03)) * base.dev.f1
    best = {method: pareto(comparison.of(method)) for method in (*_LOOKS, "threshold_only")}
    traces = [
        _trace(comparison.frontier(), mode="lines", name="Frontier", line={"color": ACCENT, "width": 3}),
        _trace(
            best["threshold_only"],
            numbers,
            mode="lines+markers",
            name=METHODS["threshold_only"],
            line={"color": MUTED, "dash": "dash"},
            marker={"size": 4},
        ),
        *(
            _trace(
                best[method],
                numbers,
                mode="markers",
                name=METHODS[method],
                marker={"color": c, "symbol": s, "size": 8},
            )
            for method, (c, s) in _LOOKS.items()
        ),
        _trace(
            [base],
            numbers,
            mode="markers",
            showlegend=False,
            marker={"color": MUTED, "symbol": "star", "size": 14},
        ),
        _trace(
            [swept.models[opened]],
            mode="markers",
            name="Model shown",
            marker={"color": ACCENT, "symbol": "circle-open", "size": 20, "line": {"width": 3}},
        ),
    ]
    seen = [base, *(each for models in best.values() for each in models if each.dev.f1 >= bottom)]
    left, top = min(1 - each.dev.avg_violation for each in seen), max(each.dev.f1 for each in seen)
    chance, dotted = 1 - comparison.chance_average, {"color": MUTED, "width": 1, "dash": "dot"}
    return figure(
        traces,
        height,
        **_axes(x=[left - 0.1 * (1 - left), 1.0], y=[bottom, top + 0.1 * (top - bottom)]),
        showlegend=True,
        legend={"font": {"size": 12}, "orientation": "h", "y": -0.2},
        shapes=[
            {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": floor, "fillcolor": GRID}
            | {"line": {"width": 0}, "layer": "below"},
            {"type": "line", "yref": "paper", "x0": chance, "x1": chance, "y0": 0, "y1": 1, "line": dotted},
        ],
        annotations=[
            _label("over budget", 0, floor, xref="paper", xanchor="left", yanchor="top"),
            _label("chance", chance, 1, yref="paper", yanchor="bottom"),
            _label("baseline", 1 - base.dev.avg_violation, base.dev.f1, yanchor="bottom", yshift=6),
        ],
        margin={"l": 8, "r": 8, "t": 22, "b": 8},
    )


def variants(swept: Sweep, groups: Family = "gerry", height: int = 330) -> Figure:
    """INLP step by step from the baseline, principal against naive."""
    numbers = {each: i for i, each in enumerate(swept.models)}
    curves: dict[Method, tuple[str, str]] = {"inlp": ("principal", "solid"), "inlp_naive": ("naive", "dot")}
    traces = [
        _trace(
            swept.comparison.curve(method, groups),
            numbers,
            mode="lines+markers",
            name=label,
            line={"color": _LOOKS[method][0], "dash": dash, "width": 1.5},
            marker={"symbol": _LOOKS[method][1], "size": 8},
        )
        for method, (label, dash) in curves.items()
    ]
    base = swept.models[0].dev
    start = _label("baseline", 1 - base.avg_violation, base.f1, yanchor="bottom", yshift=6)
    return figure(traces, height, **_axes(), showlegend=True, annotations=[start])

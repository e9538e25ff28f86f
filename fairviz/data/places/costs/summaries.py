"""The columns and rows that people add to a cost table, such as MIN or Average, and that are no sites."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from fairviz.data.arguments import answer
from fairviz.data.places.choices import PlacesChoices
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.column_hints import words_of
from fairviz.data.tables.keys import locate
from fairviz.data.tables.row_filter import RowFilter
from fairviz.errors import InputError, Question

SUMMARY = (
    "min|minimum|max|maximum|nearest|closest|shortest|fastest|lowest|farthest|furthest|longest|best|worst"
    "|total|totals|sum|summe|gesamt|all|average|avg|mean|mittelwert|median|count|rank|std|stdev|assigned"
)
DETAIL = (
    f"{column_hints.PEOPLE}|weight|demand|households|capacity|notes?|comments?|remarks?|name|id|objectid|fid|geoid"
    "|fips|zip|zipcode|postcode|index|unnamed|lat|latitude|lon|lng|longitude|tract|zone|district|code|key"
    "|weighted|cost|time|distance|dist|minutes|km"
)
FILLER = "grand|row|column|of|to|the|site|facility|origin|destination|point|home|travel|trip|mins|miles|tot|second|2nd"
ALSO_NAMES = ("total", "best", "max", "min")  # a petrol station may be called Total


@lru_cache(10_000)
def is_helper(name: str) -> bool:
    """Whether the name is wholly that of a summary or a detail: Min time is, and Total Fitness is not."""
    words = re.sub(rf"\b({column_hints.PEOPLE}|unnamed) \d+$", r"\1", words_of(name)).split()
    telling = [word for word in words if not re.fullmatch(FILLER, word)]
    return bool(telling) and all(re.fullmatch(f"{SUMMARY}|{DETAIL}", word) for word in telling)


def is_surely_helper(name: str) -> bool:
    return is_helper(name) and words_of(name) not in ALSO_NAMES


def real_sites(
    row_filter: RowFilter,
    file: str,
    chosen: PlacesChoices,
    matrix: np.ndarray,
    rows: np.ndarray,
    sites: np.ndarray,
    details: Sequence[str] = (),
) -> np.ndarray:
    """Which of these names are sites. `rows` has each point's row of `matrix`, or -1."""
    weights = row_filter.table.numbers(chosen.weight)[rows >= 0] if chosen.weight else None
    real = _are_sites(file, matrix[rows[rows >= 0]], sites, chosen, weights)
    if not real.any():
        raise InputError(f"{file} needs costs for at least one site.")
    if (twice := sites[real][pd.Index(sites[real]).duplicated()]).size:
        raise InputError(f"{file} has more than one row of costs for {cells.quoted(twice)}. Keep one.")
    if aside := [*details, *sites[~real]]:
        row_filter.note(f"These in {file} are no sites, and were not used: {cells.quoted(aside)}.")
    return real


def _are_sites(
    file: str, matrix: np.ndarray, sites: np.ndarray, chosen: PlacesChoices, weights: np.ndarray | None
) -> np.ndarray:
    """A name like MIN needs values that fit it, and such values need the name."""
    ignored, kept = chosen.cost_ignore or (), chosen.cost_keep or ()
    out, safe = (locate(sites, np.array(names, object)) >= 0 for names in (ignored, kept))
    real = safe | ~(out | np.array([is_surely_helper(name) for name in sites], bool))
    named = ~safe & (out | np.array([is_helper(name) for name in sites], bool))
    step = 1 + len(matrix) // 200
    sample = np.where(np.isfinite(matrix[::step]), matrix[::step], np.nan)
    for j in np.flatnonzero(named & real):
        real[j] = not _summarises(sample[:, j], sample[:, ~named])
    doubtful = dict.fromkeys(np.flatnonzero(named & real).tolist(), "is named like a summary")
    for why, alike in _details(sample, sites, step, weights).items():
        doubtful |= dict.fromkeys(np.flatnonzero(alike & ~named).tolist(), why)
    rest = np.setdiff1d(np.flatnonzero(~named), list(doubtful))
    while len(rest) > 2 and len(sample) > 3 and (found := _derived(sample[:, rest])):
        doubtful[rest[found[0]]] = f"holds the {found[1]} of the other sites' costs"
        rest = np.delete(rest, found[0])
    if doubtful := {j: why for j, why in doubtful.items() if not safe[j]}:
        names = tuple(sites[list(doubtful)])
        raise Question(
            f"In {file}, " + " and ".join(f'"{sites[j]}" {why}' for j, why in doubtful.items()) + ".",
            answer(f"Leave out {cells.quoted(names)}", cost_ignore=ignored + names),
            answer(f"A center may open at {cells.quoted(names)}", cost_keep=kept + names),
        )
    return real


def _details(
    sample: np.ndarray, sites: np.ndarray, step: int, weights: np.ndarray | None
) -> dict[str, np.ndarray]:
    """The columns whose values seem to describe the points, by the reason. `sample` has every `step`th row."""
    if len(sample) < 4:
        return {}
    counts = (np.diff(sample, axis=0) == step).all(axis=0)
    usual = np.median(np.nan_to_num(sample).max(axis=0))
    codes = (
        (sample == sample.round()).all(axis=0)
        & (sample.min(axis=0) > 100 * usual)
        & (np.ptp(sample, axis=0) > 0)
    )
    axes = np.isin([name.lower() for name in sites], ("x", "y"))
    found = {
        "counts the rows": counts & (counts.sum() == 1) & (len(sample) > 4),
        "holds numbers as large as IDs": codes & (usual > 0),
        "is named like a coordinate": axes & (axes.sum() == 2) & any(len(name) > 1 for name in sites),
    }
    if weights is not None and np.ptp(weights[::step]) > 0:
        found["repeats the weights"] = (sample == weights[::step, None]).all(axis=0)
    return found


def _derived(sample: np.ndarray) -> tuple[int, str] | None:
    """A column that is worked out from the others. A site midway may hold their average, so only ends count."""
    for j in (sample.shape[1] - 1, 0, *_extremes(sample)):
        others = np.delete(sample, j, axis=1)
        copied = ((others == sample[:, [j]]) | np.isnan(sample[:, [j]])).all(axis=0).any()
        varied = len(np.unique(sample[:, j][np.isfinite(sample[:, j])])) > 2
        if varied and not copied and (kind := _summarises(sample[:, j], others, rounded=len(sample) > 9)):
            return j, kind
    return None


def _extremes(sample: np.ndarray) -> list[int]:
    ends = (pick.reduce(sample, axis=1, keepdims=True) for pick in (np.fmin, np.fmax))
    return [j for end in ends for j in np.flatnonzero(((sample == end) | np.isnan(end)).all(axis=0))[:3]]


def _summarises(column: np.ndarray, others: np.ndarray, rounded: bool = True) -> str:
    rows = np.isfinite(column) & np.isfinite(others).any(axis=1)
    if not rows.any():
        return ""
    column, others = column[rows], others[rows]
    places = next((each for each in (0, 1) if rounded and (column == column.round(each)).all()), 2)
    slack = min(0.501 * 10.0**-places, 0.05 * np.abs(column).mean())
    kinds = {
        "smallest": np.nanmin(others, axis=1),
        "largest": np.nanmax(others, axis=1),
        "sum": np.nansum(others, axis=1),
        "average": np.nanmean(others, axis=1),
    }
    return next((kind for kind, values in kinds.items() if (np.abs(values - column) <= slack).all()), "")

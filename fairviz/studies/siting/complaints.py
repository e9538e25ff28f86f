"""Who complains: how near each candidate is to blocking, who is in a coalition, and each swap's coalition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairviz import cluster
from fairviz.cluster import SwapHistory
from fairviz.cluster.audit.evaluation import nearest
from fairviz.data import Places
from fairviz.errors import InputError
from fairviz.progress import Progress, silent
from fairviz.studies.siting.planning import Outcome
from fairviz.studies.siting.sites import problem_of

MAPPED_SITES = 3_000
CATEGORIES = 30


@dataclass(frozen=True, eq=False)
class ComplaintMap:
    """For each of `candidates`, the weight that would rather go there, divided by the entitlement."""

    candidates: np.ndarray
    shares: np.ndarray
    out_of: int  # distinct candidates; more than are listed when a random few stand for them


@dataclass(frozen=True)
class Makeup:
    """A category's share of the coalition and of everyone or, for a numeric column, the two means."""

    label: str
    coalition: float
    everyone: float
    numeric: bool
    rows: int  # the points of the coalition that this figure speaks of


def complaint_map(outcome: Outcome, progress: Progress = silent) -> ComplaintMap:
    problem = problem_of(outcome.places)
    among = problem.sites
    if len(among) > MAPPED_SITES:
        among = np.random.default_rng(0).choice(among, MAPPED_SITES - 1, replace=False)
        among = np.union1d(among, [outcome.complaint.candidate] if outcome.complaint else among[:1])
    shares = cluster.complaint_shares(problem, outcome.plan, outcome.factor, among, progress)
    return ComplaintMap(among, shares, len(problem.sites))


def demographics(places: Places) -> list[str]:
    """The columns that can describe a coalition: a few categories, then shares, then other numbers."""
    taken = {*places.columns, places.weight_column, places.id_column}
    head = places.rows.head(2_000)
    free = [column for column in head if column not in taken and head[column].nunique() > 1]
    few = [c for c in free if not _numeric(head[c]) and head[c].nunique() <= min(CATEGORIES, len(head) / 2)]
    numbers = [column for column in free if _numeric(head[column])]
    return few + sorted(numbers, key=lambda column: not re.search("pct|percent|share|%", column, re.I))


def find_column(places: Places, column: str) -> str:
    known = demographics(places)
    matches = [each for each in known if each.casefold() == column.strip().casefold()]
    if not matches:
        choices = f"Choose from: {', '.join(known)}." if known else "The points have no such column."
        raise InputError(f'"{column}" is no column of numbers or of a few categories. {choices}')
    return column if column in matches else matches[0]


def makeup(outcome: Outcome, column: str, progress: Progress = silent) -> tuple[Makeup, ...]:
    """Weighted by people. Rows with no value are left out of a mean, and are a category of their own."""
    values, inside, weights = outcome.places.rows[column], outcome.members, outcome.weights
    if not inside.any():
        return ()
    if _numeric(values):
        numbers = values.to_numpy(float, na_value=np.nan)
        usable = np.isfinite(numbers) & (weights > 0)
        if not (usable & inside).any():
            return ()
        ours, all_ = (np.average(numbers[each], weights=weights[each]) for each in (usable & inside, usable))
        return (Makeup(column, float(ours), float(all_), True, int((usable & inside).sum())),)
    table = pd.DataFrame({"coalition": weights * inside, "everyone": weights, "rows": inside})
    sums = table.groupby(values.astype("string").fillna("(empty)").to_numpy()).sum()
    sums[["coalition", "everyone"]] /= sums[["coalition", "everyone"]].sum()
    return tuple(
        Makeup(str(label), row.coalition, row.everyone, False, int(row.rows))
        for label, row in sums.sort_values(["coalition", "everyone"], ascending=False)[:CATEGORIES].iterrows()
    )


def _numeric(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)


def before_swaps(
    outcome: Outcome, history: SwapHistory, first: int
) -> Iterator[tuple[list[int], np.ndarray, np.ndarray]]:
    """Before each swap from `first` on: the open candidates, each point's center, and who complains."""
    problem, centers = problem_of(outcome.places), list(history.start)
    for number, swap in enumerate(history.swaps):
        if number >= first:
            labels, present = nearest((problem.distances([each])[0] for each in centers), problem.n_points)
            yield list(centers), labels, problem.gainers(present, swap.opened, swap.rho)
        centers[centers.index(swap.closed)] = swap.opened

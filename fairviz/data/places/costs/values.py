"""What a cell of a cost table means: a trip, no route, or something to ask about."""

import re

import numpy as np
import pandas as pd

from fairviz.data.arguments import answer
from fairviz.data.places.choices import PlacesChoices
from fairviz.data.tables import cells
from fairviz.data.tables.table import Table
from fairviz.errors import InputError, Question

NO_ROUTE = frozenset(
    {"", "inf", "+inf", "infinity", "∞", "unreachable", "na", "n/a", "nan", "none", "null", "<na>"}
    | {"-", "--", "–", "—", "."}
)
SPREADSHEET_ERROR = r"(?i)#|err:"
NOT_FOUND = ("#n/a", "#nv")  # what a lookup gives for a pair that a list leaves out


def check_cells(table: Table, column: str, rows: np.ndarray, unreachable: tuple[str, ...] | None) -> None:
    """These `rows` hold no number of 0 or more, so each must say that there is no route."""
    text, said = table.texts(column)[rows], unreachable or ()
    allowed = NO_ROUTE | set(map(cells.key, said))
    wrong = next((each for each in pd.unique(text) if cells.key(each) not in allowed), None)
    if wrong is None:
        return
    cell = f'{table.where(rows[(text == wrong).argmax()])}, column "{column}": "{wrong[:60]}"'
    if re.match(SPREADSHEET_ERROR, wrong) and cells.key(wrong) not in NOT_FOUND:
        raise InputError(f"{cell} is a spreadsheet's error, not a cost. Mend the formula and save it again.")
    cause = f"{cell} is no cost. Give a number of 0 or more, or leave it empty for unreachable."
    if re.search(r"\d", wrong) and not cells.is_number(wrong):  # such as 12 min, which is a trip
        raise InputError(cause)
    raise Question(cause, answer(f'"{wrong[:60]}" means that there is no route', unreachable=(*said, wrong)))


def clear_stand_ins(name: str, matrix: np.ndarray, chosen: PlacesChoices) -> None:
    """Make the numbers that stand for no route infinite. Ask about those that look so, such as 9999 or 0."""
    said, kept = chosen.unreachable or (), chosen.cost_keep or ()
    if said:
        matrix[np.isin(matrix, _numbers(said))] = np.inf
    top = matrix.max(where=matrix < np.inf, initial=0)
    rest = matrix.max(where=matrix < top, initial=0)
    written = repr(float(top)).removesuffix(".0")
    jump = 2 if re.fullmatch(r"9{3,}(\.9+)?", written) else 100
    if rest and top > jump * rest and top not in _numbers(kept):
        cause = f"{name} has costs of {written}, and no other cost is above {rest:g}."
    elif 0 not in _numbers(kept) and (_zeros_disagree(matrix, top) or _zeros_disagree(matrix.T, top)):
        cause = f"{name} gives a cost of 0 from one place to several that its other costs put far apart."
        written = "0"
    else:
        return
    raise Question(
        cause,
        answer(f"{written} means that there is no route", unreachable=(*said, written)),
        answer(f"{written} is a real cost", cost_keep=(*kept, written)),
    )


def _numbers(texts: tuple[str, ...]) -> np.ndarray:
    return np.array([float(each) for each in texts if re.fullmatch(r"\d+(\.\d*)?([eE][-+]?\d+)?", each)])


def _zeros_disagree(matrix: np.ndarray, top: float) -> bool:
    """Two sites that are no distance from one point lie together, so they cost about the same from anywhere."""
    zero = matrix == 0
    for row in np.flatnonzero(zero.sum(axis=1) > 1)[:20]:
        together = matrix[:, np.flatnonzero(zero[row])[:20]]
        together = together[np.isfinite(together).all(axis=1)]
        if np.ptp(together, axis=1).max() > top / 3:
            return True
    return False

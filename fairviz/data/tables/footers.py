"""Rows that describe a table and are not part of it: totals, averages, and notes below it."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data.tables import cells, numerals

SUMMARY, NOTE = "a row of totals or averages", "a note below the table"
LAST = 12  # rows looked at, from the end
SUM = (
    r"(?:sub-? ?|sous-)?total(?:s|e|es)?|totaux|totaal|totalt|sum|suma|soma|somme|(?:gesamt|zwischen)?summe"
    r"|(?:ins)?gesamt|gesamtergebnis|zusammen|razem|toplam|yhteensä|итого|всего|合計|合计|总计|小計|小计|합계"
)
MEAN = (
    r"averages?|avg|mean|overall|mittel(?:wert)?|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde?|medel"
    r"|średnia|среднее|平均值?|평균"
)
STATISTICS: dict[str, Callable[[np.ndarray], float]] = {
    SUM: np.sum,
    MEAN: np.mean,
    r"m[eé]dian[ae]?": np.median,
    r"count|n|anzahl|nombre|recuento": len,
    r"min|m[ií]nim(?:um|o)": np.min,
    r"max|m[aá]xim(?:um|o)": np.max,
    r"std|sd|st(?:andar)?d?\.? ?dev(?:iation)?|standardabweichung|écart-type": lambda x: np.std(x, ddof=1),
}
LABEL = rf"(?:\S+ ){{0,2}}(?:{SUM}|{MEAN})(?: \S+){{0,3}}|{'|'.join(STATISTICS)}"
CREDIT = re.compile(
    r"[*†©#]|\(?\d\) |(data )?(sources?|notes?|quelle|stand|hinweis|fuente|fonte|nota|bron)\b"
)


def find_footers(data: pa.Table, faults: dict[int, str]) -> dict[int, str]:
    """By position, the rows that are no items. A word alone is no evidence: a shop may be called Total."""
    n, found = data.num_rows, {}
    if n < 3 or data.num_columns < 2:
        return {}
    data = data.select([i for i, column in enumerate(data.columns[:16]) if not cells.is_list(column)])
    start = max(n - LAST, 2)
    closing: dict[int, list[str]] = {}
    for i, row in reversed(list(enumerate(_rows(data.slice(start)), start))):
        filled = [cell for cell in row if cell]
        if len(filled) == 1 and is_note(filled[0], len(row)):
            found[i] = NOTE
        elif _label(row) or (filled and i == n - 1 and _is_nameless(row)):
            closing[i] = row
        elif filled or i not in faults:
            break
    if len(found) > n / 2:
        return {}
    inner = _subtotals(data) if closing or n <= 5_000 else []
    if not closing and not inner:
        return found
    items = np.ones(n, bool)
    items[[*faults, *found, *closing, *inner]] = False
    numbers = [_numbers(column) for column in data.columns]
    usual = [cells.texts(column).filter(items).null_count < 0.05 * items.sum() for column in data.columns]
    for i, row in closing.items():
        label, columns = _label(row), [(each[i], each[items]) for each in numbers]
        if _sums_up(label, row, columns, usual) if label else usual[0] and _only_sums_up(row, columns):
            found[i] = SUMMARY
    edges, place = np.array([-1, *inner, n]), np.arange(n)
    for i in inner:  # a few rows can add up by chance, so most of the row's numbers must be sums
        row = _rows(data.slice(i, 1))[0]
        above = (place > edges[edges < i].max()) & (place < i)
        below = (place < edges[edges > i].min()) & (place > i)
        sums = max(_count_sums([(x[i], x[items & part]) for x in numbers]) for part in (above, below, True))
        sparse = len(_words(row)) == 1 or any(
            full and not cell for cell, full in zip(row, usual, strict=True)
        )
        if 2 * sums > sum(np.isfinite(x[i]) for x in numbers) and (sparse or sums > 1):
            found[i] = SUMMARY
    return found


def _rows(data: pa.Table) -> list[list[str]]:
    columns = (cells.texts(column).fill_null("").to_pylist() for column in data.columns)
    return [[cells.key(cell[:200]) for cell in row] for row in zip(*columns, strict=True)]


def is_note(cell: str, width: int) -> bool:
    return bool(CREDIT.match(cell) and " " in cell) or (width > 2 and cell.count(" ") > 4)


def _words(row: list[str]) -> list[str]:
    blank = {"", "all", *cells.PLACEHOLDERS}
    return list(dict.fromkeys(x.rstrip(": ") for x in row if x not in blank and not cells.is_number(x)))


def _label(row: list[str]) -> str:
    return next((word for word in _words(row) if re.fullmatch(LABEL, word)), "")


def _is_nameless(row: list[str]) -> bool:
    """As a sheet's bare row of formulas is, or the margin that pandas calls All."""
    return row[0] in ("", "all") and not _words(row)


def _subtotals(data: pa.Table) -> list[int]:
    named = np.zeros(data.num_rows, bool)
    for column in data.columns[:3]:
        if pa.types.is_string(column.type):
            found = pc.match_substring_regex(column, rf"(^|\s)({SUM})($|[\s:])", ignore_case=True)
            named |= np.array(found.fill_null(False), bool)
    return np.flatnonzero(named).tolist() if named.sum() <= min(200, len(named) / 3) else []


def _numbers(column: pa.ChunkedArray) -> np.ndarray:
    marks = {"."} if cells.is_typed_number(column) else numerals.marks_shown(column)
    return numerals.parse(column, max(marks, default="."), set)


def _sums_up(label: str, row: list[str], columns: list[tuple[float, np.ndarray]], usual: list[bool]) -> bool:
    """The row holds the statistic that it names, or has only that name where items have more."""
    if re.search(SUM, label) and _count_sums(columns):
        return True
    if _words(row) != [label]:
        return False
    named = [each for words, each in STATISTICS.items() if re.search(rf"\b(?:{words})\b", label)]
    named += [np.mean] if re.search(SUM, label) else []  # a total shows the mean of a rate
    matches = []
    for cell, (value, above) in zip(row, columns, strict=True):
        if np.isfinite(value) and (above := above[np.isfinite(above)]).size > 1:
            matches.append(any(_shows(cell, value, statistic(above)) for statistic in named))
    if any(filled and cell in ("", "-", "all") for cell, filled in zip(row, usual, strict=True)):
        return any(matches) or bool(re.fullmatch(rf"(grand |overall )?({SUM}|{MEAN})", label))
    if all(each in (np.min, np.max, np.median) for each in named) and len(matches) < 2:
        return False
    return bool(matches) and all(matches) and len(label) > 1


def _only_sums_up(row: list[str], columns: list[tuple[float, np.ndarray]]) -> bool:
    """Each number is its column's sum or mean. A mean can match by chance, so it takes two with decimals."""
    evidence = 0
    for cell, (value, above) in zip(row, columns, strict=True):
        if not np.isfinite(value):
            continue
        if _count_sums([(value, above)]):
            evidence += 2
        elif np.isfinite(above).sum() > 3 and _shows(cell, value, float(np.nanmean(above))):
            evidence += bool(value % 1)
        else:
            return False
    return evidence >= 2


def _shows(cell: str, value: float, figure: float) -> bool:
    """Whether the cell holds the figure, to as many decimals as it is written with."""
    digits = re.search(r"[.,](\d+)", cell)
    return bool(
        abs(figure - value) <= max(0.51 * 10.0 ** -len(digits[1] if digits else ""), 1e-6 * abs(value))
    )


def _count_sums(columns: list[tuple[float, np.ndarray]]) -> int:
    return sum(
        bool((part > 0).sum() > 1 and np.isclose(np.nansum(part), value, rtol=1e-3, atol=0))
        for value, part in columns
    )

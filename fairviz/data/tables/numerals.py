"""Numbers written either way: 1,234.5 or 1.234,5.

Most cells can be read in one way only. "1.234" and "1,234" cannot: they follow the other cells of their
column, then the user's choice, then the rest of the file. With nothing to follow, they are refused.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data.tables.cells import is_typed_number, texts

GROUPING = {".": ",", ",": "."}
PATTERN = {
    mark: rf"^[-+]?((\d+|[1-9]\d{{0,2}}([{group} ']\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$"
    for mark, group in GROUPING.items()
}
PLAINLY_POINT = r"^-?(0\.|\d{4,}\.|\d*\.(\d{1,2}|\d{4,})$|\d*\.\d*[eE])"


class Ambiguous(Exception):
    """The cell at this position could be a decimal or a thousand."""

    def __init__(self, position: int) -> None:
        self.position = position


def plain(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The column as floats if it is clean and leaves no doubt, as most are. This is the fast path."""
    pointed = pc.any(pc.match_substring_regex(column.slice(0, 200), PLAINLY_POINT)).as_py()
    if pointed or not pc.any(pc.match_substring(column, ".")).as_py():
        with suppress(pa.ArrowInvalid):
            column.slice(0, 200).cast(pa.float64())  # failing is slow on a long column
            return column.cast(pa.float64())
    return None


def is_numeral(column: pa.ChunkedArray) -> np.ndarray:
    fits = _fits(_bare(column))
    return fits["."] | fits[","]


def marks_shown(column: pa.ChunkedArray) -> set[str]:
    """The decimal marks that the column's cells prove."""
    return _shown(_fits(_bare(column)))


def parse(
    column: pa.ChunkedArray, chosen: str | None, file_marks: Callable[[], set[str]], small: bool = False
) -> np.ndarray:
    """Floats, with NaN for every cell that holds no number."""
    if is_typed_number(column) or pa.types.is_boolean(column.type):
        return column.cast(pa.float64(), safe=False).to_numpy()
    column = column if pa.types.is_string(column.type) else texts(column)
    if (clean := plain(column)) is not None:
        return clean.to_numpy()
    text = _bare(column)
    fits = _fits(text)
    shown = set(GROUPING) if small else _shown(fits)
    both = fits["."] & fits[","]
    doubtful = {mark: both & _flags(pc.match_substring(text, mark)) for mark in GROUPING}
    # 987 beside 1.234, and no other decimals, smells of thousands whatever the other columns do.
    hundreds = (both & _flags(pc.match_substring_regex(text, r"^\d{3}$"))).any()
    for mark, cells in doubtful.items():
        if cells.any():
            marks = shown or ({chosen} if chosen else file_marks())
            decimal = mark in marks
            if not shown and not chosen and (len(marks) != 1 or (decimal and hundreds)):
                raise Ambiguous(int(cells.argmax()))
            fits[GROUPING[mark] if decimal else mark] &= ~cells
    values = np.full(len(column), np.nan)
    for mark, cells in fits.items():
        digits = text.filter(cells)
        for old, new in ((GROUPING[mark], ""), (" ", ""), ("'", ""), (",", ".")):
            digits = pc.replace_substring(digits, old, new)
        values[cells] = digits.cast(pa.float64()).to_numpy()
    return values


def _bare(column: pa.ChunkedArray) -> pa.ChunkedArray:
    text = texts(column)
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    return pc.utf8_trim(text, "%$€£° ")


def _fits(text: pa.ChunkedArray) -> dict[str, np.ndarray]:
    return {mark: _flags(pc.match_substring_regex(text, pattern)) for mark, pattern in PATTERN.items()}


def _shown(fits: dict[str, np.ndarray]) -> set[str]:
    return {mark for mark, other in GROUPING.items() if (fits[mark] & ~fits[other]).any()}


def _flags(column: pa.ChunkedArray) -> np.ndarray:
    return np.array(column.fill_null(False), bool)

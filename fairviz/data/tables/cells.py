"""What a cell's text means, whatever its spacing and letter case."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# These stand for a missing value among numbers only. Among words, "NA" may be Namibia.
PLACEHOLDERS = frozenset(
    {"na", "n/a", "#n/a", "nan", "none", "null", "unknown", "missing", "?", "-", "--", ".", "<na>"}
)
NUMBER = re.compile(r"[$€£]?[-+−]?(\d[\d.,' ]*|[.,]\d+)(e[-+]?\d+)? ?[%$€£°]?", re.IGNORECASE)
SPACE = " \t\r\n\0\u00a0\u202f\u200b\u3000\ufeff"


def tidy(text: str) -> str:
    """Text as it is shown: one form for each letter, single spaces, and 12 for 12.0."""
    text = " ".join(unicodedata.normalize("NFKC", text).strip(SPACE).split())
    return re.sub(r"^(-?\d+)[.,]00?$", r"\1", text)


def key(text: str) -> str:
    """Equal for two spellings of one value, such as "Male", " male" and "MALE."."""
    folded = tidy(text).casefold()
    return re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", folded.removesuffix(".") or folded)


def is_number(text: str) -> bool:
    return NUMBER.fullmatch(tidy(text)) is not None


def is_list(column: pa.ChunkedArray) -> bool:
    return pa.types.is_nested(column.type) and not pa.types.is_struct(column.type)


def is_typed_number(column: pa.ChunkedArray) -> bool:
    return any(test(column.type) for test in (pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal))


def texts(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimmed text, null where empty."""
    if pa.types.is_floating(column.type):
        whole = pc.and_(pc.equal(column, pc.floor(column)), pc.less(pc.abs(column), 2.0**53))
        digits = pc.if_else(whole, column, 0).cast(pa.int64()).cast(pa.string())  # not 1.3e+10
        return pc.if_else(pc.is_nan(column), None, pc.if_else(whole, digits, column.cast(pa.string())))
    trimmed = pc.utf8_trim(column.cast(pa.large_string()), SPACE)
    if pc.all(pc.string_is_ascii(trimmed)).as_py() is False:
        trimmed = pc.replace_substring(pc.utf8_normalize(trimmed, "NFC"), "\u00a0", " ")
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def categories(column: pa.ChunkedArray, missing: Iterable[str] = ()) -> pd.Categorical:
    """The column's values, sorted, each under its commonest spelling."""
    encoded = texts(column).combine_chunks().dictionary_encode()
    codes = encoded.indices.fill_null(-1).to_numpy()
    spellings = encoded.dictionary.to_pylist()
    keys = [key(each) for each in spellings]
    absent = {key(each) for each in missing} | {""}
    values = set(keys) - absent
    if values - PLACEHOLDERS and all(NUMBER.fullmatch(each) for each in values - PLACEHOLDERS):
        values -= PLACEHOLDERS
    order = {value: i for i, value in enumerate(sorted(values, key=_natural))}
    names: dict[str, str] = {}
    for i in np.argsort(-np.bincount(codes[codes >= 0], minlength=len(keys)), kind="stable"):
        if keys[i] not in names:
            names[keys[i]] = tidy(spellings[i])
    recode = np.array([*(order.get(each, -1) for each in keys), -1])
    return pd.Categorical.from_codes(recode[codes], pd.Index([names[each] for each in order], dtype=str))


def positions(values: pd.Categorical, among: Iterable[str]) -> np.ndarray:
    """Where each row's value stands in `among`, whatever the spelling; -1 if missing or not there."""
    place = {key(value): i for i, value in enumerate(among)}
    return np.array([*(place.get(key(each), -1) for each in values.categories), -1])[values.codes]


def quoted(values: Iterable[object], most: int = 6) -> str:
    """A few values, for a message."""
    listed = list(values)
    shown = ", ".join(f'"{str(each)[:60]}"' for each in listed[:most])
    return shown if len(listed) <= most else f"{shown} and {len(listed) - most:,} more"


def _natural(value: str) -> tuple[bool, float, str]:
    number = re.match(r"-?\d+(\.\d+)?", value)
    return number is None, float(number[0]) if number else 0.0, value

"""The label and the user's predictions, as yes or no."""

import numpy as np
import pandas as pd

from fairviz.data import cells, limits
from fairviz.data.sieve import Sieve
from fairviz.data.table import Table
from fairviz.errors import InputError

YES = {"1", "true", "t", "yes", "y", "positive", "pos", "ja", "oui", "wahr", "vrai", "+1"}
NO = {"0", "false", "f", "no", "n", "negative", "neg", "nein", "non", "falsch", "faux", "-1"}


def classes(table: Table, label: str, missing: tuple[str, ...] = ()) -> pd.Categorical:
    """The label's values. A stray word among numbers is no class."""
    count = table.count_distinct(label)
    limits.check(count, limits.CLASSES, f'The label "{label}" has {{}} values', "Choose a column of classes.")
    values = table.categories(label, missing)
    if table.profile(label).kind == "number":
        return values.remove_categories([each for each in values.categories if not cells.is_number(each)])
    return values


def evident_positive(values: pd.Categorical) -> str | None:
    """The positive class, where the words leave no doubt: 1, true, yes, "toxic" against "not toxic"."""
    if len(values.categories) > 2:
        return None
    keys = [cells.key(each) for each in values.categories]
    for value, this, other in zip(values.categories, keys, keys[::-1], strict=True):
        negated = [
            prefix + gap + this for prefix in ("not", "non", "no", "un") for gap in ("", " ", "-", "_")
        ]
        if (this in YES and other in NO) or other in negated or (this[0] == ">" and other[0] in "<≤"):
            return value
    return None


def read_label(sieve: Sieve, label: str, positive: str, missing: tuple[str, ...]) -> np.ndarray:
    values = classes(sieve.table, label, missing)
    if values.isna().any():
        text = sieve.table.texts(label)
        sieve.drop(
            values.isna(),
            lambda i: f'the label "{label}" is {cells.quoted([text[i]]) if text[i] else "empty"}',
        )
    y = cells.positions(values, [positive]) == 0
    if len(others := values.categories.drop(positive, errors="ignore")) > 1:
        sieve.notes.append(
            f'In "{label}", "{positive}" is positive, and these are not: {cells.quoted(others, 10)}.'
        )
    return y


def check_classes(y: np.ndarray, label: str, positive: str, where: str) -> None:
    if not y.any():
        raise InputError(f'No row {where} has "{positive}" in "{label}", so there are no positives.')
    if y.all():
        raise InputError(f'Every row {where} has "{positive}" in "{label}". A label needs two classes.')


def read_predictions(
    sieve: Sieve, column: str, label: str, positive: str, missing: tuple[str, ...]
) -> tuple[np.ndarray, bool]:
    """Scores, and whether they are only 0 and 1."""
    table = sieve.table
    if table.count_distinct(column) <= limits.CLASSES:
        values = classes(table, column, missing)
        said = {cells.key(each) for each in values.categories}
        known = {cells.key(each) for each in classes(table, label, missing).categories}
        words = table.profile(column).kind != "number"
        if (
            said <= known
            or 2 * len(said & known) > max(len(said), 4)
            or (words and 2 * len(said & known) > len(said))
        ):
            sieve.drop(cells.positions(values, known) < 0, f'"{column}" holds none of the label\'s values')
            return (cells.positions(values, [positive]) == 0).astype(float), True
        if len(said & YES) <= 1 and len(said & NO) <= 1 and said <= YES | NO:
            meaning = NO if cells.key(positive) in NO else YES
            sieve.drop(values.isna(), f'"{column}" is empty')
            sieve.notes.append(
                f'In "{column}", {cells.quoted(said & meaning) or "no value"} predicts "{positive}".'
            )
            return (cells.positions(values, meaning) >= 0).astype(float), True
    if table.profile(column).kind != "number":
        seen = cells.categories(table.sample[column]).categories
        raise InputError(
            f'The predictions in "{column}" ({cells.quoted(seen)}) are neither scores nor values of '
            f'"{label}". Use its own words, 0 and 1, or numbers.'
        )
    sieve.notes.append(f'"{column}" is read as a score: the higher, the more likely "{positive}".')
    return sieve.numbers(column, missing), False

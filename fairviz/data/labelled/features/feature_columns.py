"""X from the table's own columns: mixed ones encoded and scaled on train, or vectors left as they are."""

import numpy as np
import pyarrow.compute as pc

from fairviz.data import limits
from fairviz.data.labelled.features.encoding import Feature
from fairviz.data.tables import cells, numerals
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.errors import InputError

FEW = 20  # a column with words among so few numbers ("1", "2", "3+") holds categories


def is_numeric(table: Table, column: str) -> bool:
    profile = table.profile(column)
    if profile.kind != "number" or profile.distinct > FEW or profile.numerals == 1:
        return profile.kind == "number"
    counts = table.sample_values(column).value_counts()
    return sum(n for value, n in counts.items() if not cells.is_number(value)) <= 0.01 * counts.sum()


def why_unusable(table: Table, column: str) -> str | None:
    """Why a column cannot be one of several features."""
    profile = table.profile(column)
    if profile.kind == "empty":
        return "is empty"
    if profile.kind == "list":
        return "holds lists, so it must be the only feature"
    if profile.kind == "text" and profile.distinct > FEW:
        text = cells.texts(table.sample[column]).drop_null()
        words = text.filter(~numerals.is_numeral(text))
        if profile.numerals > 0.3 or pc.all(pc.match_substring_regex(words, r"^-?[\d.,]+ ?\D+$")).as_py():
            return f'mixes numbers with text such as "{words[0].as_py()[:40]}"; leave only the numbers'
        if profile.distinct > profile.filled / 2:
            return "has different text in most rows; embed it as text instead"
    return None


def fit_feature(row_filter: RowFilter, column: str, train: np.ndarray, missing: tuple[str, ...]) -> Feature:
    """`train` holds positions in the table."""
    if is_numeric(row_filter.table, column):
        values = row_filter.numbers(column, missing, gaps=True)[train]
        values = values[np.isfinite(values)]
        if not values.size or values.min() == values.max():
            return Feature(column, mean=float(values[0]) if values.size else 0.0)
        size = np.abs(values).max()  # so that squares neither overflow nor vanish
        return Feature(
            column, None, float((values / size).mean() * size), float((values / size).std() * size)
        )
    counts = row_filter.table.categories(column, missing)[train].value_counts()
    common = counts[counts > 0].nlargest(limits.CATEGORIES).sort_index()
    if len(common) < (counts > 0).sum():
        row_filter.note(f'Only the {len(common)} commonest values of "{column}" became features.')
    return Feature(column, tuple(common.index))


def check_seen(row_filter: RowFilter, feature: Feature, missing: tuple[str, ...]) -> None:
    """A new value sets none of the indicators. A few are to be expected, but many mean another spelling."""
    if feature.categories is None:
        return
    values = row_filter.table.categories(feature.column, missing)[row_filter.used].dropna()
    new = values[cells.positions(values, feature.categories) < 0]
    if not len(new):
        return
    if len(feature.categories) >= limits.CATEGORIES:  # training itself kept only the commonest
        many = len(new) == len(values) >= limits.CATEGORIES
    else:
        few_kinds = len(feature.categories) <= FEW and len(new) >= 10
        many = len(new) > len(values) * (0.2 if few_kinds else 0.5)
    said = (
        f'In {len(new):,} of {len(values):,} rows, "{feature.column}" holds a value that the model did not '
        f"learn: {cells.quoted(new.remove_unused_categories().categories)}."
    )
    if many:
        raise InputError(
            f"{said} It knows {cells.quoted(feature.categories)}. Write the values as in training, or leave "
            "a cell empty where none fits."
        )
    row_filter.note(f"{said} Each counts as an empty cell.")


def feature_names(features: tuple[Feature, ...]) -> tuple[str, ...]:
    names: list[str] = []
    for each in features:
        names += (
            [each.column] if each.categories is None else [f"{each.column} = {v}" for v in each.categories]
        )
    return tuple(names)


def encode_columns(
    row_filter: RowFilter, features: tuple[Feature, ...], missing: tuple[str, ...], gaps: bool
) -> np.ndarray:
    """A row of X for each row of the table. With `gaps`, a missing number takes the training mean."""
    table, width = row_filter.table, len(feature_names(features))
    limits.check_matrix(table.n, width, table.name)
    X, at = np.zeros((width, table.n), np.float32), 0
    for each in features:
        if each.categories is None:
            values = (row_filter.numbers(each.column, missing, gaps) - each.mean) / each.scale
            if gaps and (holes := np.isnan(values) & row_filter.used).any():
                row_filter.note(f'"{each.column}" is missing in {holes.sum():,} rows, which take its mean.')
            with np.errstate(over="ignore"):
                X[at] = np.where(np.isnan(values), 0, values)
            at += 1
        else:
            found = cells.positions(table.categories(each.column, missing), each.categories)
            X[at + found[found >= 0], np.flatnonzero(found >= 0)] = 1
            at += len(each.categories)
    return X.T

"""Protected attributes: bins for numbers, a pool for rare values, and a limit on the number of groups."""

import re
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from fairviz.data import limits
from fairviz.data.labelled.choices import Attribute
from fairviz.data.labelled.features.encoding import Grouping
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.spans import Span, span_of, written
from fairviz.data.tables.table import Table
from fairviz.errors import InputError

FEW = 10  # numbers with no more values than this are codes, and are not binned
POOL = "Other"
BINS = {  # the first, those between and the last, by whether a cut belongs to the bin above it
    False: ("{} or under", "over {} to {}", "over {}"),
    True: ("under {}", "{} to under {}", "{} or more"),
}


def is_binned(table: Table, attribute: Attribute) -> bool:
    if attribute.cuts is not None or attribute.keep:
        return bool(attribute.cuts)
    column, profile = attribute.column, table.profile(attribute.column)
    if profile.kind == "text" and profile.distinct > FEW:
        values = table.sample_values(column).categories
        return sum(cells.is_number(each) or _is_one_number(each) for each in values) > FEW
    if profile.kind != "number":
        return False
    return profile.distinct > FEW or (not profile.whole and _is_membership(table.numbers(column)))


def check_attributes(table: Table, attributes: tuple[Attribute, ...]) -> None:
    """Refuse at once what could never be groups."""
    if not attributes:
        raise InputError(
            f"Choose a protected attribute from {cells.quoted(table.columns, 20)} (--attributes)."
        )
    limits.check(len(attributes), limits.ATTRIBUTES, "There are {} attributes", "Choose fewer.")
    for each in attributes:
        count = table.count_distinct(each.column)
        if each.cuts and not _holds_numbers(table, each.column):
            raise InputError(f'"{each.column}" does not hold numbers, so it cannot be cut into bins.')
        if not each.cuts and count > max(FEW, table.n / 2) and column_hints.is_identifier(table, each.column):
            raise InputError(
                f'"{each.column}" has {count:,} values and looks like an ID, so it cannot be a protected '
                "attribute. Choose a column whose values many rows share."
            )
        if (
            not (is_binned(table, each) or each.keep or each.pool_below)
            and count > 10 * limits.ATTRIBUTE_VALUES
        ):
            _check_values(each.column, count)


def fit_grouping(
    row_filter: RowFilter, attribute: Attribute, train: np.ndarray, missing: tuple[str, ...]
) -> Grouping:
    """`train` holds positions in the table."""
    column, grouping = attribute.column, Grouping(attribute.column, ())
    if is_binned(row_filter.table, attribute):
        grouping = _fit_bins(row_filter, attribute, train, missing)
    counts = _values(row_filter, grouping, missing)[row_filter.used].value_counts()
    counts = counts[counts > 0]
    if counts.empty:
        raise InputError(f'The attribute "{column}" is empty in every row.')
    counts = counts.drop(list(grouping.values), errors="ignore")
    known = {cells.key(value) for value in counts.index}
    if absent := [value for value in attribute.keep if cells.key(value) not in known]:
        raise InputError(
            f'"{column}" has no value {cells.quoted(absent)}. It has {cells.quoted(counts.index)}.'
        )
    keep = {cells.key(value) for value in attribute.keep} or known
    values = tuple(
        value for value, n in counts.items() if n >= attribute.pool_below and cells.key(value) in keep
    )
    _check_values(column, len(grouping.values) + len(values))
    if grouping.cuts and values:
        row_filter.note(
            f'In "{column}", each of these fits no one bin, and is a group: {cells.quoted(values)}.'
        )
    if pooled := counts.index.difference(list(values)).tolist():
        row_filter.note(f'In "{column}", these are pooled as "{POOL}": {cells.quoted(pooled)}.')
    if odd := [value for value in values if cells.key(value) in cells.PLACEHOLDERS]:
        row_filter.note(
            f'In "{column}", {cells.quoted(odd)} is a group. If it means unknown, list it as missing.'
        )
    other = POOL if attribute.keep or attribute.pool_below else None
    return replace(grouping, values=grouping.values + values, other=other, pooled=tuple(pooled))


def check_seen(row_filter: RowFilter, grouping: Grouping, missing: tuple[str, ...]) -> None:
    """Refuse values that training never saw. A model would give them the threshold of some other group."""
    if grouping.other and grouping.pooled is None:
        return
    known = (*grouping.values, *filter(None, [grouping.other]))
    seen = set(map(cells.key, known + (grouping.pooled or ())))
    values = _values(row_filter, grouping, missing)[row_filter.used].remove_unused_categories().categories
    if new := [value for value in values if cells.key(value) not in seen]:
        raise InputError(
            f'In {row_filter.table.name}, "{grouping.column}" holds {cells.quoted(new)}, which the model never saw. '
            f"It has a threshold for each group, and knows {cells.quoted(known, 10)}. Write the values as in "
            "training, or leave a cell empty where none fits."
        )


def apply_grouping(row_filter: RowFilter, grouping: Grouping, missing: tuple[str, ...]) -> pd.Categorical:
    """The group of each row of the table. A new value joins the pool, or else stands as itself."""
    values = _values(row_filter, grouping, missing)
    spelling = {cells.key(value): value for value in grouping.values}
    other = grouping.other and spelling.get(cells.key(grouping.other), grouping.other)
    renamed = [spelling.get(cells.key(value), other or value) for value in values.categories]
    names = pd.Index(list(dict.fromkeys([*grouping.values, *renamed])), dtype=str)
    return pd.Categorical.from_codes(np.append(names.get_indexer(renamed), -1)[values.codes], names)


def attribute_frame(columns: dict[str, pd.Categorical], kept: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({name: values[kept].remove_unused_categories() for name, values in columns.items()})


def check_groups(Z: pd.DataFrame) -> None:
    """Count every combination of values that has rows, and stop as soon as they are too many."""
    codes = (
        pd.DataFrame({i: Z[name].cat.codes for i, name in enumerate(Z)}).drop_duplicates().to_numpy(np.int64)
    )
    count = 0
    for size in range(Z.shape[1], 0, -1):
        for subset in combinations(range(Z.shape[1]), size):
            known = codes[:, subset][(codes[:, subset] >= 0).all(axis=1)]
            count += len(pd.unique(known @ 128 ** np.arange(size)))
            what = f"The attributes {cells.quoted(Z.columns, 8)} form at least {{}} groups"
            limits.check(count, limits.GROUPS, what, "Choose fewer, or pool their rare values.")


def _check_values(column: str, count: int) -> None:
    what = f'The attribute "{column}" has {{}} values'
    limits.check(
        count, limits.ATTRIBUTE_VALUES, what, "Pool its rare values (--pool), or choose another column."
    )


def _holds_numbers(table: Table, column: str) -> bool:
    profile = table.profile(column)
    return profile.numerals > 0 or any(map(_span, table.sample_values(column).categories))


def _is_membership(numbers: np.ndarray) -> bool:
    """Shares from 0 to 1 that are often 0, such as how many raters saw a group mentioned."""
    numbers = numbers[np.isfinite(numbers)]
    if not numbers.size or numbers.min() < 0 or not 0.5 <= numbers.max() <= 1:
        return False
    return bool(np.mean(numbers == 0) >= 0.25) and len(pd.unique(numbers)) > 2


def _span(word: str) -> Span | None:
    """None also for "<1.000", where the mark could be a decimal or a thousand."""
    return None if re.search(r"(?<!\d)[1-9]\d{0,2}[.,]\d{3}(?!\d)", word) else span_of(word)


def _is_one_number(word: str) -> bool:
    """As "34 years" is, and "18-24" is not."""
    return bool((span := _span(word)) and span.bounds[0] == span.bounds[1])


def _numbers_and_words(
    row_filter: RowFilter, column: str, missing: tuple[str, ...]
) -> tuple[np.ndarray, np.ndarray, pd.Categorical]:
    """Each row's number or NaN; the rows that hold something else; and what they hold."""
    numbers = row_filter.table.numbers(column)
    rows = np.flatnonzero(~np.isfinite(numbers))
    words = cells.categories(row_filter.table.single(column).take(rows), (*missing, *cells.PLACEHOLDERS))
    return np.where(row_filter.marked(column, missing) | np.isinf(numbers), np.nan, numbers), rows, words


def _fit_bins(
    row_filter: RowFilter, attribute: Attribute, train: np.ndarray, missing: tuple[str, ...]
) -> Grouping:
    column, cuts, above = attribute.column, sorted(set(attribute.cuts or ())), attribute.cut_above
    if not cuts:
        numbers, rows, words = _numbers_and_words(row_filter, column, missing)
        spans = [*map(_span, words.categories), None]
        numbers[rows] = np.array([np.mean(each.ends) if each else np.nan for each in spans])[words.codes]
        if _is_membership(numbers):
            cuts, above = [0.5], True
        elif cuts := sorted(set(_thirds(numbers[train]))):
            above = above or cuts == [np.nanmax(numbers[train])]  # or else one bin would hold everyone
    if not cuts or not np.isfinite(cuts).all():
        raise InputError(f'"{column}" needs finite numbers to be cut at.')
    _check_values(column, len(cuts) + 1)
    ends = list(map(written, cuts))
    first, between, last = BINS[above]
    bins = (first.format(ends[0]), *(between.format(*pair) for pair in pairwise(ends)), last.format(ends[-1]))
    row_filter.note(f'"{column}" was cut into {cells.quoted(bins)}.')
    return Grouping(column, bins, tuple(map(float, cuts)), cut_above=above)


def _values(row_filter: RowFilter, grouping: Grouping, missing: tuple[str, ...]) -> pd.Categorical:
    """Each row's bin, or else its value. Words such as "70+" are in a bin if they lie wholly within it."""
    if not grouping.cuts:
        return row_filter.table.categories(grouping.column, missing)
    numbers, rows, words = _numbers_and_words(row_filter, grouping.column, missing)

    def bin_of(number: np.ndarray) -> np.ndarray:
        return np.searchsorted(grouping.cuts, number, "right" if grouping.cut_above else "left")

    def name(word: str) -> str:
        bins = set(bin_of(np.array(span.bounds))) if (span := _span(word)) else set()
        return grouping.values[bins.pop()] if len(bins) == 1 else word

    renamed = [name(word) for word in words.categories]
    names = pd.Index(list(dict.fromkeys([*grouping.values, *renamed])), dtype=str)
    codes = np.where(np.isnan(numbers), -1, bin_of(numbers))
    codes[rows] = np.append(names.get_indexer(renamed), -1)[words.codes]
    return pd.Categorical.from_codes(codes, names)


def _thirds(values: np.ndarray) -> list[float]:
    values = values[np.isfinite(values)]
    cuts = np.quantile(values, [1 / 3, 2 / 3], method="lower") if values.size else values
    digits = 2 - int(np.floor(np.log10(np.ptp(values) or 1))) if values.size else 0
    return [round(float(cut), max(digits + 1, 0)) for cut in cuts]

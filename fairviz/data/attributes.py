"""Protected attributes: bins for numbers, a pool for rare values, and a limit on the number of groups."""

from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from fairviz.data import cells, limits, roles
from fairviz.data.labelled_choices import Attribute
from fairviz.data.recipe import Grouping
from fairviz.data.sieve import Sieve
from fairviz.data.table import Table
from fairviz.errors import InputError

FEW = 10  # numbers with no more values than this are codes, and are not binned
POOL = "Other"


def is_binned(table: Table, attribute: Attribute) -> bool:
    if attribute.cuts is not None or attribute.keep:
        return bool(attribute.cuts)
    profile = table.profile(attribute.column)
    return profile.numerals > 0.5 and profile.distinct > FEW


def check_attributes(table: Table, attributes: tuple[Attribute, ...]) -> None:
    """Refuse at once what could never be groups."""
    if not attributes:
        raise InputError(
            f"Choose a protected attribute from {cells.quoted(table.columns, 20)} (--attributes)."
        )
    limits.check(len(attributes), limits.ATTRIBUTES, "There are {} attributes", "Choose fewer.")
    for each in attributes:
        count = table.count_distinct(each.column)
        if each.cuts and table.profile(each.column).numerals <= 0.5:
            raise InputError(f'"{each.column}" does not hold numbers, so it cannot be cut into bins.')
        if not each.cuts and count > max(FEW, table.n / 2) and roles.is_identifier(table, each.column):
            raise InputError(
                f'"{each.column}" has {count:,} values and looks like an ID, so it cannot be a protected '
                "attribute. Choose a column whose values many rows share."
            )
        if (
            not (is_binned(table, each) or each.keep or each.pool_below)
            and count > 10 * limits.ATTRIBUTE_VALUES
        ):
            _check_values(each.column, count)


def fit_grouping(sieve: Sieve, attribute: Attribute, train: np.ndarray, missing: tuple[str, ...]) -> Grouping:
    """`train` holds positions in the table."""
    column = attribute.column
    if is_binned(sieve.table, attribute):
        cuts = sorted(set(attribute.cuts or _thirds(sieve.numbers(column, missing, gaps=True)[train])))
        if not cuts or not np.isfinite(cuts).all():
            raise InputError(f'"{column}" needs finite numbers to be cut at.')
        ends = [np.format_float_positional(cut, trim="-") for cut in cuts]
        between = [f"over {low} to {high}" for low, high in pairwise(ends)]
        _check_values(column, len(cuts) + 1)
        bins = (f"{ends[0]} or under", *between, f"over {ends[-1]}")
        sieve.notes.append(f'"{column}" was cut into {cells.quoted(bins)}.')
        return Grouping(column, bins, tuple(map(float, cuts)))
    counts = sieve.table.categories(column, missing)[sieve.used].value_counts()
    counts = counts[counts > 0]
    if counts.empty:
        raise InputError(f'The attribute "{column}" is empty in every row.')
    known = {cells.key(value) for value in counts.index}
    if absent := [value for value in attribute.keep if cells.key(value) not in known]:
        raise InputError(
            f'"{column}" has no value {cells.quoted(absent)}. It has {cells.quoted(counts.index)}.'
        )
    keep = {cells.key(value) for value in attribute.keep} or known
    values = tuple(
        value for value, n in counts.items() if n >= attribute.pool_below and cells.key(value) in keep
    )
    _check_values(column, len(values))
    if pooled := counts.index.difference(list(values)).tolist():
        sieve.notes.append(f'In "{column}", these are pooled as "{POOL}": {cells.quoted(pooled)}.')
    if odd := [value for value in values if cells.key(value) in cells.PLACEHOLDERS]:
        sieve.notes.append(
            f'In "{column}", {cells.quoted(odd)} is a group. If it means unknown, list it as missing.'
        )
    return Grouping(column, values, other=POOL if attribute.keep or attribute.pool_below else None)


def apply_grouping(sieve: Sieve, grouping: Grouping, missing: tuple[str, ...]) -> pd.Categorical:
    """The group of each row of the table. A new value joins the pool, or else stands as itself."""
    if grouping.cuts:
        numbers = sieve.numbers(grouping.column, missing, gaps=True)
        bins = np.where(np.isnan(numbers), -1, np.searchsorted(grouping.cuts, numbers))
        return pd.Categorical.from_codes(bins, pd.Index(grouping.values))
    values = sieve.table.categories(grouping.column, missing)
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


def _thirds(values: np.ndarray) -> list[float]:
    values = values[np.isfinite(values)]
    cuts = np.quantile(values, [1 / 3, 2 / 3], method="lower") if values.size else values
    digits = 2 - int(np.floor(np.log10(np.ptp(values) or 1))) if values.size else 0
    return [round(float(cut), max(digits + 1, 0)) for cut in cuts]

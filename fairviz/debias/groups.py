"""Groups of rows, named by their protected attributes (Subramanian et al., EMNLP 2021).

INDEP has each value of each attribute, INTER each combination of all attributes, and GERRY each
combination of any non-empty subset. A row with a missing attribute is in no group that names it.
No method trains on those who lack an attribute as a group, but an audit tests them as one.

Rows that agree on every attribute form a cell, and each group is a union of cells. So a sum over
groups costs one pass over the rows, however many groups overlap.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from scipy import sparse

from fairviz.errors import InputError, check_option
from fairviz.limits import GROUPS as MAX_GROUPS

Family = Literal["indep", "inter", "gerry"]
FAMILIES: tuple[Family, ...] = get_args(Family)

Value = str | int | float | bool
Key = tuple[tuple[str, Value | None], ...]
"""A group's (attribute, value) pairs. The value is None for those who lack the attribute."""
NOT_GIVEN = "(not given)"


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups that have rows, those naming fewest attributes first."""

    attributes: tuple[str, ...]
    keys: tuple[Key, ...]
    cell: np.ndarray  # each row's cell
    cells: sparse.csr_array  # groups x cells: 1 where the group holds the cell
    lacking: np.ndarray  # attributes x cells: True where the cell's rows have no value
    people: np.ndarray | None = None  # a number for each row's person; None if each row is one

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def names(self) -> list[str]:
        """For display only: two groups may read the same, so identify them by key."""
        return [group_name(key) for key in self.keys]

    @property
    def depths(self) -> np.ndarray:
        """How many attributes each group names."""
        return np.array([len(key) for key in self.keys])

    @cached_property
    def is_known(self) -> np.ndarray:
        """False for the groups of those who lack an attribute."""
        return np.array([key[0][1] is not None for key in self.keys], bool)

    @cached_property
    def known(self) -> "Groups":
        """The groups that averages run over."""
        return self if self.is_known.all() else self.select(np.flatnonzero(self.is_known))

    @cached_property
    def with_unknown(self) -> "Groups":
        """These groups and then, for each attribute that some rows lack, those rows."""
        if not (self.lacking.any() and self.is_known.all()):
            return self
        which = np.flatnonzero(self.lacking.any(axis=1))
        keys = self.keys + tuple(((self.attributes[a], None),) for a in which)
        more = sparse.csr_array(self.lacking[which].astype(np.int32))
        return replace(self, keys=keys, cells=sparse.vstack([self.cells, more], "csr"))

    @property
    def people_repeat(self) -> bool:
        return self.people is not None and np.bincount(self.people).max(initial=0) > 1

    def per_person(self, values: np.ndarray, slot: np.ndarray | int = 0, slots: int = 1) -> sparse.csr_array:
        """The rows' values summed by [person, cell], or with several slots for each cell."""
        person = np.arange(len(self.cell)) if self.people is None else pd.factorize(self.people)[0]
        shape = person.max(initial=0) + 1, slots * self.cells.shape[1]
        return sparse.csr_array((values, (person, self.cell * slots + slot)), shape)

    def members(self, group: int) -> np.ndarray:
        """The row numbers of one group."""
        return np.flatnonzero(self.cells[[group]].toarray()[0][self.cell])

    def per_cell(self, mask: np.ndarray | slice = slice(None)) -> np.ndarray:
        """How many of the masked rows each cell holds."""
        return np.bincount(self.cell[mask], minlength=self.cells.shape[1])

    def count(self, mask: np.ndarray | slice = slice(None)) -> np.ndarray:
        """How many of the masked rows each group holds."""
        return self.cells @ self.per_cell(mask)

    def take(self, rows: np.ndarray) -> "Groups":
        """The same groups over some of the rows. Some may then be empty."""
        return replace(self, cell=self.cell[rows], people=None if self.people is None else self.people[rows])

    def select(self, which: np.ndarray) -> "Groups":
        """The groups with these numbers, over the same rows."""
        return replace(self, keys=tuple(self.keys[g] for g in which), cells=self.cells[which])

    def with_any(self, positives: np.ndarray) -> "Groups":
        """The groups that hold at least one of the masked rows."""
        if not (which := np.flatnonzero(self.count(positives))).size:
            raise InputError("No group has any positives: every positive row lacks its attributes.")
        return self.select(which)

    def find(self, keys: Iterable[Key]) -> np.ndarray:
        """The number of each key's group here, or -1."""
        number = {key: g for g, key in enumerate(self.keys)}
        return np.array([number.get(key, -1) for key in keys], dtype=int)


def per_group(result: Any, which: np.ndarray) -> dict[str, Any]:
    """The arrays of a result that has a value in them for each group, cut to these groups."""
    return {name: value[which] for name, value in vars(result).items() if isinstance(value, np.ndarray)}


def group_name(key: Key) -> str:
    """Such as "sex = Female, race = Black"."""
    return ", ".join(f"{attribute} = {NOT_GIVEN if value is None else value}" for attribute, value in key)


def find_groups(Z: pd.DataFrame, family: Family = "gerry", people: np.ndarray | None = None) -> Groups:
    """The family's groups in `Z`. More than MAX_GROUPS are refused."""
    attributes = tuple(map(str, Z.columns))
    subsets = _subsets(len(attributes), family)
    codes, values = zip(*(value_codes(column) for _, column in Z.items()), strict=True)
    cell, first = _combine(np.array(codes))
    cell_codes = np.array(codes)[:, first]

    keys: list[Key] = []
    group_numbers, cell_numbers = [], []
    for subset in subsets:
        known = np.flatnonzero((cell_codes[subset] >= 0).all(axis=0))
        group, examples = _combine(cell_codes[subset][:, known])
        if len(keys) + len(examples) > MAX_GROUPS:
            widest = int(np.argmax([len(each) for each in values]))
            raise InputError(
                f"These attributes form more than {MAX_GROUPS:,} groups, which is the limit. "
                f"{attributes[widest]!r} has {len(values[widest]):,} values: bin or pool them, "
                "or choose fewer attributes."
            )
        group_numbers.append(group + len(keys))
        cell_numbers.append(known)
        keys += [tuple((attributes[a], values[a][cell_codes[a, c]]) for a in subset) for c in known[examples]]
    if not keys:
        raise InputError(f"No row belongs to a group: each lacks a value for {' or '.join(attributes)}.")
    pairs = np.concatenate(group_numbers), np.concatenate(cell_numbers)
    cells = sparse.csr_array((np.ones(len(pairs[0]), np.int32), pairs), (len(keys), len(first)))
    return Groups(attributes, tuple(keys), cell.astype(np.int32), cells, cell_codes < 0, people)


def value_codes(column: pd.Series) -> tuple[np.ndarray, list[Value]]:
    """Each row's place among the column's sorted values (-1 if missing), and those values."""
    codes, values = pd.factorize(column, sort=True)
    return codes, [_plain(value) for value in values.tolist()]


def _plain(value: Any) -> Value:
    """A value that JSON can hold."""
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, Value) else str(value)


def _subsets(attributes: int, family: Family) -> list[list[int]]:
    check_option("groups", family, FAMILIES)
    if attributes == 0:
        raise InputError("Choose at least one protected attribute.")
    if family == "gerry" and 2**attributes - 1 > MAX_GROUPS:
        raise InputError(
            f"{attributes} attributes form more than {MAX_GROUPS:,} groups, which is the limit. Choose fewer."
        )
    sizes = {"indep": [1], "inter": [attributes], "gerry": range(1, attributes + 1)}[family]
    return [list(subset) for size in sizes for subset in combinations(range(attributes), size)]


def _combine(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct columns of `codes` in sorted order, and give one example of each."""
    number = np.zeros(codes.shape[1], np.int64)
    for row in codes:  # renumbering after each attribute keeps the products from overflowing
        number, _ = pd.factorize(number * (row.max(initial=0) + 2) + row + 1, sort=True)
    examples = np.zeros(number.max(initial=-1) + 1, int)
    examples[number] = np.arange(len(number))
    return number, examples

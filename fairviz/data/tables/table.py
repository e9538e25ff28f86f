"""A parsed table. Its cells stay as written until a role says what they mean."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from itertools import groupby

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data import limits
from fairviz.data.arguments import answer
from fairviz.data.tables import cells, footers, numerals
from fairviz.errors import InputError, Question

SAMPLE = 1_000
WIDE = 64  # past this many columns, decimals are taken for vectors
INDEX = "__index_level_0__"  # the column that pandas makes of an index without a name
TWIN = r" \(column \d+\)$"  # what tells apart columns of one name
# How a list of numbers starts when written out: [0.1, or [np.float32(0.1), or tensor([[0.1, or {0.1,
LIST = r"^([A-Za-z_][\w.]*\(\s*\[+|\[+|\{)\s*([A-Za-z_][\w.]*\()?[-+.\d][-+.\deE]*\)?[,\s]"


@dataclass(frozen=True)
class Profile:
    """What a sample of a column looks like."""

    kind: str  # "empty", "number", "list" or "text"
    distinct: int = 0
    filled: int = 0
    whole: bool = False  # digits only
    numerals: float = 1.0  # the share of cells that hold a number
    words: float = 0.0  # in an average cell

    @property
    def unique(self) -> bool:
        return self.distinct == self.filled


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    name: str
    data: pa.Table
    row_numbers: np.ndarray
    faults: dict[int, str] = field(default_factory=dict)  # position -> why that row cannot be used
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    has_header: bool = True
    key: str = ""  # the column that the format itself marks as naming the rows
    indexed: bool = False  # whether pandas saved an index, be it only a count of the rows
    unread: tuple[str, ...] = ()  # columns of images, shapes and the like, which are not in `data`
    usual_mark: str | None = "."  # the decimal mark that the format implies
    decimal: str | None = None  # the one that the user chose
    match_by: str | None = None  # how the user said that vectors are matched to the rows
    _profiles: dict[str, Profile] = field(default_factory=dict)
    _sampled: dict[str, pd.Categorical] = field(default_factory=dict)
    _counts: dict[str, int] = field(default_factory=dict)
    _categories: dict[tuple[str, tuple[str, ...]], pd.Categorical] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.n or not self.columns:
            raise InputError(f"{self.name} has no rows of data.")
        check_shape(self.name, self.n, len(self.columns))

    @property
    def n(self) -> int:
        return self.data.num_rows

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.data.column_names)

    @cached_property
    def items(self) -> np.ndarray:
        """The rows that are neither totals nor notes."""
        items = np.ones(self.n, bool)
        items[[i for i, reason in self.faults.items() if reason in (footers.SUMMARY, footers.NOTE)]] = False
        return items

    def where(self, position: int) -> str:
        return f"{self.name}, row {self.row_numbers[position]}"

    def lookup(self, name: str) -> str | None:
        """The column that `name` means, whatever its letter case and spacing."""
        if self.data.schema.get_field_index(name) >= 0:
            return name
        return self._by_letters.get(_letters(name))

    def find(self, name: str) -> str:
        if (found := self.lookup(name)) is None:
            self.refuse_twins(name)
            near = get_close_matches(name, self.columns, 1)
            hint = f'Did you mean "{near[0]}"? ' if near else ""
            raise InputError(
                f'{self.name} has no column "{name}". {hint}Its columns are {cells.quoted(self.columns, 20)}.'
            )
        return found

    def refuse_twins(self, *names: str) -> None:
        """Only the user can choose between columns that share a name and differ."""
        for name in (re.sub(TWIN, "", each) for each in names):
            start = f"{cells.key(name)} (column "
            if len(twins := [each for each in self.columns if cells.key(each).startswith(start)]) > 1:
                raise InputError(
                    f'{self.name} has more than one column called "{name}", and they differ. '
                    f"Rename one, or name one of {cells.quoted(twins)}."
                )

    def find_all(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """Columns by name, where FIRST..LAST stands for a run of them."""
        found: list[str] = []
        for name in names:
            if ".." in name and name not in self.columns:
                first, last = sorted(self.columns.index(self.find(end)) for end in name.split("..", 1))
                found += self.columns[first : last + 1]
            else:
                found.append(self.find(name))
        return tuple(dict.fromkeys(found))

    def runs(self, columns: tuple[str, ...]) -> tuple[str, ...]:
        """The reverse of `find_all`: a long run of neighbours is written as FIRST..LAST."""
        place = {name: i for i, name in enumerate(self.columns)}
        names = []
        for _, pairs in groupby(enumerate(columns), lambda pair: place[pair[1]] - pair[0]):
            run = [name for _, name in pairs]
            short = f"{run[0]}..{run[-1]}"
            names += [short] if len(run) > 8 and short.count(".") == 2 and short not in place else run
        return tuple(names)

    def single(self, name: str) -> pa.ChunkedArray:
        column = self.data[self.find(name)]
        if cells.is_list(column):
            raise InputError(f'Column "{name}" of {self.name} holds lists, so it can only serve as vectors.')
        return column

    def texts(self, name: str) -> np.ndarray:
        """Trimmed text with its leading zeros, and "" where empty."""
        return cells.texts(self.single(name)).fill_null("").to_numpy()

    def categories(self, name: str, missing: tuple[str, ...] = ()) -> pd.Categorical:
        if (name, missing) not in self._categories:
            self._categories[name, missing] = cells.categories(self.single(name), missing)
        return self._categories[name, missing]

    def count_distinct(self, name: str) -> int:
        if name not in self._counts:
            self._counts[name] = pc.count_distinct(cells.texts(self.single(name))).as_py()
        return self._counts[name]

    def numbers(self, name: str, small: bool = False) -> np.ndarray:
        """Floats, with NaN where a cell holds no number. `small` numbers, like degrees, have no thousands."""
        try:
            return numerals.parse(self.single(name), self.decimal, lambda: self._marks, small)
        except numerals.Ambiguous as doubt:
            raise Question(
                f'{self.where(doubt.position)}, column "{name}": '
                f'"{self.texts(name)[doubt.position]}" could be a decimal or a number of thousands.',
                answer("The decimal mark is a point, as in 1,234.5", decimal="point"),
                answer("The decimal mark is a comma, as in 1.234,5", decimal="comma"),
            ) from None

    def profile(self, name: str) -> Profile:
        if name not in self._profiles:
            self._profiles[name] = _profile(self.sample[name])
        return self._profiles[name]

    def of_kind(self, *kinds: str, among: Iterable[str] | None = None) -> list[str]:
        """The columns whose `Profile` is of one of these kinds."""
        names = self.columns if among is None else among
        return [name for name in names if self.profile(name).kind in kinds]

    def sample_values(self, name: str) -> pd.Categorical:
        if name not in self._sampled:
            self._sampled[name] = cells.categories(self.sample[name])
        return self._sampled[name]

    def sample_numbers(self, *names: str) -> np.ndarray:
        """A column for each name, of numbers too small to have thousands."""
        sample = Table(self.name, self.sample.select(names), self.row_numbers)
        return np.column_stack([sample.numbers(name, small=True) for name in names])

    @cached_property
    def sample(self) -> pa.Table:
        """Rows from all through the table, since files are often sorted."""
        if self.n <= SAMPLE:
            return self.data
        rows = np.sort(np.random.default_rng(0).choice(self.n, SAMPLE, replace=False))
        return self.data.take(rows)

    @cached_property
    def _marks(self) -> set[str]:
        written = [name for name in self.columns if not cells.is_typed_number(self.data[name])]
        numeric = [self.sample[name] for name in self.of_kind("number", among=written)]
        return set().union(*map(numerals.marks_shown, numeric)) or set(self.usual_mark or "")

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        counts = Counter(map(_letters, self.columns))
        return {_letters(name): name for name in self.columns if counts[_letters(name)] == 1}


def check_shape(name: str, rows: int, columns: int) -> None:
    limits.check(rows, limits.ROWS, f"{name} has at least {{}} rows", "Keep a sample.")
    limits.check(columns, limits.COLUMNS, f"{name} has {{}} columns", "Keep fewer.")
    limits.check(rows * columns, limits.CELLS, f"{name} has at least {{}} cells", "Keep fewer.")


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", cells.key(name))


def _profile(column: pa.ChunkedArray) -> Profile:
    if cells.is_list(column):
        return Profile("list")
    if pa.types.is_floating(column.type):
        values = column.to_numpy()
        values = values[np.isfinite(values)]
        whole = bool((values == values.round()).all())
        return Profile("number" if len(values) else "empty", len(np.unique(values)), len(values), whole)
    text = cells.texts(column).drop_null()
    if not len(text):
        return Profile("empty")
    if pc.mean(pc.match_substring_regex(text, LIST)).as_py() > 0.5:
        return Profile("list")
    lower = pc.utf8_lower(text)
    real = lower.filter(pc.invert(pc.is_in(lower, pa.array(cells.PLACEHOLDERS))))
    numeral = numerals.is_numeral(real)
    if len(real) and numeral.sum() >= min(0.9 * len(real), max(len(real) - 1, 2)):
        real = real.filter(numeral)
        whole = pc.all(pc.match_substring_regex(real, r"^-?\d+([.,]00?)?$")).as_py()
        return Profile("number", len(pc.unique(real)), len(real), whole, float(numeral.mean()))
    words = pc.mean(pc.count_substring(text, " ")).as_py() + 1
    return Profile(
        "text", len(pc.unique(lower)), len(text), numerals=float(numeral.sum() / len(text)), words=words
    )

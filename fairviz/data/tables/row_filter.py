"""Which rows are used, and why each of the others is left out."""

from collections.abc import Callable
from copy import copy

import numpy as np
import pandas as pd
import pyarrow as pa

from fairviz.data.datasets import Summary
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.column_hints import sounds_like
from fairviz.data.tables.table import WIDE, Table
from fairviz.errors import InputError


class RowFilter:
    """Collects the reasons and notes of one loading. A row keeps the first reason it is given."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.reasons = dict(table.faults)
        self.notes = list(table.notes)
        self.used = np.ones(table.n, bool)
        self.used[list(self.reasons)] = False

    def branch(self) -> "RowFilter":
        """A filter for a job that needs more of each row. It shares the notes."""
        other = copy(self)
        other.reasons, other.used = dict(self.reasons), self.used.copy()
        return other

    def drop(self, rows: np.ndarray, reason: str | Callable[[int], str]) -> None:
        for position in np.flatnonzero(rows & self.used).tolist():
            self.reasons[position] = reason if isinstance(reason, str) else reason(position)
        self.used &= ~rows

    def numbers(self, column: str, missing: tuple[str, ...] = (), gaps: bool = False) -> np.ndarray:
        """The column's numbers. Rows without one are left out; with `gaps`, missing ones stay, as NaN."""
        values = self.table.numbers(column)
        if missing:
            values = np.where(self.marked(column, missing), np.nan, values)
        bad = ~np.isfinite(values)
        if gaps and bad.any():
            absent = {"", *cells.PLACEHOLDERS, *map(cells.key, missing)}
            bad[bad] = [cells.key(each) not in absent for each in self.table.texts(column)[bad]]
        self.drop_unread(column, bad)
        return values

    def marked(self, column: str, missing: tuple[str, ...]) -> np.ndarray:
        """The rows whose number, such as -999, is listed as missing."""
        marks = pd.to_numeric(pd.Series(missing, dtype=object), errors="coerce").dropna().to_numpy(float)
        return np.isin(self.table.numbers(column), marks) if marks.size else np.zeros(self.table.n, bool)

    def drop_unread(self, column: str, rows: np.ndarray) -> None:
        if rows.any():
            text = self.table.texts(column)
            self.drop(rows, lambda i: _not_a_number(column, text[i]))

    def drop_unclear(self, role: str, column: str, rows: np.ndarray) -> None:
        """Leave out these rows, quoting what each holds in place of a label or a prediction."""
        if rows.any():
            text = self.table.texts(column)
            self.drop(
                rows, lambda i: f'{role} "{column}" is {cells.quoted([text[i]]) if text[i] else "empty"}'
            )

    def note(self, sentence: str) -> None:
        self.notes.append(sentence)

    def kept(self) -> np.ndarray:
        """Positions of the rows still in use. Refuses when none is left."""
        if not self.used.any():
            raise InputError(f"No row of {self.table.name} can be used. {self.first_reason()}")
        return np.flatnonzero(self.used)

    def first_reason(self) -> str:
        first = min(self.reasons)
        return f"Row {self.table.row_numbers[first]}: {self.reasons[first]}."

    def insist(self) -> None:
        """Refuse if any row was left out."""
        if self.reasons:
            raise InputError(f"Every row of {self.table.name} is needed. {self.first_reason()}")

    def summary(self) -> Summary:
        out = sorted(self.reasons)
        reasons = pd.Series([self.reasons[i] for i in out], dtype=str)
        left_out = pd.DataFrame({"row": self.table.row_numbers[out], "reason": reasons})
        return Summary(self.table.n, left_out, tuple(dict.fromkeys(self.notes)))

    def rows(self, without: tuple[str, ...] = ()) -> pd.DataFrame:
        """The used rows for display: numbers as numbers, codes as text, and one spelling for each value."""
        table, kept, hidden = self.table, self.kept(), set(without)
        names = [name for name in table.columns if name not in hidden and table.profile(name).kind != "list"]
        if len(names) > WIDE:
            names = sorted(names, key=lambda name: table.profile(name).distinct > 100)[:WIDE]
        return pd.DataFrame({name: _shown(table, name)[kept] for name in names}, pd.RangeIndex(len(kept)))


def _shown(table: Table, name: str) -> np.ndarray | pd.api.extensions.ExtensionArray:
    profile = table.profile(name)
    if profile.kind == "number" and not (
        column_hints.is_identifier(table, name) or sounds_like(name, "code")
    ):
        try:
            values = table.numbers(name)
        except InputError:  # an ambiguous column that has no role is shown as written
            pass
        else:
            whole = (np.abs(values) < 2**53).all() and (values == values.round()).all()
            return values.astype(np.int64) if whole else values
    if profile.kind == "text" and profile.distinct <= min(100, profile.filled / 2):
        return table.categories(name)
    return pd.array(cells.texts(table.data[name]).cast(pa.large_string()), dtype="str")


def _not_a_number(column: str, text: str) -> str:
    return f'"{column}" is "{text[:60]}", which is not a finite number' if text else f'"{column}" is empty'

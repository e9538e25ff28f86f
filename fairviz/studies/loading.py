"""The two background jobs of loading: look at the files, then load them."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from fairviz import data
from fairviz.data import Attribute, Labelled, LabelledChoices, Places, Source
from fairviz.data.labelled.attributes import is_binned
from fairviz.data.labelled.target import is_measured
from fairviz.errors import InputError
from fairviz.progress import Progress, part

LISTED = 1_000  # values offered in a list


@dataclass(frozen=True)
class Files:
    by_role: dict[str, Source]

    @property
    def digest(self) -> tuple[tuple[str, str, str], ...]:
        """With the names, which results repeat: two visitors may call one file differently."""
        return tuple((role, each.name, each.digest) for role, each in sorted(self.by_role.items()))


@dataclass(frozen=True)
class Survey:
    """What the form needs to know of a table, without holding the table."""

    kinds: dict[str, str]  # by column: "number", "text", "list" or "empty"
    sheets: tuple[str, ...]
    top: pd.DataFrame
    edits: Any
    chosen: Any  # the edits, with every other role proposed
    values: dict[str, list[str]] = field(default_factory=dict)  # of the label, predictions and attributes
    cost_columns: tuple[str, ...] = ()
    text_column: str = ""
    amounts: frozenset[str] = frozenset()  # the label and attributes that take cuts

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.kinds)

    def of_kind(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]


def survey(files: Files, edits: Any, edited_for: tuple[str, ...] | None, progress: Progress) -> Survey:
    """Edits carry over to a corrected file, but not to one with other columns."""
    table = data.read_table(files.by_role["table"], edits, part(progress, 0, 0.8))
    if table.columns != edited_for:
        edits = type(edits)(sheet=edits.sheet, header_row=edits.header_row, decimal=edits.decimal)
    progress(0.8, "Looking at the columns")
    kinds = {name: table.profile(name).kind for name in table.columns}
    plain = [name for name, kind in kinds.items() if kind != "list"]
    top = table.data.select(plain[:40]).slice(0, 8).to_pandas().set_index(table.row_numbers[:8])
    if isinstance(edits, LabelledChoices):
        vectors = None
        with suppress(InputError):  # loading will say what is wrong, and the form must be there to mend it
            if source := files.by_role.get("vectors"):
                vectors = data.read_vectors(source, edits.array, edits.id or "", edits.decimal)
        chosen = data.propose_labelled(table, edits, vectors)
        named = (chosen.label, chosen.prediction, *(each.column for each in chosen.attributes or ()))
        listed = [name for name in named if name]
        values = {
            name: list(table.categories(name, edits.missing).categories)
            for name in listed
            if table.count_distinct(name) <= LISTED
        }
        amounts = set()
        with suppress(InputError):
            amounts = {
                each.column for each in chosen.attributes or () if is_binned(table, Attribute(each.column))
            }
            amounts |= {chosen.label} if chosen.label and is_measured(table, chosen.label) else set()
        text = data.text_column(table)
        return Survey(kinds, table.sheets, top, edits, chosen, values, (), text, frozenset(amounts))
    places, cost_columns = data.propose_places(table, edits, "costs" in files.by_role), tuple[str, ...]()
    if costs := files.by_role.get("costs"):
        reading = data.reading_for("costs", costs, files.by_role["table"], places, [])
        cost_columns = data.read_table(costs, reading, progress).columns
    return Survey(kinds, table.sheets, top, edits, places, cost_columns=cost_columns)


def load(files: Files, choices: Any, progress: Progress) -> Labelled | Places:
    table, get = files.by_role["table"], files.by_role.get
    if isinstance(choices, LabelledChoices):
        return data.load_labelled(table, choices, get("vectors"), progress)
    return data.load_places(table, choices, get("candidates"), get("existing"), get("costs"), progress)

"""How a wide cost table is laid out: which columns hold costs, and which side holds the points."""

import re

import numpy as np

from fairviz.data.arguments import answer
from fairviz.data.places.choices import PlacesChoices
from fairviz.data.places.costs.summaries import is_surely_helper
from fairviz.data.places.costs.values import NO_ROUTE, SPREADSHEET_ERROR
from fairviz.data.tables import cells
from fairviz.data.tables.column_hints import sounds_like, words_of
from fairviz.data.tables.keys import MEASURES, are_counts, best_key, key_counts, locate
from fairviz.data.tables.table import Table
from fairviz.errors import Question

CORNER = r"^column 1$|\\|(?i:^(from|to|origin|site)s? ?/)"  # unnamed, or naming both sides as in from\to


def detail_columns(table: Table, points: Table, chosen: PlacesChoices) -> list[str]:
    """The columns of a matrix that name or describe its rows, and hold no costs."""
    described = {*(chosen.columns or ()), chosen.weight, chosen.name, chosen.id}

    def is_detail(name: str) -> bool:
        if not cells.is_typed_number(table.data[name]) and _holds_words(table, name):
            return True
        if not table.has_header or is_surely_helper(name):
            return table.has_header
        if table.columns == points.columns:  # one sheet holds both
            return name in described
        own = points.lookup(name)  # a site may share its name with a column of the points, but not its values
        return bool(own and (locate(table.texts(name), points.texts(own)) >= 0).mean() > 0.5)

    first = table.columns[0]
    found = [name for name in table.columns if is_detail(name)]
    return found if first in found or not _numbers_rows(table, points, chosen) else [first, *found]


def _holds_words(table: Table, name: str) -> bool:
    """Names or notes, as opposed to costs that are all missing, broken or written like 12 min."""
    if table.profile(name).kind != "text":
        return False
    if name == table.columns[0] and table.profile(name).unique and not table.profile(name).numerals:
        return True
    written = cells.texts(table.sample[name]).drop_null().to_pylist()
    words = [each for each in written if cells.key(each) not in NO_ROUTE]
    costlike = sum(bool(re.match(rf"{SPREADSHEET_ERROR}|[-<>~]? ?\d", each)) for each in words)
    return bool(words) and (not costlike or (name == table.columns[0] and table.profile(name).unique))


def _numbers_rows(table: Table, points: Table, chosen: PlacesChoices) -> bool:
    """Whether a first column of numbers holds IDs."""
    first = table.columns[0]
    plain = " " not in words_of(first) and (sounds_like(first, "origin", "site") or points.lookup(first))
    if table.has_header and (plain or sounds_like(first, "id", "code") or re.search(CORNER, first)):
        return True
    if first in (chosen.cost_ignore or ()) + (chosen.cost_keep or ()):
        return first not in (chosen.cost_keep or ())
    if table.profile(first).kind != "number" or table.count_distinct(first) < table.n or table.n < 3:
        return False
    values, text = table.numbers(first), table.texts(first)
    counts_up = values[0] in (0, 1) and (np.diff(values) == 1).all()
    matches = best_key(points, text)[1] >= min(table.n, points.n) > 2
    if not (counts_up or matches):
        return False
    if not are_counts(text) or (table.has_header and table.n > 5 and not re.search(r"\d", first)):
        return True
    if table.n > 5 and values.min() > 0 and table.n != len(table.columns):
        return True
    raise Question(
        f"The first column of {table.name} holds {cells.quoted(text, 3)}, which could be IDs or costs.",
        answer("They are IDs", cost_ignore=(*(chosen.cost_ignore or ()), first)),
        answer("They are the costs to a site", cost_keep=(*(chosen.cost_keep or ()), first)),
    )


def label_column(table: Table, points: Table, details: list[str]) -> str:
    """Of the columns that could name the rows, the one that the points know best."""
    options = [name for name in details[:1] if name == table.columns[0] and not sounds_like(name, "weight")]
    for name in details:
        naming = sounds_like(name, "id", "name", "code", "origin") or points.lookup(name)
        if naming and table.profile(name).unique and not sounds_like(name, *MEASURES) and name not in options:
            options.append(name)
    if len(options) < 2:
        return options[0] if options else ""

    def merit(name: str) -> tuple[int, bool]:
        return best_key(points, table.texts(name))[1], bool(points.lookup(name))

    return max(options[:6], key=merit)


def rows_are_sites(
    table: Table, points: Table, down: np.ndarray | None, across: np.ndarray, title: str
) -> bool:
    """Shown by which side names the points, by the corner, or by the shape."""
    in_rows = 0 if down is None else max(key_counts(points, down).values(), default=0)
    in_header = best_key(points, across)[1] if table.has_header else 0
    corner = re.split(r"[\\/]", title)[0]  # as in from\to, which names the rows first
    of_points = sounds_like(corner, "origin") or bool(points.lookup(corner))
    if down is not None and in_rows != in_header and 2 * max(in_rows, in_header) > points.n:
        if in_rows > in_header or not (in_rows and of_points and are_counts(across)):
            return in_header > in_rows
    elif down is None and in_header == points.n != table.n:
        return True
    elif of_points or sounds_like(corner, "site"):
        return not of_points and len(across) >= points.n
    elif len(across) != points.n or (table.has_header and not are_counts(across)):
        return False
    elif table.n == points.n:
        return False  # in a square table, trips run from the row to the column
    raise Question(
        f"{table.name} has {table.n:,} rows and {len(across):,} columns of costs for the {points.n:,} points of "
        f"{points.name}, and does not show which side is which.",
        *([answer("Each row is a point, and each column a site", cost_rows="points")] if in_rows else []),
        answer("Each row is a site, and each column a point", cost_rows="sites"),
    )

"""One workbook can hold the points, the sites and the costs. Each sheet's name says which it is."""

import re

from fairviz.data.choices import Reading
from fairviz.data.files import formats
from fairviz.data.files.readers import read_table
from fairviz.data.files.source import Source
from fairviz.data.tables import cells
from fairviz.errors import InputError

SHEETS = {
    "candidates": ("Candidate sites", r"candidate|possible|potential|proposed|^sites?$"),
    "existing": ("Existing sites", r"existing|current|fixed|open"),
    "costs": ("Travel costs", r"cost|distance|travel|time|minutes|matrix"),
}


def reading_for(role: str, source: Source, points: Source, chosen: Reading, notes: list[str]) -> Reading:
    """How to read the file given for `role`, beside `points` read as `chosen`."""
    if source.suffix not in formats.WORKBOOKS or len((first := read_table(source)).sheets) < 2:
        return Reading(decimal=chosen.decimal)
    title, pattern = SHEETS[role]
    named = [name for name in first.sheets if re.search(pattern, cells.key(name))]
    if source.digest == points.digest:
        named = [name for name in named if name != chosen.sheet]
    if len(named) > 1 or (not named and source.digest == points.digest):
        raise InputError(
            f"{source.name} has the sheets {cells.quoted(first.sheets)}, and it is not clear which to read. "
            f'Call just one of them "{title}", or save that one as a file of its own.'
        )
    sheet = named[0] if named else first.sheet
    notes.append(f'{title}: the sheet "{sheet}" of {source.name} was read.')
    return Reading(sheet=sheet, decimal=chosen.decimal)

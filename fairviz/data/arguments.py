"""The command-line words that load a dataset again. `fairviz.cli.inputs` reads them back."""

from itertools import groupby

from fairviz.data.choices import Reading
from fairviz.data.name_lists import join_names
from fairviz.data.tables.table import Table


def file_and_reading(table: Table, reading: Reading) -> list[str]:
    return [
        f"./{table.name}" if table.name.startswith("-") else table.name,
        *option("sheet", reading.sheet),
        *option("header-row", reading.header_row),
        *option("decimal", reading.decimal),
        *option("match-by", reading.match_by),
    ]


def option(flag: str, value: object) -> list[str]:
    if value is None:
        return []
    return [f"--{flag}={value}"] if str(value)[:1] in ("", "-") else [f"--{flag}", str(value)]


def runs(table: Table, columns: tuple[str, ...]) -> str:
    """Names, with a long run of neighbours written as FIRST..LAST."""
    place = {name: i for i, name in enumerate(table.columns)}
    names = []
    for _, pairs in groupby(enumerate(columns), lambda pair: place[pair[1]] - pair[0]):
        run = [name for _, name in pairs]
        short = f"{run[0]}..{run[-1]}"
        names += [short] if len(run) > 8 and short.count(".") == 2 and short not in place else run
    return join_names(names)

"""Lists of names as one command-line word, quoted as in CSV so that any name survives."""

import csv
import io
from collections.abc import Iterable


def join_names(names: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(names)
    return line.getvalue().removesuffix("\r\n")


def split_names(word: str) -> tuple[str, ...]:
    return tuple(
        name.strip() for row in csv.reader(io.StringIO(word), skipinitialspace=True) for name in row if name
    )

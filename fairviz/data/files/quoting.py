"""Whether a quote encloses a cell or is only a character, as in plain TSV. Read wrongly, one swallows rows."""

import csv
import re
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data import limits
from fairviz.data.tables import cells
from fairviz.errors import InputError

ENOUGH = 200  # cells of several lines that show a well-formed file's habit
SEARCHED = 1_000_000  # characters; in a shorter file, every such cell is looked at

_lock = threading.Lock()


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool = True

    def rows(self, lines: Iterable[str], most: int | None = None) -> list[list[str]]:
        """Each row's cells. The csv module limits a cell's length for the whole process, so that is put back."""
        quote = '"' if self.quoted else None
        reader = csv.reader(lines, delimiter=self.separator, quotechar=quote, skipinitialspace=self.quoted)
        with _lock:
            usual = csv.field_size_limit(limits.FILE_BYTES - 1)
            try:
                return [row or [""] for row in islice(reader, most)]
            finally:
                csv.field_size_limit(usual)


def is_quoted(name: str, content: bytes, separator: str, head: list[str]) -> bool:
    """Commas and the like imply quoting. Tabs do only where the quotes stand as a CSV writer puts them."""
    if b'"' not in content:
        return True
    gap = re.escape(separator)
    may_be_plain = separator == "\t" and not re.match(r'"[^"\t\r\n]*"\t"', head[0])  # as R writes names
    spans = _holds(content, rf'(?:^|[{gap}\r\n]) *"(?:[^"\r\n]|"")*(?:[\r\n]|$)')
    cell = rf'(?: *"(?:[^"]|"")*" *|(?:[^"{gap}\r\n][^{gap}\r\n]*)?)'
    proper = (spans or may_be_plain) and _holds(content, rf"^{cell}(?:[{gap}\r\n]{cell})*$")
    line = spans and _stray(content.decode(), separator, head, proper)
    if may_be_plain:
        return proper and not line
    if line:
        raise InputError(
            f"{name}, line {line}: a quote is not closed properly, and would swallow the rows below it. "
            "Close or remove it."
        )
    return True


def _stray(text: str, separator: str, head: list[str], proper: bool) -> int:
    """The line of a quote that is left open, or that encloses rows of the table; 0 if there is none.

    Where most cells of several lines hold prose, the file was written with quoting, and so were the others,
    unless their lines fit the table in every column.
    """
    known, rows = Dialect(separator, quoted=False).rows(head), Dialect(separator).rows(head)
    width = int(np.bincount(list(map(len, rows))).argmax())
    kinds = _kinds([row for row in rows if len(row) == width][1:], separator)
    rest, newline = re.compile(r"[^\r\n]*"), "\n" if "\n" in "".join(head) else "\r"
    gap, strays, prose = re.escape(separator), [], 0
    quoted = re.finditer(rf'(?<![^{gap}\r\n]) *(?:"((?:[^"]++|"")*+)"( *(?![^{gap}\r\n]))?|")', text)
    spanning = (found for found in quoted if found[1] is None or "\n" in found[1] or "\r" in found[1])
    for found in islice(spanning, ENOUGH if proper and len(text) > SEARCHED else None):
        if found[2] is None:  # not closed at the end of a cell
            return _line(text, found.start())
        if found[0].count(separator) < width - 1:
            prose += 1
            continue
        start = text.rfind(newline, 0, found.start()) + 1
        record = text[start : next(rest.finditer(text, found.end())).end()]
        lines = [each.split(separator) for each in re.split(r"[\r\n]+", record)]
        if kinds and all(len(row) == width and all(kinds[j](row[j]) for j in kinds) for row in lines):
            return _line(text, found.start())
        if prose < ENOUGH and _are_rows(lines, known, width, separator):
            strays.append(found.start())
        else:
            prose += 1
    return _line(text, strays[0]) if strays and len(strays) >= prose else 0


def _line(text: str, position: int) -> int:
    return len(re.findall(r"\r\n?|\n", text[:position])) + 1


def _kinds(rows: list[list[str]], separator: str) -> dict[int, Callable[[str], bool]]:
    """A test for each column of numbers or of a few words. Prose could pass one, so fewer than two give none."""
    kinds: dict[int, Callable[[str], bool]] = {}
    for j, column in enumerate(zip(*rows, strict=True)):
        if all(map(cells.is_number, column)):
            kinds[j] = cells.is_number
        elif 3 * len(set(column)) <= len(column) and not re.search(rf"[\r\n{separator}]", "".join(column)):
            kinds[j] = set(column).__contains__
    return kinds if len(kinds) > 1 else {}


def _are_rows(lines: list[list[str]], known: list[list[str]], width: int, separator: str) -> bool:
    """Whether these lines would each pass for a row. Prose can hold commas, so those need more evidence."""
    rows = [row for row in lines if len(row) == width]
    if len(rows) < max(2, 0.8 * len(lines)):
        return False
    if separator == "\t" or width == 1:
        return True
    others = [row for row in known if len(row) == width and row not in rows]
    return len(rows) > width + 2 or any(
        all(map(cells.is_number, column)) or set(column) <= {row[j] for row in others} - {""}
        for j, column in enumerate(zip(*rows, strict=True))
    )


def _holds(content: bytes, pattern: str) -> bool:
    """Arrow's search, which is many times quicker than Python's on a whole file."""
    buffers = [None, pa.py_buffer(np.array([0, len(content)], np.int64)), pa.py_buffer(content)]
    return pc.match_substring_regex(pa.Array.from_buffers(pa.large_binary(), 1, buffers), pattern)[0].as_py()

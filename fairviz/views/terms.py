"""A figure carries its own explanation, written once for tooltip, report and terminal."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fairviz.data import Summary


@dataclass(frozen=True)
class Term:
    name: str
    meaning: str


@dataclass(frozen=True)
class Stat:
    term: Term
    value: str
    aside: str = ""


def count(number: float, noun: str, plural: str = "") -> str:
    """As in "1 group" and "1,200 groups"."""
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"


def left_out(summary: "Summary") -> str:
    """To stand beside every finding. Empty when every row was used."""
    if not summary.rows_dropped:
        return ""
    were = "was" if summary.rows_dropped == 1 else "were"
    return f"{summary.rows_dropped:,} of the file's {count(summary.rows_read, 'row')} {were} left out."

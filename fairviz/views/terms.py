"""A figure carries its own explanation, written once for tooltip, report and terminal."""

from dataclasses import dataclass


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

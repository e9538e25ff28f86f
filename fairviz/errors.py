"""The errors that users are meant to read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any


class InputError(ValueError):
    """A ValueError for input that cannot be used. Its message says what is wrong, and where.

    Examples
    --------
    >>> import fairviz
    >>> fairviz.KMedian(n_clusters=0).fit([[0], [1]])
    Traceback (most recent call last):
    fairviz.errors.InputError: The number of centers k must be a whole number of at least 1, not 0.
    """


def check_option(name: str, value: str, options: Collection[str]) -> None:
    if value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}, not {value!r}.")


@dataclass(frozen=True)
class Answer:
    words: str  # what choosing it says about the file, as a sentence without its full stop
    flag: str  # the command-line flag that gives this answer
    choices: Mapping[str, Any]  # the fields of the loading choices that give it


class Question(InputError):
    """Input that can be read in several ways, with different figures. A page offers the answers to click."""

    def __init__(self, cause: str, *answers: Answer) -> None:
        super().__init__(cause, *answers)
        self.cause, self.answers = cause, answers

    def __str__(self) -> str:
        return "\n".join([self.cause, *(f"  {each.words}: {each.flag}" for each in self.answers)])

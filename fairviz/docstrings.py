"""Documentation that several public names share is written once, and filled in for `help()`."""

import inspect
import re
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def filled_from(glossary: str) -> Callable[[T], T]:
    """A decorator that replaces a docstring line such as `{X, y}` by those numpydoc entries of `glossary`."""
    entries = {entry.split()[0].rstrip(","): entry for entry in re.split(r"\n(?=\S)", glossary.strip())}

    def expand(line: re.Match[str]) -> str:
        return "\n".join(entries[name] for name in line[1].split(", "))

    def fill(documented: T) -> T:
        documented.__doc__ = re.sub(r"(?m)^\{(.+)\}$", expand, inspect.cleandoc(documented.__doc__ or ""))
        return documented

    return fill

"""One frozen settings object per study drives its widgets, its link, its flags and its replay command."""

import math
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from fairviz.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Option:
    """A switch, a choice or a number, according to its default and its choices."""

    default: Any
    label: str
    help: str = ""
    choices: Mapping[Any, str] | None = None  # value -> what a page calls it
    low: float = -math.inf
    high: float = math.inf
    step: float | None = None
    format: str = "%g"  # of a number that need not be whole
    expert: bool = False  # folded away on pages, and hidden when presenting
    flag: str | None = None  # on the command line; by default the field's name

    def allows(self, value: Any) -> bool:
        if self.choices is not None:
            return value in self.choices
        return isinstance(self.default, bool) or (math.isfinite(value) and self.low <= value <= self.high)

    def write(self, value: Any) -> str:
        return str(int(value) if isinstance(value, bool) else value)

    def read(self, text: str) -> Any:
        """The value that `write` made this text from. Raises ValueError if there is none."""
        value = bool(int(text)) if isinstance(self.default, bool) else type(self.default)(text)
        if not self.allows(value):
            raise ValueError(text)
        return value

    def nearest(self, text: str) -> Any:
        """As `read`, but a number out of range gives the nearest one within it."""
        if self.choices is None and not isinstance(self.default, bool):
            kind = type(self.default)
            text = self.write(kind(min(max(kind(text), self.low), self.high)))
        return self.read(text)

    @property
    def allowed(self) -> str:
        if self.choices is not None:
            return "one of " + ", ".join(map(str, self.choices))
        return f"from {self.low:g} to {self.high:g}" if self.high < math.inf else f"at least {self.low:g}"


def setting(default: T, label: str, help: str, **details: Any) -> T:
    """A field of a `Settings` class. `details` are those of `Option`."""
    return field(default=default, metadata={"option": Option(default, label, help, **details)})


@dataclass(frozen=True)
class Settings:
    """Subclass with `setting` fields. Switches must default to False."""

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            if not option.allows(getattr(self, name)):
                raise InputError(f"{self.flag(name)} must be {option.allowed}, not {getattr(self, name)}.")

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls) if "option" in each.metadata}

    @classmethod
    def flag(cls, name: str) -> str:
        return cls.options()[name].flag or "--" + name.replace("_", "-")

    def arguments(self) -> list[str]:
        """Command-line words for these settings. Expert settings at their defaults are left out."""
        words = []
        for name, option in self.options().items():
            value = getattr(self, name)
            if isinstance(value, bool):
                words += [self.flag(name)] if value else []
            elif value != option.default or not option.expert:
                words += [self.flag(name), option.write(value)]
        return words


def command(name: str, *words: Iterable[str]) -> str:
    """A replay command, quoted for a POSIX shell."""
    return shlex.join(["fairviz", name, *(word for group in words for word in group)])

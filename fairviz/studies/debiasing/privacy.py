"""What a report may say of small groups. A group's rate would speak of individuals, so its name is withheld.

Results are rewritten before any view sees them. No sentence or chart can then name what is no longer there.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from fairviz.debias import Audit, Key, Model

SMALLEST_GROUP = 5
T = TypeVar("T")


@dataclass(frozen=True)
class Withheld:
    """Stands for a value. The number keeps groups apart, and is never shown."""

    number: int

    def __str__(self) -> str:
        return "(withheld)"


def is_withheld(key: Key) -> bool:
    return isinstance(key[0][1], Withheld)


def small_groups(results: Any) -> set[Key]:
    """The groups whose rate is a share of too few rows, in any audit within these results."""
    return {
        key
        for audit in _audits(results, set())
        for key, count in zip(audit.groups.keys, audit.counted, strict=True)
        if count < SMALLEST_GROUP
    }


def withhold(results: T, keys: set[Key]) -> T:
    """The results with these groups' values withheld, wherever they stand. What was shared stays shared."""
    stand_ins = {key: tuple((name, Withheld(n)) for name, _ in key) for n, key in enumerate(keys)}
    done: dict[int, Any] = {}

    def rewritten(value: Any) -> Any:
        if id(value) in done:
            return done[id(value)]
        if _is_key(value):
            return stand_ins.get(value, value)
        old = _parts(value)
        new = {name: rewritten(part) for name, part in old.items()}
        if all(new[name] is part for name, part in old.items()):
            done[id(value)] = value
        elif is_dataclass(value) and not isinstance(value, type):
            done[id(value)] = replace(value, **new)
        else:
            done[id(value)] = new if isinstance(value, dict) else type(value)(new.values())
        return done[id(value)]

    return rewritten(results) if keys else results


def _audits(value: Any, seen: set[int]) -> Iterator[Audit]:
    if isinstance(value, Audit):
        yield value
    elif id(value) not in seen:
        seen.add(id(value))
        for part in _parts(value).values():
            yield from _audits(part, seen)


def _parts(value: Any) -> dict[Any, Any]:
    """A model is left whole: no report prints what is in it."""
    if is_dataclass(value) and not isinstance(value, Model):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, tuple | list):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else {}


def _is_key(value: Any) -> bool:
    pairs = value if isinstance(value, tuple) else ()
    return bool(pairs) and all(isinstance(p, tuple) and len(p) == 2 and isinstance(p[0], str) for p in pairs)

"""The one object that every page reads and writes."""

from collections.abc import Hashable, Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fairviz.data import Source
from fairviz.workspace.history import History
from fairviz.workspace.inputs import EXAMPLES, OWN, Absence, Inputs, Kind
from fairviz.workspace.plans import PlanEdits

Drawing = tuple[tuple[float, float], ...]
MOST_DRAWN = 300
MOST_VALUES = 2_000


@dataclass
class Workspace:
    inputs: dict[Kind, Inputs] = field(
        default_factory=lambda: {kind: Inputs.fresh(kind) for kind in EXAMPLES}
    )
    values: dict[str, str] = field(default_factory=dict)  # each control that was touched, as a link writes it
    linked: dict[str, str] = field(default_factory=dict)  # what a link said, until a page asks for it
    deferred: dict[Kind, dict[str, str]] = field(
        default_factory=dict
    )  # what it said of an upload that is not here
    plans: dict[str, History[PlanEdits]] = field(
        default_factory=dict
    )  # by example, OWN, DRAWN or lesson step
    drawing: History[Drawing] = History(())
    outline: Source | None = None
    absent_plans: dict[str, Absence] = field(
        default_factory=dict
    )  # as `plans`: why an uploaded one is not there
    presenting: bool = False
    stopped: dict[Hashable, Any] = field(default_factory=dict)  # by job, what it had finished

    def copy(self) -> "Workspace":
        """For a second tab, which starts from the same work and then goes its own way."""
        tables: dict[str, Any] = {
            name: dict(part) for name, part in vars(self).items() if isinstance(part, dict)
        }
        tables["inputs"] = {kind: copy(each) for kind, each in self.inputs.items()}
        return replace(self, **tables)

    def set_value(self, name: str, text: str) -> None:
        self.values.pop(name, None)
        self.values[name] = text
        if len(self.values) > MOST_VALUES:
            del self.values[next(iter(self.values))]

    def attach(self, kind: Kind, role: str, source: Source | None) -> None:
        """Give a file its role or, with None, take that role's file away."""
        self.stopped = {}
        if source:
            return self.inputs[kind].attach(role, source)
        self.inputs[kind].remove(role)
        if (kind, role) == ("places", "table"):
            self.plans.pop(OWN, None)
        return None


def as_drawing(points: Iterable[Iterable[Any]]) -> Drawing:
    """Raises ValueError unless they are pairs of numbers."""
    xy = np.array(list(points)[:MOST_DRAWN], float).reshape(-1, 2).round(2)
    return tuple((x, y) for x, y in xy[(np.abs(xy) < 1e4).all(axis=1)].tolist())

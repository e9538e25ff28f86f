"""A plan that can be argued with: sites dragged, added, removed or fixed, with undo."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from fairviz.data import Places, Source
from fairviz.errors import InputError
from fairviz.studies.siting import planning, sites
from fairviz.studies.siting.planning import Outcome
from fairviz.studies.siting.settings import Siting
from fairviz.studies.siting.sites import Spot
from fairviz.ui import link, running, session
from fairviz.ui.siting import canvas
from fairviz.ui.siting.canvas import Listeners
from fairviz.views.siting import stories
from fairviz.views.siting.ground import spot_at
from fairviz.views.siting.scene import Scene

UNDO_STEPS = 200


@dataclass(frozen=True)
class Draft:
    """The user's changes. `spots` stand in for the computed plan while the settings are `basis`."""

    fixed: tuple[int, ...] = ()
    spots: tuple[Spot, ...] = ()
    basis: Siting | None = None
    k: int = 0  # of an uploaded plan, which brings its own
    source: str = ""  # the file that the spots began as


class Editor:
    def __init__(self, key: str, places: Places, settings: Siting) -> None:
        self.key, self.given, self.settings = key, places, settings
        self._kept, self._name = session.desk("places").kept, f"{key}.{places.digest}"

    @property
    def _history(self) -> tuple[Draft, ...]:
        return self._kept.get(self._name, (Draft(),))

    @property
    def draft(self) -> Draft:
        """Other settings ask for another plan, so hand-placed sites wait until these settings return."""
        last = self._history[-1]
        return last if last.basis == self._basis else Draft(last.fixed)

    @property
    def _basis(self) -> Siting:
        return Siting(self.settings.k, self.settings.method)

    @property
    def places(self) -> Places:
        return sites.with_fixed(self.given, self.draft.fixed)

    @cached_property
    def outcome(self) -> Outcome:
        draft = self.draft
        if not draft.spots:
            return running.compute(planning.make_plan, self.places, self.settings)
        spots = planning.with_existing(self.places, draft.spots)
        settings = replace(self.settings, k=max(draft.k or self.settings.k, len(spots)))
        return running.compute(planning.audit_plan, self.places, settings, spots)

    def show(
        self,
        height: int = 420,
        scene: Scene | None = None,
        listeners: Listeners | None = None,
        **options: Any,
    ) -> None:
        """The map with its tools. `scene` is another view of `outcome`."""
        tools = {
            "undo": len(self._history) > 1,
            "changed": self.draft != Draft(),
            "existing": [slot for slot, spot in enumerate(self.outcome.spots) if spot in self.given.fixed],
            "revision": self._kept.get(f"{self._name}.revision", 0),
        }
        scene = scene or running.compute(stories.still, self.outcome)
        canvas.show(
            scene, self.key, {"edit": self._edit, **(listeners or {})}, height=height, edit=tools, **options
        )

    def fix(self, rows: tuple[int, ...]) -> None:
        """A hand-made plan that holds these sites stays. Otherwise the plan is made afresh around them."""
        draft = replace(self.draft, fixed=rows)
        self._push(draft if set(rows) <= set(draft.spots) else Draft(rows))

    def upload(self, source: Source) -> None:
        spots = planning.read_spots(source, self.places)
        self._push(Draft(self.draft.fixed, spots, self._basis, len(spots), source.name))

    def follow_link(self) -> None:
        """Changes to an example travel in the link. Nothing that began in an upload does."""
        fixed, spots = link.take("fix"), link.take("sites")
        if self.given.example is None:
            return
        if fixed or spots:
            with suppress(InputError):
                rows = sites.read_numbers(fixed, self.given) if fixed else ()
                placed = tuple(sites.read_spot(text, self.given) for text in (spots or "").split())
                if not self.draft.source:
                    self._push(Draft(rows, placed, self._basis if placed else None))
        if self.draft.fixed:
            link.put("fix", sites.write_numbers(self.draft.fixed))
        if self.draft.spots and not self.draft.source:
            link.put("sites", " ".join(map(sites.write_spot, self.draft.spots)))

    def _push(self, draft: Draft) -> None:
        if draft != self.draft:
            self._kept[self._name] = (*self._history[-UNDO_STEPS:], draft)

    def _edit(self, message: dict[str, Any]) -> None:
        """Called before the next run, so `outcome` is still the plan that the user was looking at."""
        revision = f"{self._name}.revision"
        self._kept[revision] = self._kept.get(revision, 0) + 1
        action, slot = message["action"], message["slot"]
        spots = list(planning.with_existing(self.places, self.draft.spots or self.outcome.spots))
        place = message.get("x", 0), message.get("y", 0), bool(message.get("snap"))
        chosen = spots[slot] if slot in range(len(spots)) else None
        if action == "undo":
            self._kept[self._name] = self._history[:-1] or self._history
        elif action == "reset":
            self._push(Draft())
        elif action == "fix" and isinstance(chosen, int):
            self.fix(tuple(sorted({*self.draft.fixed} ^ {chosen})))
        elif action == "add":
            self._place([*spots, spot_at(self.given, *place, spots)])
        elif chosen is not None and chosen not in self.places.fixed:
            others = spots[:slot] + spots[slot + 1 :]
            if action == "move":
                others.insert(slot, spot_at(self.given, *place, others))
            self._place(others)

    def _place(self, spots: list[Spot]) -> None:
        if spots and set(spots) != set(self.outcome.spots):
            self._push(replace(self.draft, spots=tuple(spots), basis=self._basis))

"""A plan that can be argued with: sites dragged, added, removed or fixed, with undo."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import streamlit as st

from fairviz.studies.siting import planning
from fairviz.studies.siting.planning import Outcome
from fairviz.studies.siting.settings import Siting
from fairviz.studies.siting.sites import Spot
from fairviz.ui.jobs import running
from fairviz.ui.siting import canvas
from fairviz.ui.siting.canvas import Listeners
from fairviz.ui.siting.problem import ProblemState
from fairviz.views.siting import stories
from fairviz.views.siting.projection import spot_at
from fairviz.views.siting.scene import Scene


class Editor:
    def __init__(self, key: str, problem: ProblemState, experts: Siting | None = None) -> None:
        self.key, self.problem = key, problem
        self._settings = replace(experts or Siting(), k=problem.k, method=problem.edits.method)

    @cached_property
    def outcome(self) -> Outcome:
        if plan := self.problem.edits.shown():
            return running.compute(planning.audit_plan, self.problem.places, self._settings, plan.spots)
        return running.compute(planning.make_plan, self.problem.places, self._settings)

    def show(
        self,
        height: int = 420,
        scene: Scene | None = None,
        listeners: Listeners | None = None,
        **options: Any,
    ) -> None:
        """The map with its tools. `scene` is another view of `outcome`."""
        history, edits = self.problem.history, self.problem.edits
        tools = {
            "undo": bool(history.past),
            "redo": bool(history.future),
            "changed": bool(edits.fixed or edits.shown()),
            "existing": [i for i, spot in enumerate(self.outcome.spots) if spot in self.problem.given.fixed],
            "revision": st.session_state.get("revision", 0),
        }
        scene = scene or running.compute(stories.still, self.outcome)
        canvas.show(
            scene, self.key, {"edit": self._edit, **(listeners or {})}, height=height, edit=tools, **options
        )

    def _edit(self, message: dict[str, Any]) -> None:
        """Called before the next run, so `outcome` is still the plan that the user was looking at."""
        st.session_state.revision = st.session_state.get("revision", 0) + 1
        problem, action, slot = self.problem, message["action"], message["slot"]
        edits, given = problem.edits, problem.given
        plan = edits.shown()
        spots = list(planning.with_existing(problem.places, plan.spots) if plan else self.outcome.spots)
        place = message.get("x", 0), message.get("y", 0), bool(message.get("snap"))
        chosen = spots[slot] if slot in range(len(spots)) else None
        if action in ("undo", "redo"):
            problem.history = problem.history.undo() if action == "undo" else problem.history.redo()
        elif action == "reset":
            problem.push(replace(edits.without_plan(), fixed=()))
        elif action == "fix" and isinstance(chosen, int):
            problem.fix(tuple(sorted({*edits.fixed} ^ {chosen})))
        elif action == "add":
            self._place([*spots, spot_at(given, *place, spots)], spots)
        elif chosen is not None and chosen not in problem.places.fixed:
            others = spots[:slot] + spots[slot + 1 :]
            if action == "move":
                others.insert(slot, spot_at(given, *place, others))
            self._place(others, spots)

    def _place(self, spots: list[Spot], before: list[Spot]) -> None:
        problem, plan = self.problem, self.problem.edits.shown()
        if spots and set(spots) != set(before):
            problem.push(
                problem.edits.with_plan(tuple(spots), problem.k, problem.given, plan.file if plan else "")
            )

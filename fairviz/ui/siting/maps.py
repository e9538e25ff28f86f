"""A plan on the page: played from the start, or finished with its audit."""

import math
from dataclasses import replace
from typing import Any

import streamlit as st

from fairviz.data import Places
from fairviz.studies.settings import Option
from fairviz.studies.siting.planning import Outcome, make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.ui import controls
from fairviz.ui.jobs import running
from fairviz.ui.siting import canvas
from fairviz.ui.siting.canvas import Listeners
from fairviz.views.siting import stories
from fairviz.views.siting.scene import PLAIN, Look


def plan(places: Places, settings: Siting | None = None, **changes: Any) -> Outcome:
    """As in `plan(places, k=6, method="greedy")`. Until it is ready, the page ends here with progress."""
    return running.compute(make_plan, places, replace(settings or Siting(), **changes))


def play(
    outcome: Outcome,
    key: str,
    look: Look = PLAIN,
    listeners: Listeners | None = None,
    autoplay: bool = False,
    **options: Any,
) -> None:
    """The plan's story. It opens where the visitor left it, or else on the finished plan or playing."""
    scene = running.compute(stories.story, outcome, look)
    story, beats = scene.header["id"], len(scene.header["beats"])
    position = controls.Value(
        "step", Option(float(beats), "", low=1, high=beats, expert=True), f"{key} {story}"
    )
    step = position.get() - 1
    # The player is told a step only when it must jump, so that pausing does not send the scene again.
    state, start = st.session_state, (story, st.session_state.get("opened"))
    if key not in state or state.get(f"{key}.start", (None,))[0] != start:
        state[f"{key}.start"] = start, {"step": step, "autoplay": autoplay and not position.is_set}
    heard = {
        "step": lambda message: position.set(math.floor(100 * float(message["clock"])) / 100 + 1),
        **(listeners or {}),
    }
    canvas.show(scene, key, heard, **state[f"{key}.start"][1], **options)


def show_audit(outcome: Outcome, key: str, *, height: int = 420) -> None:
    """The finished plan, with the coalition that blocks it or the nearest miss."""
    canvas.show(running.compute(stories.still, outcome), key, height=height)


def show_points(places: Places, key: str, *, height: int = 420) -> None:
    canvas.show(running.compute(stories.bare, places), key, height=height)

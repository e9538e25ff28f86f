"""A plan on the page: played from the start, or finished with its audit."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fairviz.data import Places
from fairviz.studies.siting.planning import Outcome, make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.ui import layout, link, running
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
    *,
    autoplay: bool = False,
    loop: bool = False,
    height: int = 420,
    controls: bool = True,
    step: int | None = None,
) -> None:
    """The plan's story. It opens on `step`, or else on the finished plan."""
    options = {"autoplay": autoplay, "loop": loop, "height": height, "controls": controls, "step": step}
    canvas.show(running.compute(stories.story, outcome), key, None, **options)


def show_audit(outcome: Outcome, key: str, *, height: int = 420) -> None:
    """The finished plan, with the coalition that blocks it or the nearest miss."""
    canvas.show(running.compute(stories.still, outcome), key, height=height)


def show_points(places: Places, key: str, *, height: int = 420) -> None:
    canvas.show(running.compute(stories.bare, places), key, height=height)


def play_linked(
    outcome: Outcome, key: str, look: Look = PLAIN, listeners: Listeners | None = None, **options: Any
) -> None:
    """The story as a page's main picture: its step is in the link, and arrow keys present it."""
    scene = running.compute(stories.story, outcome, look)
    story, last, state = scene.header["id"], len(scene.header["beats"]) - 1, st.session_state
    if (text := link.take("step")) and text.isdecimal() and len(text) < 9:
        state[f"{key}.step"] = {story: min(max(int(text) - 1, 0), last)}
    step = state.get(f"{key}.step", {}).get(story, last)
    if step != last:
        link.put("step", str(step + 1))
    # The player is told a step only when it must jump, so that pausing does not send the scene again.
    if key not in state or story not in state.get(f"{key}.start", {}):
        state[f"{key}.start"] = {story: step}

    def stepped(message: dict[str, Any]) -> None:
        state[f"{key}.step"] = {story: int(message["beat"])}

    heard = {"step": stepped, **(listeners or {})}
    canvas.show(scene, key, heard, step=state[f"{key}.start"][story], arrows=layout.presenting(), **options)

"""Back, play, forward and a slider, over INLP's steps or over the slacks."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from fairviz.debias import SLACKS
from fairviz.studies.debiasing.settings import SLACK
from fairviz.studies.settings import Option
from fairviz.ui import controls, layout, link

SECONDS_PER_STEP = 1.8


def inlp_step(last: int, start: int = 0, moment: str | None = None) -> int:
    """In a lesson, `moment` names where the learner is: the control starts afresh, and leaves the arrow keys."""
    option = Option(start, "Step", "How many projections have been made.", low=0, high=last, step=1)
    return _stepper("step", option, range(last + 1), moment)


def slack(start: float = SLACK.default, moment: str | None = None, disabled: bool = False) -> float:
    return _stepper("slack", replace(SLACK, default=start), SLACKS, moment, disabled)


def _stepper(
    name: str, option: Option, values: Sequence[Any], moment: str | None, disabled: bool = False
) -> Any:
    value = controls.Value(name, option, moment or "")
    current, key = value.get(), f"{link.page()}.{name}"
    playing = f"{key}.playing.{moment}"
    if len(values) < 2:
        return current

    def move(by: int) -> None:
        value.set(values[min(max(values.index(value.get()) + by, 0), len(values) - 1)])

    def play_or_pause() -> None:
        if st.session_state.pop(playing, None) is None:
            move(-len(values) if current == values[-1] else 1)
            st.session_state[playing] = time.monotonic()

    @st.fragment(run_every=SECONDS_PER_STEP)
    def tick() -> None:
        if time.monotonic() - st.session_state.get(playing, float("inf")) > 0.8 * SECONDS_PER_STEP:
            move(1)
            st.rerun()

    if current == values[-1] or disabled:
        st.session_state.pop(playing, None)
    running, keys = playing in st.session_state, moment is None and layout.presenting()
    with st.container(horizontal=True, vertical_alignment="center", key=f"stepper-{name}"):
        st.button(
            "Back",
            f"{key}.back",
            on_click=move,
            args=(-1,),
            disabled=disabled or current == values[0],
            shortcut="Left" if keys else None,
        )
        label, icon = ("Pause", ":material/pause:") if running else ("Play", ":material/play_arrow:")
        st.button(label, f"{key}.play", icon=icon, on_click=play_or_pause, disabled=disabled)
        st.button(
            "Forward",
            type="primary",
            on_click=move,
            args=(1,),
            disabled=disabled or current == values[-1],
            shortcut="Right" if keys else None,
        )
        st.space("xxsmall")
        value.show("slider", disabled=disabled)
        if running:
            st.session_state[playing] = time.monotonic()
            with st.container(width=1):
                tick()
    return current

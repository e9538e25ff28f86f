"""Points placed by clicking, for building a counter-example."""

from typing import Any

import streamlit as st

from fairviz.studies.settings import Option
from fairviz.ui import controls, session
from fairviz.workspace.inputs import DRAWN, EXAMPLES, OWN, Inputs
from fairviz.workspace.state import as_drawing

SWITCH = Option(
    False, "Draw your own points", "Click on the map to place people, and try to make a plan fail."
)


def switch(inputs: Inputs) -> None:
    def turn(on: bool) -> None:
        if on:
            st.session_state.before_drawing = inputs.showing
        before = st.session_state.get("before_drawing", OWN)
        inputs.show(
            DRAWN if on else before if before != OWN or inputs.name else next(iter(EXAMPLES["places"]))
        )

    with st.sidebar:
        controls.draw("draw", SWITCH, inputs.showing == DRAWN, turn)


def player() -> dict[str, Any]:
    """What the player needs in order to take clicks. A new revision makes it drop the points that it holds."""
    history = session.workspace().drawing
    sketch = {
        "points": history.present,
        "undo": bool(history.past),
        "redo": bool(history.future),
        "revision": f"{st.session_state.get('opened')} {st.session_state.get('revision')}",
    }
    return {"listeners": {"sketch": _draw, "edit": _edit}, "sketch": sketch}


def _draw(message: dict[str, Any]) -> None:
    """Quick clicks arrive together, and are undone one by one."""
    workspace, points = session.workspace(), as_drawing(message["points"])
    for count in range(min(len(workspace.drawing.present) + 1, len(points)), len(points) + 1):
        workspace.drawing = workspace.drawing.then(points[:count])


def _edit(message: dict[str, Any]) -> None:
    workspace, history = session.workspace(), session.workspace().drawing
    steps = {"undo": history.undo(), "redo": history.redo(), "reset": history.then(())}
    workspace.drawing = steps.get(message["action"], history)
    st.session_state.revision = st.session_state.get("revision", 0) + 1

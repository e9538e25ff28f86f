"""The canvas player as a Streamlit component."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from fairviz.ui import layout
from fairviz.views.siting import player
from fairviz.views.siting.scene import Scene

ADAPTER = "export default (given) => mount(given.parentElement, given.data, given.setTriggerValue);"
Listeners = Mapping[str, Callable[[dict[str, Any]], None]]


def show(scene: Scene, key: str, listeners: Listeners | None = None, **options: Any) -> None:
    """A listener is called before the next run with what the player sent under its name.

    The player sends `step` {clock}, `turn` {by}, `edit` {action, slot, x, y, snap} and `sketch` {points}.
    """
    listeners = listeners or {}

    def hear(name: str) -> None:
        if isinstance(message := st.session_state[key].get(name), dict):
            listeners[name](message)

    callbacks: dict[str, Any] = {f"on_{name}_change": partial(hear, name) for name in listeners}
    component = st.components.v2.component("player", js=f"{player.script()}\n{ADAPTER}", css=player.sheet())
    component(
        key=key, data=scene.pack(large=layout.presenting(), heard=list(listeners), **options), **callbacks
    )

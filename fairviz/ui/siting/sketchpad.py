"""Points placed by clicking, for building a counter-example."""

from contextlib import suppress
from typing import Any

import numpy as np
import streamlit as st

from fairviz import data
from fairviz.data import Places
from fairviz.studies.settings import Option
from fairviz.ui import controls, link

MOST = 300
SWITCH = Option(
    False, "Draw your own points", "Click on the map to place people, and try to make a plan fail."
)


class Sketchpad:
    """The sidebar's switch, and the points drawn so far. They travel in the link."""

    def __init__(self) -> None:
        with st.sidebar:
            self.on = controls.control("draw", SWITCH)
        with suppress(ValueError):
            if text := link.take("points"):
                self._keep({"points": [pair.split(",") for pair in text.split()]})
        self.points: list[list[float]] = st.session_state.get("sketch", [])
        if self.on and self.points:
            link.put("points", " ".join(f"{x:g},{y:g}" for x, y in self.points))

    @property
    def places(self) -> Places | None:
        return data.clicked_places(np.array(self.points)) if self.points else None

    @property
    def distinct(self) -> int:
        return len(set(map(tuple, self.points)))

    @property
    def player(self) -> dict[str, Any]:
        """What the player needs in order to take clicks."""
        return {"listeners": {"sketch": self._keep}, "sketch": self.points} if self.on else {}

    @staticmethod
    def _keep(message: dict[str, Any]) -> None:
        points = np.array(message["points"][:MOST], float).reshape(-1, 2).round(2)
        st.session_state.sketch = points[(np.abs(points) < 1e4).all(axis=1)].tolist()

"""Plotly figures on a page.

`st.plotly_chart` tears a chart down and builds it again whenever its figure changes, which flickers and
takes most of a slider's wait. This mounts Plotly's own script once and updates the chart in place.
"""

from collections.abc import Callable
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

SCRIPT = files("fairviz.ui").joinpath("chart.js").read_text(encoding="utf-8")


def _plotly(request: Request) -> FileResponse:
    return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"))


ROUTE = Route("/plotly.min.js", _plotly)


def mount(figure: "Figure", key: str, text_size: int, on_click: Callable[[Any], None] | None) -> None:
    def clicked() -> None:
        if on_click and (point := st.session_state[key].get("click")) is not None:
            on_click(point)

    data = {
        "figure": figure.to_json(validate=False),
        "height": figure.layout.height,
        "name": key.split(":")[0],
        "textSize": text_size,
        "clickable": on_click is not None,
    }
    component = st.components.v2.component("fairviz_chart", js=SCRIPT, isolate_styles=False)
    component(key=key, data=data, on_click_change=clicked)

"""The script that runs on every page, and the address at which it asks whether the page is still live."""

import json
from importlib.resources import files

import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from fairviz.ui.server import host, visitor

SCRIPT = files("fairviz.ui").joinpath("page.js").read_text(encoding="utf-8")


def mount() -> None:
    given = json.dumps(
        {"run": host.RUN, "tab": visitor.tab(), "unfollowed": "unfollowed" in st.session_state}
    )
    st.html(f"<script>{{\n{SCRIPT}\nstart({given});\n}}</script>", unsafe_allow_javascript=True, width=1)


async def _status(request: Request) -> JSONResponse:
    answer = {"run": host.RUN, "open": visitor.is_open(request.path_params["tab"])}
    return JSONResponse(answer, headers={"Cache-Control": "no-store"})


ROUTE = Route("/status/{tab}", _status)

"""Starts the app: `fairviz`, or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from fairviz.ui import frame, page_script, plotting
from fairviz.ui.server import delivery, host, visitor

PAGES = Path(__file__).parent / "pages"


def main() -> None:
    frame.show(PAGES)


app = st.App(
    main,
    routes=[plotting.ROUTE, delivery.ROUTE, page_script.ROUTE],
    middleware=[Middleware(visitor.Cookie)],
    lifespan=host.lifespan,
)

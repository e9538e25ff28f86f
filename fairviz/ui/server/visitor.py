"""Tells browsers apart, so that a refresh finds its own upload again and never another's."""

import secrets

import streamlit as st
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response

from fairviz.ui.server import streamlit_internals

NAME = "fairviz_visitor"


class Cookie(BaseHTTPMiddleware):
    """Gives each browser a random name with its first page."""

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await call_next(request)
        if NAME not in request.cookies and response.headers.get("content-type", "").startswith("text/html"):
            response.set_cookie(NAME, secrets.token_urlsafe(24), httponly=True, samesite="lax")
        return response


def tab() -> str:
    return streamlit_internals.session_id()


def last_tab() -> str | None:
    """The one that this browser last closed or left for another address, as the page's script noted."""
    return st.context.cookies.get("fairviz_last_tab")


def is_open(tab: str) -> bool:
    return streamlit_internals.is_connected(tab)


def browser() -> str:
    """Without cookies, each tab counts as a browser of its own."""
    return st.context.cookies.get(NAME) or tab()

"""The page's address: read on arrival, and rewritten after each run from what the page showed."""

import streamlit as st


def begin(page: str) -> None:
    arrived = st.session_state.get("page") != page
    if arrived:
        st.session_state.incoming = st.query_params.to_dict()
    st.session_state.page = page
    st.session_state.outgoing = {}


def page() -> str:
    return st.session_state.page


def take(name: str) -> str | None:
    """What the address said on arrival. It is given once, so that the visitor's later choices win."""
    return st.session_state.incoming.pop(name, None)


def put(name: str, text: str) -> None:
    """Put this in the address. Never pass a name or value from an upload."""
    st.session_state.outgoing[name] = text


def end() -> None:
    # Whatever the page has not reached yet, because it is still computing, stays in the address.
    address = st.session_state.outgoing | st.session_state.incoming
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)

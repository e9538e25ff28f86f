"""The page's address. It is read once, when a tab opens, and from then on written from the workspace."""

import streamlit as st

from fairviz.ui import session

TOKEN, FOLLOW = "w", "follow"
_SHARING = {"capture": "siting", "plans": "siting"}  # pages that have some settings in common
_MOST = 50  # settings in one link


def begin(page: str) -> None:
    st.session_state.page, st.session_state.outgoing = page, {}
    if "session" not in st.session_state:
        query = st.query_params.to_dict()
        mine = session.begin(query.get(TOKEN, ""))
        if mine.address == (page, query):  # a refresh
            pass
        elif _hash(page, query) in mine.written:  # Back, most likely. Otherwise the page's script adds FOLLOW
            st.session_state.unfollowed = True
        else:
            _follow({name: text for name, text in query.items() if name not in (TOKEN, FOLLOW)})
    session.keep()


def _hash(page: str, query: dict[str, str]) -> int:
    return hash((page, frozenset(query.items())))


def _follow(query: dict[str, str]) -> None:
    """A link states the whole of its page, so what it leaves out goes back to the default."""
    if query:
        workspace, scopes = session.workspace(), (f"{page()}.", f"{shared_scope()}.")
        workspace.presenting = query.pop("present", "") == "1"
        workspace.values = {key: text for key, text in workspace.values.items() if not key.startswith(scopes)}
        workspace.linked = {f"{page()}.{name}": text for name, text in list(query.items())[:_MOST]}


def page() -> str:
    return st.session_state.page


def shared_scope() -> str:
    return _SHARING.get(page(), page())


def is_bare() -> bool:
    """Whether the visitor came by the menu, or typed the page's name alone."""
    return not st.query_params


def take(name: str) -> str | None:
    """What the link said. It is given once, so that the visitor's later choices win."""
    return session.workspace().linked.pop(f"{page()}.{name}", None)


def put(name: str, text: str) -> None:
    """Put this in the address. Never pass a name or value from an upload."""
    st.session_state.outgoing[name] = text


def end() -> None:
    # Whatever the page has not reached yet, because it is still computing, stays in the address.
    scope, mine = f"{page()}.", session.current()
    waiting = {
        key.removeprefix(scope): text for key, text in mine.workspace.linked.items() if key.startswith(scope)
    }
    query = st.session_state.outgoing | waiting | {TOKEN: session.token()}
    mine.address, mine.written[_hash(page(), query)] = (page(), query), None
    session.keep()
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)

"""Which workspace is this tab's. It outlasts a change of page and a refresh, and no other browser can reach it."""

import hashlib
import secrets
import threading
import time
from dataclasses import dataclass, field

import streamlit as st
from cachetools import LRUCache, TTLCache

from fairviz.ui.jobs.memory import weigh
from fairviz.ui.server import host, visitor
from fairviz.workspace.inputs import OWN, Absence
from fairviz.workspace.state import Workspace

KEPT_BYTES = 4 << 30
KEPT_SECONDS = 2 * 3600
_LEAST_BYTES = 1 << 17  # so that the number of workspaces is bounded too


@dataclass(eq=False)
class Session:
    workspace: Workspace
    tab: str = field(default_factory=visitor.tab)
    name: str = field(default_factory=lambda: secrets.token_hex(3))
    address: tuple[str, dict[str, str]] | None = None  # the page and the query that it last wrote
    written: LRUCache[int, None] = field(default_factory=lambda: LRUCache(1_000))  # hashes of all it wrote
    used: float = 0.0
    own_link: bool = False  # this tab's first address was written for this browser
    absence: Absence = "link"  # why an upload that this tab's first address spoke of may not be here


def _size(session: Session) -> int:
    held = [(each.files, each.dataset) for each in session.workspace.inputs.values()]
    return min(weigh(held) + _LEAST_BYTES, KEPT_BYTES)


# By browser and name: a token finds a workspace only together with the cookie, so a shared link finds nothing.
_kept: TTLCache[tuple[str, str], Session] = TTLCache(KEPT_BYTES, KEPT_SECONDS, getsizeof=_size)
_lock = threading.Lock()


def workspace() -> Workspace:
    return current().workspace


def current() -> Session:
    session: Session = st.session_state.session
    if session.tab != visitor.tab():  # another tab took it up while this one was cut off
        session = st.session_state.session = Session(session.workspace.copy())
    return session


def begin(token: str) -> Session:
    """Start this tab from the workspace that `token` names or, without one, from the browser's last closed tab."""
    run, browser, name, uploads = (*token.split("-"), "", "", "")[:4]
    ours = browser == _browser_mark()
    with _lock:
        if ours:
            found = _kept.get((visitor.browser(), name))
        else:
            mine = [each for (owner, _), each in _kept.items() if owner == visitor.browser()]
            closed = [each for each in mine if not visitor.is_open(each.tab)]
            found = max(closed, key=lambda each: (each.tab == visitor.last_tab(), each.used), default=None)
        if found and visitor.is_open(found.tab):
            found = Session(found.workspace.copy(), address=found.address)
        session = st.session_state.session = found or Session(Workspace())
        session.tab, session.own_link, session.absence = visitor.tab(), ours, "link"
    if ours and found is None:
        session.absence = "expired" if run == host.RUN else "restart"
        for kind, inputs in session.workspace.inputs.items():
            if kind[0] in uploads:
                inputs.showing, inputs.absence = OWN, session.absence
    return session


def keep() -> None:
    session = current()
    session.used = time.monotonic()
    with _lock:
        _kept[visitor.browser(), session.name] = session


def token() -> str:
    """For the address. It also tells a later run of the server whose it was, and which uploads were in use."""
    uploads = "".join(kind[0] for kind, inputs in workspace().inputs.items() if inputs.showing == OWN)
    return "-".join(filter(None, (host.RUN, _browser_mark(), current().name, uploads)))


def _browser_mark() -> str:
    return hashlib.sha256(visitor.browser().encode()).hexdigest()[:6]

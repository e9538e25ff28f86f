"""The data that a tab is working on. It survives a change of page, and a refresh in the same browser."""

import secrets
import threading
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st
from cachetools import TTLCache

from fairviz import data
from fairviz.data import Labelled, Places
from fairviz.ui import layout, link, visitor
from fairviz.ui.memory import weigh

Half = Literal["labelled", "places"]
SHELF_BYTES = 4 << 30
SHELF_SECONDS = 2 * 3600
OWN = "own"


@dataclass
class Desk:
    """One half's state. `kept` is for anything else that must outlast a page: uploads, choices, edits."""

    showing: str  # an example's key, or OWN
    own: Any = None  # the visitor's dataset
    kept: dict[str, Any] = field(default_factory=dict)
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    tab: str = field(default_factory=visitor.tab)


# A token in the address finds a desk only together with the browser's cookie, so a shared link finds nothing.
_shelf: TTLCache[tuple[str, str], Desk] = TTLCache(
    SHELF_BYTES, SHELF_SECONDS, getsizeof=lambda desk: min(weigh(desk), SHELF_BYTES)
)
_lock = threading.Lock()


def _examples(half: Half) -> dict[str, str]:
    return data.LABELLED_EXAMPLES if half == "labelled" else data.PLACES_EXAMPLES


def desk(half: Half) -> Desk:
    """This tab's desk. The first call on a page follows the address."""
    key = f"desk.{half}"
    if token := link.take(half):
        with _lock:
            found = _shelf.get((visitor.browser(), token))
        if found and found.tab != visitor.tab() and visitor.is_open(found.tab):
            # A second tab starts from the same data, and then goes its own way.
            found = Desk(found.showing, found.own, {name: copy(each) for name, each in found.kept.items()})
        if found:
            found.tab = visitor.tab()
            st.session_state[key] = found
        st.session_state[f"missing.{half}"] = found is None
    mine: Desk = st.session_state.setdefault(key, Desk(next(iter(_examples(half)))))
    if (example := link.take("example")) in _examples(half):
        mine.showing = example
        st.session_state[f"missing.{half}"] = False
    return mine


def use(dataset: Labelled | Places) -> None:
    """Make this the tab's dataset. Choosing an example keeps the upload at hand."""
    half: Half = "labelled" if isinstance(dataset, Labelled) else "places"
    mine = desk(half)
    mine.showing = dataset.example or OWN
    if dataset.example is None:
        mine.own = dataset
        st.session_state[f"missing.{half}"] = False
    _publish(half, mine)


def labelled() -> Labelled:
    mine = _publish("labelled", desk("labelled"))
    return mine.own if mine.showing == OWN else data.labelled_example(mine.showing)


def places() -> Places:
    mine = _publish("places", desk("places"))
    return mine.own if mine.showing == OWN else data.places_example(mine.showing)


def _publish(half: Half, mine: Desk) -> Desk:
    if mine.showing != OWN:
        link.put("example", mine.showing)
    else:
        st.session_state.outgoing.pop("example", None)
    if mine.own is not None or mine.kept:
        with _lock:
            _shelf[visitor.browser(), mine.token] = mine
        link.put(half, mine.token)
    return mine


def picker(half: Half) -> None:
    """The sidebar's choice of dataset, and a word on a link whose data did not come with it."""
    mine = desk(half)
    names = _examples(half) | ({} if mine.own is None else {OWN: mine.own.name})
    key = f"picker.{half}"
    st.session_state[key] = mine.showing

    def choose() -> None:
        mine.showing, st.session_state[f"missing.{half}"] = st.session_state[key], False

    st.sidebar.selectbox("Data", names, format_func=names.__getitem__, key=key, on_change=choose)
    page, what = (
        ("data", "table, with its label and attributes,") if half == "labelled" else ("points", "points")
    )
    if not layout.presenting():
        st.sidebar.page_link(layout.page(page), label="Use your own data", icon=":material/upload:")
    if st.session_state.get(f"missing.{half}"):
        layout.warning(
            "This link was made from an upload, and links hold no data. You are seeing an example with the "
            f"link's settings. To see the same result, load the same {what} under “Use your own data”."
        )

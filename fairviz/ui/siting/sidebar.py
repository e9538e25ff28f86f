"""The siting pages' controls."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from fairviz.data import Places, Source
from fairviz.errors import InputError
from fairviz.studies.settings import Option
from fairviz.studies.siting.comparing import rivals
from fairviz.studies.siting.settings import METHODS, Siting
from fairviz.studies.siting.sites import Outline, count_sites
from fairviz.ui import controls, layout, session
from fairviz.ui.siting.canvas import Listeners
from fairviz.ui.siting.editor import Editor
from fairviz.views.siting import sentences

LISTED_SITES = 5_000
VIEW = Option(
    "plan",
    "Map",
    "The complaint map colours every candidate site by how many people would rather have it.",
    choices={"plan": "Plan", "complaints": "Complaint map"},
)
FACTOR = Option(
    1.0,
    "A complaint needs rho above",
    "Count only people who would be more than this many times nearer to another site. At 1, any gain counts.",
    low=1.0,
    high=5.0,
    step=0.05,
)


def settings(places: Places | None, method: str) -> Siting:
    """The everyday settings. `method` is the page's default."""
    k: dict[str, Any] = {"default": 3, "high": 20}
    if places is not None:
        low, high = max(1, len(places.fixed)), count_sites(places)
        k = {"default": min(max(places.suggested_k or 5, low), high), "low": low, "high": high}
    options = Siting.options()
    with st.sidebar:
        return Siting(
            controls.control("k", replace(options["k"], **k)),
            controls.control("method", replace(options["method"], default=method)),
        )


def experts(everyday: Siting) -> Siting:
    """Drawn apart from `settings`, so that they can come last."""
    return replace(controls.sidebar(Siting, skip=("k", "method")), k=everyday.k, method=everyday.method)


def switch(name: str, option: Option) -> None:
    """Two plans to flip between. Its value is read beforehand, by `controls.value`."""
    titles = dict(option.choices or {})
    st.radio(
        option.label,
        list(titles),
        format_func=titles.__getitem__,
        key=controls.key(name),
        persist_state="session",
    )


def method_by_arrows(places: Places) -> Listeners:
    """When presenting, the arrow keys go from one method's plan to the next."""
    key, methods = controls.key("method"), [each for each in METHODS if each in rivals(places)]

    def turn(message: dict[str, Any]) -> None:
        at = methods.index(st.session_state[key]) if st.session_state[key] in methods else 0
        st.session_state[key] = methods[(at + int(message["by"])) % len(methods)]

    return {"turn": turn} if layout.presenting() else {}


def complaints() -> tuple[str, float]:
    """Which map to show, and the gain that counts as a complaint."""
    with st.sidebar:
        return controls.control("map", VIEW), round(controls.control("rho", FACTOR), 6)


def fixed_sites(editor: Editor) -> None:
    places, fixed = editor.given, editor.draft.fixed
    if layout.presenting():
        return
    if count_sites(places) > LISTED_SITES:
        with st.sidebar:
            layout.note("To keep a site open, click it and press Fix, or add existing sites under Points.")
        return
    key = f"fixed.{places.digest}"
    st.session_state[key] = list(fixed)
    st.sidebar.multiselect(
        "Sites that must stay",
        [row for row in range(count_sites(places)) if row not in places.fixed],
        format_func=lambda row: f"{places.site_name(row)} (#{row + 1})",
        key=key,
        on_change=lambda: editor.fix(tuple(st.session_state[key])),
        placeholder="Type a name",
        filter_mode="contains",
        select_all=False,
        help="They count toward k, and the rest of the plan is made around them. You can also click a site "
        "on the map and press Fix.",
    )


def plan_upload(editor: Editor) -> None:
    about = "A table with a row for each site: its coordinates, or its name among the candidates."
    _upload("Audit a plan from a file", about, editor.upload)
    if editor.draft.source:
        with st.sidebar:
            layout.note(f"From {editor.draft.source}. {sentences.taken(editor.places, editor.draft.spots)}")


def outline(places: Places) -> Outline | None:
    """The user's own outline. It stays from page to page."""
    kept = session.desk("places").kept
    if places.geographic:
        about = "GeoJSON polygons or lines, such as a city's districts, to draw behind the points."
        _upload("Add an outline to the map", about, lambda source: kept.update(outline=Outline.read(source)))
        if "outline" in kept and not layout.presenting():
            st.sidebar.button(
                "Remove the outline", type="tertiary", on_click=kept.pop, args=("outline", None)
            )
    return kept.get("outline")


def _upload(title: str, about: str, take: Callable[[Source], Any]) -> None:
    """The file is taken once and the widget starts afresh. A bad file changes nothing."""
    if layout.presenting():
        return
    state = st.session_state
    key = f"{title}.{state.get('siting.uploads', 0)}"

    def uploaded() -> None:
        state["siting.uploads"] = state.get("siting.uploads", 0) + 1
        try:
            if file := state[key]:
                take(Source(file.name, file.getvalue()))
        except InputError as error:
            state[f"{title}.error"] = str(error)

    with st.sidebar.expander(title):
        st.file_uploader(about, key=key, on_change=uploaded)
    if error := state.pop(f"{title}.error", None):
        layout.error(f"{error}\nNothing was changed.")

"""The siting pages' controls."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from fairviz.data import Places, Source
from fairviz.progress import Progress
from fairviz.studies.settings import Option
from fairviz.studies.siting.comparing import rivals
from fairviz.studies.siting.settings import METHODS, Siting
from fairviz.studies.siting.sites import Outline, count_sites
from fairviz.ui import controls, layout, session, uploads
from fairviz.ui.jobs import running
from fairviz.ui.siting.canvas import Listeners
from fairviz.ui.siting.problem import ProblemState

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


def k(problem: ProblemState) -> None:
    low, high = problem.edits.k_range(problem.given)
    with st.sidebar:
        controls.draw("k", replace(Siting.options()["k"], low=low, high=high), problem.k, problem.set_k)


def method(problem: ProblemState) -> None:
    with st.sidebar:
        controls.draw("method", Siting.options()["method"], problem.edits.method, problem.set_method)


def experts() -> Siting:
    """Drawn apart from k and the method, so that they can come last."""
    return controls.sidebar(Siting, skip=("k", "method"), shared=True)


def method_by_arrows(problem: ProblemState) -> Listeners:
    """When presenting, the arrow keys go from one method's plan to the next."""
    methods = [each for each in METHODS if each in rivals(problem.given)]

    def turn(message: dict[str, Any]) -> None:
        at = methods.index(problem.edits.method) if problem.edits.method in methods else 0
        problem.set_method(methods[(at + int(message["by"])) % len(methods)])

    return {"turn": turn} if layout.presenting() else {}


def complaints() -> tuple[str, float]:
    """Which map to show, and the gain that counts as a complaint."""
    with st.sidebar:
        return controls.control("map", VIEW), round(controls.control("rho", FACTOR), 6)


def fixed_sites(problem: ProblemState) -> None:
    places = problem.given
    if layout.presenting():
        return
    with st.sidebar:
        if count_sites(places) > LISTED_SITES:
            layout.note(
                "To keep a site open, click it on Plans and press Fix, or add existing sites under Points."
            )
            return
        controls.mirror(
            st.multiselect,
            "Sites that must stay",
            list(problem.edits.fixed),
            lambda rows: problem.fix(tuple(rows)),
            [row for row in range(count_sites(places)) if row not in places.fixed],
            format_func=lambda row: f"{places.site_name(row)} (#{row + 1})",
            key=f"fixed.{places.digest}",
            placeholder="Type a name",
            filter_mode="contains",
            select_all=False,
            help="They count toward k, and the rest of the plan is made around them. On Plans you can also click a "
            "site on the map and press Fix.",
        )


def plan_upload(problem: ProblemState) -> None:
    about = "A table with a row for each site: its coordinates, or its name among the candidates."
    _upload("Audit a plan from a file", about, "plan", problem.upload)


def outline(places: Places) -> Outline | None:
    """The user's own outline. It stays from page to page."""
    workspace = session.workspace()

    def keep(source: Source | None) -> None:
        if source:
            Outline.read(source)
        workspace.outline = source

    if not places.geographic:
        return None
    about = "GeoJSON polygons or lines, such as a city's districts, to draw behind the points."
    _upload("Add an outline to the map", about, "outline", keep)
    if workspace.outline and not layout.presenting():
        st.sidebar.button("Remove the outline", type="tertiary", on_click=keep, args=(None,))
    return running.compute(_read_outline, workspace.outline) if workspace.outline else None


def _read_outline(source: Source, progress: Progress) -> Outline:
    return Outline.read(source)


def _upload(title: str, about: str, name: str, use: Callable[[Source], None]) -> None:
    if not layout.presenting():
        with st.sidebar.expander(title):
            uploads.take(about, name, use)
        uploads.error(name)

"""What surrounds every page: navigation, styles, the workspace and its link, and presenting mode."""

from importlib.resources import files
from pathlib import Path

import streamlit as st

from fairviz.ui import datasets, layout, link, page_script, saving, session
from fairviz.ui.jobs import running

SECTIONS = {
    "": {"home": "Home", "lessons": "Lessons"},
    "Debias a model": {
        "data": "Data",
        "audit": "Audit",
        "inlp": "INLP",
        "constraints": "Constraints",
        "compare": "Compare",
    },
    "Site centers": {"points": "Points", "capture": "Greedy Capture", "plans": "Plans"},
}
STYLE = files("fairviz.ui").joinpath("page.css").read_text(encoding="utf-8")
LARGE_TYPE = files("fairviz.ui").joinpath("presenting.css").read_text(encoding="utf-8")
LOGO = files("fairviz.ui").joinpath("logo.svg").read_text(encoding="utf-8")


def show(folder: Path) -> None:
    st.set_page_config(page_icon=LOGO, layout="wide", initial_sidebar_state=270)
    pages = st.session_state.pages = {
        name: st.Page(folder / f"{name}.py", title=title, url_path=name, default=name == "home")
        for section in SECTIONS.values()
        for name, title in section.items()
    }
    menu = {heading: [pages[name] for name in section] for heading, section in SECTIONS.items()}
    page = st.navigation(menu, position="top")
    st.set_page_config(page_title=f"{page.title} · fairviz")
    if (saved_on := st.session_state.pop("turn_to", None)) in pages:
        st.switch_page(pages[saved_on], query_params={link.TOKEN: session.token()})
    link.begin(page.url_path or "home")
    layout.begin()
    _corner()
    with running.page():
        page.run()
    datasets.show_credit()
    link.end()


def _corner() -> None:
    workspace = session.workspace()
    st.session_state.present = workspace.presenting
    with st.container(key="presenting", horizontal=True, gap="small", vertical_alignment="center"):
        saving.menu()
        st.toggle(
            "Present", key="present", on_change=_present, help="Large type, fewer controls, arrow keys."
        )
        page_script.mount()
    st.html(f"<style>{STYLE}{LARGE_TYPE if workspace.presenting else ''}</style>")
    if workspace.presenting:
        link.put("present", "1")


def _present() -> None:
    session.workspace().presenting = st.session_state.present

"""The Workspace menu: save everything to one file, and open such a file."""

import streamlit as st

from fairviz.data import Source
from fairviz.ui import layout, link, session, uploads
from fairviz.workspace import file


def menu() -> None:
    workspace, page = session.workspace(), link.page()
    with st.popover("Workspace", type="tertiary", key=f"workspace-{st.session_state.get('opened', 0)}"):
        layout.note("Keep your settings, plans, drawing and place in the lessons, in one file.")
        with_data = st.checkbox("Include my data files", key="with-data")
        layout.note(
            "Whoever gets the file can read your data."
            if with_data
            else "The file holds your choices, with the names of columns and values, and no rows of data."
        )
        st.download_button(
            "Save workspace",
            lambda: file.save(workspace, page, with_data),
            file.NAME,
            on_click="ignore",
            icon=":material/download:",
        )
        uploads.take("Open a workspace", "workspace", _open, help="It replaces the work in this tab.")
        uploads.error("workspace")


def _open(source: Source) -> None:
    opened, page = file.load(source)
    for kind, inputs in session.workspace().inputs.items():  # what is loaded here need not be loaded again
        awaiting, showing = opened.inputs[kind], opened.inputs[kind].showing
        for role, loaded in inputs.files.items():
            if awaiting.awaited.get(role) == loaded.name:
                awaiting.attach(role, loaded)
                awaiting.show(showing)
    session.current().workspace = opened
    st.session_state.opened = st.session_state.get("opened", 0) + 1  # a new key closes the menu
    st.session_state.turn_to = page

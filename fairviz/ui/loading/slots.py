"""A place on the page for one file: upload it, pick it from the shared folder, replace it or take it away."""

from collections.abc import Collection
from contextlib import suppress

import streamlit as st

from fairviz.data import Source
from fairviz.errors import InputError
from fairviz.ui import controls, layout, session, uploads
from fairviz.ui.loading import folder
from fairviz.workspace.inputs import Inputs


def slot(inputs: Inputs, role: str, title: str, explanation: str, suffixes: Collection[str]) -> None:
    name = f"{inputs.kind}-{role}"

    def attach(source: Source | None) -> None:
        session.workspace().attach(inputs.kind, role, source)
        st.session_state.attached = st.session_state.get("attached", 0) + 1  # a new key closes Replace

    def pick(shared: str | None) -> None:
        with suppress(InputError):  # it went away after the list was drawn
            attach(folder.source(shared or ""))

    def offer() -> None:
        uploads.take(title, name, attach, help=explanation)
        if shared := folder.files(suffixes):
            more = {"index": None, "placeholder": "Or a shared file", "label_visibility": "collapsed"}
            controls.mirror(st.selectbox, f"{title}, from the shared folder", None, pick, shared, **more)

    with st.container(key=f"slot-{role}"):
        if source := inputs.files.get(role):
            with st.container(border=True, gap="xxsmall"):
                layout.note(title)
                st.text(source.name)
                with st.container(horizontal=True):
                    with st.popover(
                        "Replace", type="tertiary", key=f"{name}-{st.session_state.get('attached')}"
                    ):
                        offer()
                    st.button("Remove", key=f"{name}-remove", type="tertiary", on_click=attach, args=(None,))
            return
        offer()
        if awaited := inputs.awaited.get(role):
            layout.warning(f"The workspace used {awaited} here.")
            st.button("Do without it", key=f"{name}-without", type="tertiary", on_click=attach, args=(None,))

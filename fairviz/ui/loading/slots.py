"""A place on the page for one file: upload it, pick it from the shared folder, or take it away."""

from collections.abc import Collection
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairviz.data import Source
from fairviz.errors import InputError
from fairviz.ui import layout
from fairviz.ui.loading import folder
from fairviz.ui.loading.draft import Draft


def slot(draft: Draft, role: str, title: str, explanation: str, suffixes: Collection[str]) -> None:
    # Streamlit forgets an upload on a change of page, so the draft takes it, and the widget starts afresh.
    key = f"{draft.half}-{role}-{draft.uploads}"

    def attach(source: Source | None) -> None:
        draft.uploads += 1
        draft.attach(role, source)

    def uploaded() -> None:
        if isinstance(upload := st.session_state[key], UploadedFile):
            attach(Source(upload.name, upload.getvalue()))
            context: Any = get_script_run_ctx()
            context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # or it stays in memory

    def picked() -> None:
        if name := st.session_state[f"{key}-folder"]:
            try:
                attach(folder.source(name))
            except InputError:  # it went away after the list was drawn
                attach(None)

    with st.container(key=f"slot-{role}"):
        if source := draft.files.get(role):
            with st.container(border=True):
                with st.container(horizontal=True, vertical_alignment="center"):
                    layout.note(title)
                    st.button("Remove", key=f"{key}-remove", type="tertiary", on_click=attach, args=(None,))
                st.text(source.name)
            return
        st.file_uploader(title, key=key, on_change=uploaded, help=explanation)
        if shared := folder.files(suffixes):
            st.selectbox(
                f"{title}, from the shared folder",
                shared,
                index=None,
                placeholder="Or a shared file",
                label_visibility="collapsed",
                key=f"{key}-folder",
                on_change=picked,
            )

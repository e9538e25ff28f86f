"""The one upload widget. It hands a file over once and starts afresh, so that Streamlit keeps no copy."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fairviz.data import Source
from fairviz.errors import InputError
from fairviz.ui import layout
from fairviz.ui.server import streamlit_internals


def take(label: str, name: str, use: Callable[[Source], Any], **options: Any) -> None:
    """If `use` refuses the file, `error(name)` says why."""
    state = st.session_state
    key = f"upload.{name}.{state.get(f'upload.{name}', 0)}"

    def uploaded() -> None:
        if (upload := state[key]) is None:
            return
        state[f"upload.{name}"] = state.get(f"upload.{name}", 0) + 1
        streamlit_internals.forget_upload(upload)
        try:
            use(Source(upload.name, upload.getvalue()))
        except InputError as refusal:
            state[f"upload.{name}.error"] = str(refusal)

    st.file_uploader(label, key=key, on_change=uploaded, **options)


def error(name: str) -> None:
    if words := st.session_state.pop(f"upload.{name}.error", None):
        layout.error(f"{words}\nNothing was changed.")

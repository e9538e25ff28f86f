"""The foot of a page: downloads, and the command that reproduces the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st

from fairviz.ui import layout


@dataclass(frozen=True)
class Download:
    label: str
    file_name: str
    make: Callable[[], bytes]  # called on the click, on another thread: it must not use Streamlit


def show(command: str | None, downloads: Sequence[Download]) -> None:
    if layout.presenting():
        return
    layout.heading("Take it home", "To save a chart as an image, point at it and press the camera.")
    with st.container(horizontal=True):
        for each in downloads:
            st.download_button(
                each.label, each.make, each.file_name, on_click="ignore", icon=":material/download:"
            )
    if command:
        layout.note("This command gives the same result. Run it in the folder that holds your files.")
        st.code(command, language=None, wrap_lines=True)

"""The script that runs on every page."""

from importlib.resources import files

import streamlit as st

SCRIPT = files("fairviz.ui").joinpath("page.js").read_text(encoding="utf-8")


def mount() -> None:
    st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True, width=1)

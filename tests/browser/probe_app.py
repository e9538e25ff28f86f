"""The app's server around one plain page, which shows what is otherwise kept out of sight."""

import time
import weakref

import streamlit as st
from starlette.middleware import Middleware

from fairviz.errors import InputError
from fairviz.ui import page_script
from fairviz.ui.server import delivery, host, streamlit_internals, visitor

delivery.FILE_SECONDS = streamlit_internals.BUTTON_SECONDS = 3
TABS = []


def refuse():
    raise InputError("There are no rows to save.")


def forget():
    streamlit_internals.forget_upload(st.session_state.upload)


def main():
    with st.container(key="presenting"):
        page_script.mount()
    if visitor.tab() not in TABS:
        TABS.append(visitor.tab())
    st.text(f"tabs open: {[visitor.is_open(tab) for tab in TABS[-2:]]}")
    makers = st.session_state.setdefault("makers", weakref.WeakSet())
    st.text(f"old buttons held: {len(makers)}.")
    st.file_uploader("Kept")
    st.file_uploader("Forgotten", key="upload", on_change=forget)
    st.text(f"uploads held: {st.runtime.get_instance().uploaded_file_mgr._file_count}")
    st.button("Again")
    if st.button("Slowly"):
        time.sleep(2.5)
    mark = st.query_params.get("mark", "").encode()

    def make():  # alike at the start, the middle and the end, which is all that Streamlit's hash reads
        return bytes(200_000) + mark + bytes(2_000_000)

    makers.add(make)
    st.download_button("Large", make, "größe 1.bin", on_click="ignore")
    st.download_button("Refused", refuse, "refused.bin", on_click="ignore")
    st.download_button("Broken", lambda: 1 / 0, "broken.bin", on_click="ignore")


app = st.App(
    main,
    routes=[delivery.ROUTE, page_script.ROUTE],
    middleware=[Middleware(visitor.Cookie)],
    lifespan=host.lifespan,
)

"""The one module that reaches past Streamlit's public interface. Each effect has a test of its own."""

from functools import cache
from typing import Any

from streamlit import net_util, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

__all__ = ["UploadedFile", "forget_upload", "is_connected", "session_id", "stay_offline"]


def _replace(owner: object, name: str, value: object) -> None:
    getattr(owner, name)  # a renamed attribute must fail here, where setting it would do nothing
    setattr(owner, name, value)


def _context() -> Any:
    context = get_script_run_ctx()
    assert context is not None
    return context


def stay_offline() -> None:
    """Keep Streamlit from asking the internet for this machine's addresses.

    It does so when a foreign page tries to connect, and has no option against it.
    """
    _replace(net_util, "get_external_ip", cache(lambda: None))
    _replace(net_util, "get_internal_ip", lambda: None)


def session_id() -> str:
    return _context().session_id


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def forget_upload(upload: UploadedFile) -> None:
    """Drop Streamlit's copy of an upload, which it would keep until the tab closes."""
    _context().uploaded_file_mgr.remove_file(session_id(), upload.file_id)

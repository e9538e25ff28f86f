"""The one module that reaches past Streamlit's public interface. Each effect has a test of its own."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from streamlit import net_util, runtime
from streamlit.proto.ForwardMsg_pb2 import BackendOperationResponse
from streamlit.runtime.backend_operation_handler import DeferredFileHandler
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairviz.errors import InputError

__all__ = ["UploadedFile", "divert_downloads", "forget_upload", "is_connected", "session_id", "stay_offline"]

BUTTON_SECONDS = 10  # how long a download button still works after its page has begun to run again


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


def divert_downloads(prepare: Callable[[Callable[[], Any], str, Mapping[str, str]], Awaitable[str]]) -> None:
    """Answer a click on `st.download_button` with the address from `prepare(make, file_name, cookies)`.

    Streamlit forgets a button's `make` while the button is still on screen, so that is kept a little longer.
    """
    loop, drop = asyncio.get_running_loop(), MediaFileManager._drop_deferred_id
    leaving: dict[str, Any] = {}

    def drop_later(manager: MediaFileManager, file_id: str) -> None:
        leaving[file_id] = manager._deferred_callables.get(file_id)
        drop(manager, file_id)
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(lambda: loop.call_later(BUTTON_SECONDS, leaving.pop, file_id, None))

    async def handle(_: DeferredFileHandler, request: Any, session: str) -> BackendOperationResponse:
        server: Any = runtime.get_instance()
        file_id, response = (
            request.deferred_file.file_id,
            BackendOperationResponse(request_id=request.request_id),
        )
        button = server.media_file_mgr._deferred_callables.get(file_id) or leaving.get(file_id)
        client = server.get_client(session)
        try:
            if not button or not client or button["session_id"] != session:
                raise InputError("This button is out of date. Refresh the page, then press it again.")
            cookies = client.client_context.cookies
            response.deferred_file.url = await prepare(
                button["callable"], button["filename"] or "file", cookies
            )
        except InputError as error:
            response.error_msg = str(error)
        return response

    _replace(MediaFileManager, "_drop_deferred_id", drop_later)
    _replace(DeferredFileHandler, "handle", handle)

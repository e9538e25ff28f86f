"""A visitor without a browser: it speaks Streamlit's own protocol, so that thirty fit on one machine."""

import time
from typing import Self

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class Visitor:
    def __init__(self, url: str, page: str, query: str = "") -> None:
        self.url, self.page, self.query = url, page, query
        self.buttons: dict[str, str] = {}
        self.errors: list[str] = []
        self.busy = False

    async def __aenter__(self) -> Self:
        self._socket = await connect(
            self.url.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._socket.close()

    async def act(self, button: str | None = None) -> float:
        """Load the page or press a button. Gives the seconds until the result, not just a progress bar, is back."""
        start = time.perf_counter()
        await self._run(button)
        while self.busy:
            await self._run(None)
        return time.perf_counter() - start

    async def _run(self, button: str | None) -> None:
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        if button:
            request.rerun_script.widget_states.widgets.add(id=self.buttons[button], trigger_value=True)
        await self._socket.send(request.SerializeToString())
        self.buttons, self.busy = {}, False
        while True:
            reply = ForwardMsg.FromString(await self._socket.recv())
            element = reply.delta.new_element
            if element.HasField("button"):
                self.buttons[element.button.label] = element.button.id
            if element.HasField("exception") or 'class="fv-box fv-error"' in element.html.body:
                self.errors.append(element.exception.message or element.html.body)
            if reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string
            self.busy |= element.HasField("progress")
            if reply.HasField("script_finished") and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN:
                return

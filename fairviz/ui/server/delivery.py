"""Makes a file when its download button is pressed, and hands it to that browser alone.

Streamlit's own store drops such a file when anyone's page runs twice, and serves it to whoever knows a hash of
parts of its content, so that two visitors' files can even be taken for one.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from fairviz.errors import InputError
from fairviz.ui.server import visitor

FILE_SECONDS = 60  # some browsers ask for a file a second time, once the user has confirmed


class File(NamedTuple):
    name: str
    content: bytes
    cookie: str | None


_files: dict[str, File] = {}


async def prepare(make: Callable[[], bytes | str], name: str, cookies: Mapping[str, str]) -> str:
    """The address of the finished file. The message of an `InputError` is shown under the button."""
    try:
        content = await asyncio.to_thread(make)
    except InputError:
        raise
    except Exception as error:
        logging.getLogger(__name__).exception("Could not make %s", name)
        raise InputError("The file could not be made. The app's terminal shows why.") from error
    token = secrets.token_urlsafe(24)
    _files[token] = File(
        name, content.encode() if isinstance(content, str) else content, cookies.get(visitor.NAME)
    )
    asyncio.get_running_loop().call_later(FILE_SECONDS, _files.pop, token)
    return f"/download/{token}"


async def _send(request: Request) -> Response:
    file = _files.get(request.path_params["token"])
    if file is None or file.cookie != request.cookies.get(visitor.NAME):
        return PlainTextResponse("This download has expired. Press its button again.", 404)
    headers = {
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(file.name, safe='')}",
        "Cache-Control": "no-store",
        "Content-Encoding": "identity",  # compressing a large file would hold up every visitor
    }
    return Response(file.content, headers=headers, media_type="application/octet-stream")


ROUTE = Route("/download/{token}", _send)

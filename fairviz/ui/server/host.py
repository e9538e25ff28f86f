"""What the host chose at launch, and what the server does as it starts and stops."""

import os
import secrets
import signal
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fairviz.ui.jobs.pool import POOL
from fairviz.ui.server import delivery, stopping, streamlit_internals

DATA_VARIABLE = "FAIRVIZ_DATA"
WORKSHOP_VARIABLE = "FAIRVIZ_WORKSHOP"
RUN = secrets.token_hex(3)  # tells this run of the server from earlier ones


def data_folder() -> Path | None:
    """The one folder that pages may read, if the host named one."""
    folder = os.environ.get(DATA_VARIABLE)
    return Path(folder).resolve() if folder else None


def workshop() -> bool:
    """Whether visitors are strangers on the local network."""
    return bool(os.environ.get(WORKSHOP_VARIABLE))


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    streamlit_internals.stay_offline()
    streamlit_internals.divert_downloads(delivery.prepare)
    if threading.current_thread() is threading.main_thread() and callable(
        stop := signal.getsignal(signal.SIGINT)
    ):
        stopping.on_interrupt(stop)  # the web server's own stop waits for every connection
    yield
    POOL.cancel_all()

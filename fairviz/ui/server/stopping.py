"""Ctrl+C: an orderly stop if that is quick, and otherwise an abrupt one. The server has nothing to save."""

import logging
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

INTERRUPTED = 130
PATIENCE = 2.0  # seconds; a job that is compiling, or a stalled download, can take far longer


def on_interrupt(stop: Callable[[int, FrameType | None], object]) -> None:
    """Call `stop` on Ctrl+C. End the process soon after, or at once on a second Ctrl+C."""

    def interrupted(number: int, frame: FrameType | None) -> None:
        signal.signal(signal.SIGINT, _end)
        logging.disable()  # work that is cut short is no news
        deadline = threading.Timer(PATIENCE, _end)
        deadline.daemon = True
        deadline.start()
        stop(number, frame)

    signal.signal(signal.SIGINT, interrupted)


def _end(*_: object) -> None:
    import psutil

    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if child.exe() == psutil.Process().exe():  # a solver or UMAP, and not a browser that was opened
                child.kill()
    os._exit(INTERRUPTED)

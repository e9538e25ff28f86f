"""A real server and a real browser, for the browser tests and the page timings."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from playwright.sync_api import Browser, Page, sync_playwright

FAIRVIZ = (sys.executable, "-m", "fairviz", "--no-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SCREEN = {"width": 1366, "height": 768}


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(
    command: Sequence[str] = FAIRVIZ, port_flag: str = "--port", port: int | None = None, **options
) -> Iterator[tuple[str, int]]:
    """Run a server for the length of the block. Gives its address and its process ID."""
    port = port or free_port()
    url = f"http://127.0.0.1:{port}"
    process = subprocess.Popen([*command, port_flag, str(port)], **({"stdout": subprocess.DEVNULL} | options))
    try:
        deadline = time.monotonic() + 300
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health"):
                break
            time.sleep(0.02)
        else:
            raise RuntimeError(f"The server did not start: {command}")
        yield url, process.pid
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def settle(page: Page, timeout: float = 120_000) -> None:
    """Wait until the page has stayed idle, with no job's progress bar, for a few polls in a row."""
    page.evaluate("window.idlePolls = 0")
    page.wait_for_function(
        """() => {
            const idle = document.querySelector('[data-test-script-state="notRunning"] .st-key-presenting')
                && !document.querySelector('[data-testid="stProgress"], [data-testid="stSkeleton"]');
            window.idlePolls = idle ? window.idlePolls + 1 : 0;
            return window.idlePolls > 4;
        }""",
        polling=100,
        timeout=timeout,
    )


def turn_to(page: Page, section: str, name: str) -> None:
    """Change page through the menu, as a visitor does, so that the session lives on."""
    page.get_by_test_id("stTopNavSection").filter(has_text=section).last.click()
    page.get_by_test_id("stTopNavPopover").locator(f"a[href$='/{name}']").click()
    page.wait_for_url(f"**/{name}*")

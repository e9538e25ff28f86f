"""Pages in Chromium beside a one-slider Streamlit page: moving a slider, and starting up."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks import driving
from benchmarks.timing import Row

PEER = "A one-slider Streamlit page"
PEER_COMMAND = (
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("one_slider.py"))),
    *("--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"),
    *("--server.fileWatcherType=none", "--runner.postScriptGC=false"),
)

# From the key press to the frame after the last change to the headline or to any chart. The slider's own
# handle is not counted, since it moves before the server is asked.
WATCH = """() => {
    window.drawn = null;
    addEventListener("keydown", () => { window.pressed = performance.now(); window.drawn = null; }, true);
    new MutationObserver((changes) => {
        const parts = changes.map((each) => each.target.closest ? each.target : each.target.parentElement);
        if (parts.some((each) => each?.closest('[data-testid="stHtml"], .js-plotly-plot')))
            requestAnimationFrame(() => setTimeout(() => { window.drawn = performance.now(); }));
    }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
}"""


def slider_seconds(browser: Browser, url: str) -> float:
    """The median of twelve moves."""
    page = browser.new_page(viewport=driving.SCREEN)
    page.goto(url)
    page.locator(".fv-finding").wait_for(timeout=120_000)
    page.get_by_test_id("stProgress").wait_for(state="detached", timeout=120_000)
    page.wait_for_timeout(3000)
    page.evaluate(WATCH)
    page.get_by_test_id("stMain").get_by_role("slider").first.focus()
    times = []
    for key in (["ArrowRight"] * 3 + ["ArrowLeft"] * 3) * 2:
        page.keyboard.press(key)
        page.wait_for_function("window.drawn", polling=200)
        page.wait_for_timeout(1400)
        times.append(page.evaluate("window.drawn - window.pressed") / 1000)
    page.close()
    return statistics.median(times)


def launch_seconds(browser: Browser, ours: bool, first_ever: bool) -> float:
    """From starting the command until the example, or the peer's slider, is on the screen."""
    page = browser.new_page(viewport=driving.SCREEN)
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | ({"NUMBA_CACHE_DIR": empty} if first_ever else {})
        command, flag = (driving.FAIRVIZ, "--port") if ours else (PEER_COMMAND, "--server.port")
        start = time.perf_counter()
        with driving.serve(command, flag, env=environment) as (url, _):
            page.goto(url)
            shown = page.locator("canvas") if ours else page.get_by_test_id("stSlider")
            while not shown.first.is_visible():
                page.wait_for_timeout(20)
            seconds = time.perf_counter() - start
    page.close()
    return seconds


def rows(data: Path | None) -> Iterator[Row]:
    with driving.chromium() as browser:
        with driving.serve(PEER_COMMAND, "--server.port") as (url, _):
            peer = slider_seconds(browser, url)
        with driving.serve() as (url, _):
            for name, page in (("step", "inlp"), ("slack", "constraints")):
                for example in ("synthetic", "adult"):
                    ours = slider_seconds(browser, f"{url}/{page}?example={example}")
                    yield Row(f"Moving the {name} slider until drawn, {example}", PEER, ours, peer, 1 / 4)
        peer = statistics.median(launch_seconds(browser, False, False) for _ in range(3))
        for first_ever, job in ((False, "after launch"), (True, "with nothing compiled yet")):
            ours = statistics.median(launch_seconds(browser, True, first_ever) for _ in range(3))
            yield Row(f"First example visible {job}", PEER, ours, peer, 1 / 3)

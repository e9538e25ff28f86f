"""Each thing that fairviz does to Streamlit's insides, by its effect."""

import asyncio
import os
import socket
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from benchmarks import driving
from benchmarks.visitors import Visitor
from fairviz.ui.server import streamlit_internals

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def probe():
    root = HERE.parents[1]
    command = [sys.executable, "-m", "streamlit", "run", HERE / "probe_app.py", "--server.headless=true"]
    environment = os.environ | {"PYTHONPATH": str(root)}
    with driving.serve(command, "--server.port", cwd=root, env=environment) as (url, _):
        yield url


def button(page, name):
    return page.get_by_role("button", name=name).last


def download(page, name):
    page.wait_for_timeout(150)  # Chromium drops the eleventh download within a second
    with page.expect_download() as started:
        button(page, name).click()
    return started.value


@contextmanager
def others_rerunning(url, page):
    """Three visitors whose pages run without a pause."""
    over, runs = threading.Event(), []

    async def rerun():
        async with Visitor(url, page) as visitor:
            while not over.is_set():
                runs.append(await visitor.act())

    async def crowd():
        await asyncio.gather(rerun(), rerun(), rerun())

    thread = threading.Thread(target=asyncio.run, args=(crowd(),))
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
    assert len(runs) > 3


def test_a_foreign_page_does_not_send_streamlit_to_the_internet(monkeypatch):
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, getattr(net_util, name))  # put back after the test
    streamlit_internals.stay_offline()
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert not attempts


def test_a_renamed_attribute_stops_the_launch(monkeypatch):
    monkeypatch.delattr(net_util, "get_external_ip")
    with pytest.raises(AttributeError):
        streamlit_internals.stay_offline()


def test_tabs_are_told_apart_and_a_closed_one_is_known(probe, visit):
    first, second = visit(probe), visit(probe)
    expect(second.get_by_text("tabs open: [True, True]")).to_be_visible()
    first.close()
    second.wait_for_timeout(500)
    button(second, "Again").click()
    expect(second.get_by_text("tabs open: [False, True]")).to_be_visible()


def test_a_forgotten_upload_leaves_streamlits_memory(probe, visit):
    page = visit(probe)
    for place in (0, 1):
        file = {"name": f"{place}.csv", "mimeType": "text/csv", "buffer": b"x,y"}
        page.locator("input[type=file]").nth(place).set_input_files(file)
        expect(page.get_by_text(file["name"])).to_be_visible()
        driving.settle(page)
        expect(page.get_by_text("uploads held: 1")).to_be_visible()


def test_every_download_arrives_while_others_keep_the_server_busy(server, visit):
    page = visit("/plans?example=georgia&k=3")
    with others_rerunning(server, "lessons"):
        files = [download(page, "Sites (CSV)").path().read_text(encoding="utf-8") for _ in range(12)]
    assert len(set(files)) == 1 and len(files[0].splitlines()) == 4


def test_a_button_works_while_its_page_runs_again_and_is_let_go_later(probe, visit):
    page = visit(probe)
    with others_rerunning(probe, ""):
        button(page, "Slowly").click()
        page.wait_for_timeout(500)
        assert download(page, "Large").path().stat().st_size == 2_200_000
    for pause in (0, 0, 3500):
        driving.settle(page)
        page.wait_for_timeout(pause)
        button(page, "Again").click()
    expect(page.get_by_text("old buttons held: 1.")).to_be_visible()


def test_a_file_reaches_only_the_browser_that_asked_and_not_for_long(probe, visit):
    mine, theirs = visit(f"{probe}?mark=mine"), visit(f"{probe}?mark=your")
    file = download(mine, "Large")
    assert theirs.request.get(file.url).status == 404
    assert mine.request.get(file.url).status == 200
    assert b"your" in download(theirs, "Large").path().read_bytes()
    assert b"mine" in file.path().read_bytes() and file.suggested_filename == "größe 1.bin"
    mine.wait_for_timeout(3500)
    assert mine.request.get(file.url).status == 404


def test_a_download_that_fails_says_so(probe, visit):
    page = visit(probe)
    for name, words in (("Refused", "There are no rows to save."), ("Broken", "could not be made")):
        button(page, name).click()
        expect(page.get_by_text(words)).to_be_visible()
    page.context.clear_cookies()
    button(page, "Large").click()
    expect(page.get_by_role("alert")).to_contain_text("The download failed")

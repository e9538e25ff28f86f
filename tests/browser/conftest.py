"""`visit` opens a page as a new visitor. A traceback, script error or outside request fails the test."""

import pytest
from playwright.sync_api import expect

from benchmarks import driving

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def data_folder(tmp_path_factory):
    """The server's --data folder."""
    return tmp_path_factory.mktemp("shared")


@pytest.fixture(scope="session")
def server(data_folder):
    with driving.serve([*driving.FAIRVIZ, "--data", str(data_folder)]) as (url, _):
        yield url


@pytest.fixture(scope="session")
def browser():
    with driving.chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    contexts, faults = [], []

    def note_outside(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(f"request to {request.url}")

    def new_page(**options):
        contexts.append(browser.new_context(**({"viewport": driving.SCREEN} | options)))
        contexts[-1].set_default_timeout(30_000)
        contexts[-1].on("request", note_outside)
        contexts[-1].on("weberror", lambda error: faults.append(str(error.error)))
        return contexts[-1].new_page()

    yield new_page
    for context in contexts:
        for page in context.pages:
            faults += page.get_by_test_id("stException").all_inner_texts()
        context.close()
    assert not faults


@pytest.fixture
def visit(server, new_page):
    def visit(address, **options):
        page = new_page(**options)
        page.goto(address if address.startswith("http") else server + address)
        driving.settle(page)
        return page

    return visit


@pytest.fixture
def open_offline(new_page):
    """Open a saved report with the network blocked."""

    def open_offline(path):
        page = new_page(offline=True)
        page.goto(path.as_uri())
        return page

    return open_offline

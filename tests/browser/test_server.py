"""Starting, stopping and restarting the real command."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks import driving, workshop

posix = pytest.mark.skipif(os.name == "nt", reason="Sends Ctrl+C to a process group.")


def notice(page):
    return page.get_by_text("This page is not live")


def interrupt(pid):
    """Ctrl+C as a terminal sends it. Gives the exit status, once no worker is left."""
    process = psutil.Process(pid)
    workers = process.children(recursive=True)
    os.killpg(pid, signal.SIGINT)
    status = process.wait(20)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(workers, 3)[1])
    return status


def test_an_open_page_says_that_the_server_is_down_and_reloads_when_it_is_back(visit):
    port = driving.free_port()
    with driving.serve(port=port) as (url, _):
        page = visit(f"{url}/plans?example=georgia&k=3")
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.wait_for_timeout(2500)
        assert not [each for each in asked if "/status/" in each]
    expect(notice(page)).to_be_visible()
    page.evaluate("window.old = true")
    with driving.serve(port=port):
        expect(notice(page)).to_have_count(0)
        driving.settle(page)
        assert page.evaluate("window.old") is None
        with page.expect_download() as started:
            page.get_by_role("button", name="Sites (CSV)").click()
        assert len(started.value.path().read_bytes().splitlines()) == 4


def test_a_dropped_connection_is_shown_and_mended_in_place(server, new_page):
    page = new_page()
    page.add_init_script(
        "window.WebSocket = class extends WebSocket { constructor(...all) { super(...all); window.line = this; } }"
    )
    page.goto(f"{server}/lessons")
    driving.settle(page)
    page.context.set_offline(True)
    page.evaluate("window.old = true, line.close()")
    expect(notice(page)).to_be_visible()
    page.context.set_offline(False)
    expect(notice(page)).to_have_count(0)
    page.get_by_role("button", name="Start lesson 1").click()
    expect(page.locator(".fv-question")).to_contain_text("Lesson 1")
    assert page.evaluate("window.old")


def test_charts_appear_although_their_script_was_lost_on_the_way(server, new_page):
    page = new_page()
    page.route("**/plotly.min.js", lambda route: route.abort(), times=1)
    page.goto(f"{server}/plans?example=georgia&k=3")
    expect(page.locator(".js-plotly-plot").first).to_be_visible()


@pytest.mark.parametrize("flags", [[], ["--workshop"]])
def test_a_port_in_use_is_refused_before_anything_else(flags):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        ended = subprocess.run([*driving.FAIRVIZ, *flags, "--port", port], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert ended.stderr.startswith(f"fairviz: Port {port} is in use.")


@posix
@pytest.mark.parametrize(
    ("address", "button"), [("/lessons", "Start lesson 1"), ("/compare?example=adult&seed=5", "Stop")]
)
def test_ctrl_c_is_quiet_with_a_page_open_and_work_under_way(address, button, new_page, tmp_path):
    log = tmp_path / "errors.txt"
    with log.open("w") as errors, driving.serve(stderr=errors, start_new_session=True) as (url, pid):
        page = new_page()
        page.goto(url + address)
        expect(page.get_by_role("button", name=button)).to_be_visible()
        before = log.read_text()
        assert interrupt(pid) == 130
    assert log.read_text() == before


@posix
@pytest.mark.parametrize("heartbeat", ["lambda: progress(0, '')", "lambda: time.sleep(600)"])
def test_ctrl_c_ends_a_jobs_process_even_if_the_job_does_not_listen(heartbeat, tmp_path):
    program = f"""if True:
        import sys, time
        from fairviz import cli, parallel
        from fairviz.ui.jobs.pool import POOL, Owner

        def work(progress):
            with parallel.killable({heartbeat}) as call:
                call(exec, "import time; print('working', flush=True); time.sleep(600)")

        POOL.submit(work, (), Owner("", "", ""))
        sys.exit(cli.main())
    """
    said, log = tmp_path / "said.txt", tmp_path / "errors.txt"
    with said.open("w") as output, log.open("w") as errors:
        command = [sys.executable, "-c", program, "--no-browser"]
        with driving.serve(command, stdout=output, stderr=errors, start_new_session=True) as (_, pid):
            while "working" not in said.read_text() and not log.read_text():
                time.sleep(0.1)
            assert interrupt(pid) == 130
    assert log.read_text() == ""


@posix
def test_ctrl_c_is_quiet_while_a_workshop_is_prepared():
    command = [*driving.FAIRVIZ, "--workshop", "--port", str(driving.free_port())]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as process:
        try:
            assert "%" in process.stderr.readline()
            assert interrupt(process.pid) == 130
            assert all("%" in line for line in process.stderr)
        finally:
            process.kill()


def test_a_workshop_takes_several_visitors_through_the_lessons(visit, tmp_path):
    async def lessons(url):
        return await asyncio.gather(*(workshop.walk(url, 1 + seat % 4, seat, (0, 0)) for seat in range(6)))

    log = tmp_path / "said.txt"
    with log.open("w") as said, driving.serve([*driving.FAIRVIZ, "--workshop"], stdout=said) as (url, _):
        assert f":{url.rpartition(':')[2]}/lessons" in log.read_text(encoding="utf-8")
        with ThreadPoolExecutor(1) as aside:
            walks = aside.submit(asyncio.run, lessons(url))
            one, other = visit(f"{url}/lessons"), visit(f"{url}/lessons")
            one.get_by_role("button", name="Start lesson 2").click()
            expect(one.locator(".fv-question")).to_contain_text("Lesson 2")
            other.reload()
            expect(other.get_by_role("button", name="Start lesson 2")).to_be_visible()
            assert all(len(clicks) >= 5 for clicks in walks.result())

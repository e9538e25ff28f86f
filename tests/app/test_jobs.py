import threading
from dataclasses import dataclass

import numpy as np
import pytest

from fairviz.errors import InputError
from fairviz.ui.jobs.pool import JOBS_PER_BROWSER, Cancelled, Owner, Pool, key_of

ANN, BOB = Owner("ann", "page", "tab 1"), Owner("bob", "page", "tab 2")


@pytest.fixture
def pool():
    pool = Pool(cache_bytes=1_000_000)
    yield pool
    pool.cancel_all()


def done(job):
    assert job.done.wait(60)
    return job


def until(gate, progress):
    while not gate.wait(0.01):
        progress(0.5, "Waiting")
    return "through"


def test_visitors_share_one_run_keyed_by_digest(pool):
    @dataclass(eq=False)
    class Data:
        digest: str

    calls = []

    def work(data, progress):
        calls.append(data.digest)

    for owner, digest in [(ANN, "a"), (BOB, "a"), (BOB, "b")]:
        done(pool.submit(work, (Data(digest),), owner))
    assert calls == ["a", "b"]


def test_a_job_stops_only_with_its_last_owner(pool):
    gate = threading.Event()
    job = pool.submit(until, (gate,), ANN)
    assert pool.submit(until, (gate,), BOB) is job
    pool.keep_only(ANN, set(), lambda tab: True)
    assert not job.cancelled
    pool.keep_only(BOB, set(), lambda tab: True)
    assert isinstance(done(job).error, Cancelled)
    gate.set()
    assert done(pool.submit(until, (gate,), ANN)).result == "through"


@pytest.mark.parametrize("first_tab_is_open", [True, False])
def test_stop_reaches_a_job_from_before_a_refresh_but_not_another_tabs(pool, first_tab_is_open):
    job = pool.submit(until, (threading.Event(),), ANN)
    pool.keep_only(ANN._replace(tab="new"), set(), lambda tab: first_tab_is_open)
    assert job.cancelled != first_tab_is_open


def test_one_visitor_cannot_fill_the_pool(pool):
    jobs = [pool.submit(until, (threading.Event(),), ANN._replace(tab=str(i))) for i in range(40)]
    assert [job for job in jobs if not job.cancelled] == [*jobs[: JOBS_PER_BROWSER - 1], jobs[-1]]
    assert done(pool.submit(lambda progress: 1, (), BOB)).result == 1


def test_a_generator_shows_its_first_item_before_its_last(pool):
    gate = threading.Event()

    def steps(progress):
        yield "first"
        yield until(gate, progress)

    job = pool.submit(steps, (), ANN)
    assert job.started.wait(60) and job.result == ("first",)
    gate.set()
    assert done(job).result == ("first", "through")


def test_results_are_bounded_in_bytes(pool):
    def block(number, size, progress):
        return {"nested": [np.zeros(size, np.uint8)]}

    for number in range(10):
        done(pool.submit(block, (number, 300_000), ANN))
    assert [n for n in range(10) if pool.find(key_of(block, (n, 300_000)))] == [7, 8, 9]
    assert pool.find(done(pool.submit(block, (0, 5_000_000), ANN)).key)


def test_bad_input_is_kept_without_its_traceback(pool):
    def fail(progress):
        raise InputError("Row 3 is wrong.")

    error = done(pool.submit(fail, (), ANN)).error
    assert (str(error), error.__traceback__) == ("Row 3 is wrong.", None)


def test_results_go_with_the_last_lease_on_their_upload(pool):
    class Lease:
        pass

    job, leases = done(pool.submit(lambda progress: 1, (), ANN)), [Lease(), Lease()]
    pool.lease(job, leases[0])
    pool.lease(job, leases[1])
    for kept in (job, None):
        leases.pop()
        pool.drop_unleased()
        assert pool.find(job.key) is kept

"""A real Dask cluster of two worker processes gives what threads give, also when a worker dies."""

import os
import signal
import threading

import pytest
from distributed import Client, LocalCluster

from benchmarks.driving import free_port
from fairviz import InputError, parallel


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def killed(client):
    """Kills the first worker seen at work, and lists it."""
    client.wait_for_workers(2)
    pids, killed, finished = client.run(os.getpid), [], threading.Event()

    def watch():
        while not killed and not finished.wait(0.02):
            for worker in [worker for worker, tasks in client.processing().items() if tasks][:1]:
                os.kill(pids[worker], signal.SIGKILL)
                killed.append(worker)

    watcher = threading.Thread(target=watch)
    watcher.start()
    yield killed
    finished.set()
    watcher.join()


def test_sweeps_run_on_the_workers(client):
    with parallel.scheduler(client.scheduler.address):
        pids = set(parallel.sweep(os.getpid, [()] * 8, local_jobs=1))
    assert pids <= set(client.run(os.getpid).values())


def test_a_sweep_over_k_gives_the_same_plans(client, command):
    words = ("cluster", "--example", "georgia", "-k", 4, "--sweep", "2..5", "--json")
    assert command(*words, "--scheduler", client.scheduler.address) == command(*words)


def test_the_comparison_survives_a_dying_worker(client, killed, command, people):
    people.to_csv("people.csv", index=False)
    words = ("compare", "people.csv", "--label", "hired", "--attributes", "sex,age", "--json")
    assert command(*words, "--scheduler", client.scheduler.address) == command(*words)
    assert killed


def test_no_scheduler_there_is_said_in_words(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.2)
    with (
        pytest.raises(InputError, match="No Dask scheduler"),
        parallel.scheduler(f"tcp://127.0.0.1:{free_port()}"),
    ):
        pass

"""Jobs as a page sees them: a result at once if it is known, and otherwise progress and a way to stop."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import streamlit as st

from fairviz.errors import InputError
from fairviz.ui import layout, link, session
from fairviz.ui.jobs.pool import POOL, Job, Owner, key_of
from fairviz.ui.server import visitor

T = TypeVar("T")
STOPPED = "Stopped before the result was ready."
PATIENCE = 0.7  # seconds that a page waits before it shows progress instead


class Halt(Exception):
    """Ends a page early. Unlike `st.stop`, it lets the frame finish."""


def halt() -> NoReturn:
    raise Halt


def compute(function: Callable[..., T], *arguments: Any) -> T:
    """`function(*arguments, progress=...)`, cached. Until it is ready, the page ends here with progress.

    Arguments must be hashable or have a `digest`. An `InputError` is raised again on the page.
    """
    result = attempt(function, *arguments)
    return halt() if result is None else result


def attempt(function: Callable[..., T], *arguments: Any) -> T | None:
    """As `compute`, but the page goes on, with None, while the job runs."""
    if (key := key_of(function, arguments)) in _stopped():
        _offer_restart(key, STOPPED)
        return None
    job = _start(function, arguments)
    if job.done.wait(PATIENCE):
        return _result(job)
    _progress(job, None)
    return None


def stream(function: Callable[..., Iterator[T]], *arguments: Any) -> tuple[tuple[T, ...], bool]:
    """What a generator has yielded so far, and whether no more will come. The page runs again as more arrives."""
    if (key := key_of(function, arguments)) in _stopped():
        so_far = _stopped()[key]
        with st.sidebar if so_far else st.container():
            _offer_restart(key, "Stopped. What had finished is shown." if so_far else STOPPED)
        return (so_far, True) if so_far else halt()
    job = _start(function, arguments)
    job.started.wait(PATIENCE)
    if job.done.is_set():
        return _result(job), True
    so_far = job.result
    with st.sidebar if so_far else st.container():  # out of the way, so that the result stays still
        _progress(job, so_far)
    return (so_far, False) if so_far else halt()


def lease(held: object) -> None:
    """From here on, this page's results come from an upload, and are kept only while `held` lives."""
    st.session_state.lease = held


def finished(function: Callable[..., Any], *arguments: Any) -> bool:
    job = POOL.find(key_of(function, arguments))
    return job is not None and job.done.is_set()


@contextmanager
def page() -> Iterator[None]:
    """Around a page: shows bad input plainly, and gives up the jobs that the page no longer asks for."""
    st.session_state.wanted, st.session_state.lease = set(), None
    POOL.drop_unleased()
    try:
        yield
    except Halt:
        pass
    except InputError as error:
        layout.error(str(error))
    POOL.keep_only(_owner(), st.session_state.wanted, visitor.is_open)


def _owner() -> Owner:
    return Owner(visitor.browser(), link.page(), visitor.tab())


def _stopped() -> dict[Hashable, Any]:
    return session.workspace().stopped


def _start(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Job:
    job = POOL.submit(function, arguments, _owner())
    st.session_state.wanted.add(job.key)
    if st.session_state.lease:
        POOL.lease(job, st.session_state.lease)
    return job


def _offer_restart(key: Hashable, words: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        layout.note(words, width="content")
        st.button("Start again", key=f"start-{hash(key)}", on_click=_stopped().pop, args=(key, None))


def _result(job: Job) -> Any:
    if isinstance(job.error, InputError):
        raise type(job.error)(*job.error.args)
    if job.error is not None:
        POOL.forget(job)  # such as a lack of memory: worth another try
        raise job.error
    return job.result


def _progress(job: Job, shown: Any) -> None:
    def stop() -> None:
        if not job.done.is_set():
            _stopped()[job.key] = job.result

    @st.fragment(run_every=0.4)
    def bar() -> None:
        if bar_has_run and (job.done.is_set() or job.result is not shown):
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.share)
            layout.note(job.doing + "…", width="content")

    # The button stands outside the fragment and before its changing words, so that no rerun can take its click.
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Stop", f"stop-{hash(job.key)}", on_click=stop, type="tertiary", icon=":material/stop_circle:"
        )
        bar_has_run = False
        bar()
        bar_has_run = True

"""Jobs as a page sees them: a result at once if it is known, and otherwise progress and a way to stop."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import streamlit as st

from fairviz.errors import InputError
from fairviz.ui import layout, link, visitor
from fairviz.ui.jobs import POOL, Job, Owner, key_of

T = TypeVar("T")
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
    job = _start(function, arguments)
    if job is None:
        return None
    if job.done.wait(PATIENCE):
        return _result(job)
    _progress(job, None)
    return None


def stream(function: Callable[..., Iterator[T]], *arguments: Any) -> tuple[tuple[T, ...], bool]:
    """What a generator has yielded so far, and whether that is all. The page runs again as more arrives."""
    job = _start(function, arguments)
    if job is None:
        halt()
    job.started.wait(PATIENCE)
    if job.done.is_set():
        return _result(job), True
    so_far = job.result
    with st.sidebar if so_far else st.container():  # out of the way, so that the result stays still
        _progress(job, so_far)
    return (so_far, False) if so_far else halt()


def known(function: Callable[..., Any], *arguments: Any) -> bool:
    """Whether this job is finished or under way: for work that waits for a button."""
    return POOL.find(key_of(function, arguments)) is not None


def finished(function: Callable[..., Any], *arguments: Any) -> bool:
    job = POOL.find(key_of(function, arguments))
    return job is not None and job.done.is_set()


@contextmanager
def page() -> Iterator[None]:
    """Around a page: shows bad input plainly, and gives up the jobs that the page no longer asks for."""
    st.session_state.wanted = set()
    st.session_state.bars = 0
    try:
        yield
    except Halt:
        pass
    except InputError as error:
        layout.error(str(error))
    POOL.keep_only(_owner(), st.session_state.wanted, visitor.is_open)


def _owner() -> Owner:
    return Owner(visitor.browser(), link.page(), visitor.tab())


def _stopped() -> set[Hashable]:
    return st.session_state.setdefault("stopped", set())


def _button_key(name: str) -> str:
    st.session_state.bars += 1
    return f"{name}-{st.session_state.bars}"


def _start(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Job | None:
    key = key_of(function, arguments)
    if key in _stopped():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text("Stopped.")
            st.button("Start again", key=_button_key("start"), on_click=_stopped().discard, args=(key,))
        return None
    st.session_state.wanted.add(key)
    return POOL.submit(function, arguments, _owner())


def _result(job: Job) -> Any:
    if isinstance(job.error, InputError):
        raise type(job.error)(*job.error.args)
    if job.error is not None:
        POOL.forget(job)  # such as a lack of memory: worth another try
        raise job.error
    return job.result


def _progress(job: Job, shown: Any) -> None:
    key = _button_key("stop")

    @st.fragment(run_every=0.4)
    def bar() -> None:
        if bar_has_run and (job.done.is_set() or job.result is not shown):
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.share)
            layout.note(job.doing + "…", width="content")
            if st.button("Stop", key=key, type="tertiary", icon=":material/stop_circle:"):
                _stopped().add(job.key)
                st.rerun()

    bar_has_run = False
    bar()
    bar_has_run = True

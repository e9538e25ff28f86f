"""Background work on a bounded pool: shared between visitors, kept while it fits, stopped when unwanted."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakSet

from cachetools import LRUCache

from fairviz.errors import InputError
from fairviz.ui.jobs.memory import release, weigh

WORKERS = 16
JOBS_PER_BROWSER = 4  # so that no visitor can fill the pool
CACHE_BYTES = 1 << 30
HEAVY_SECONDS = 1.0  # after a job this long, releasing memory is worth its pause


class Owner(NamedTuple):
    browser: str
    page: str
    tab: str


class Cancelled(Exception):
    """Raised inside a job's progress callback."""


@dataclass(eq=False)
class Job:
    """`result` is what the function returned or, for a generator, a tuple of what it has yielded so far."""

    key: Hashable
    result: Any = None
    error: Exception | None = None
    share: float = 0.0
    doing: str = "Starting"
    size: int = 0
    cancelled: bool = False
    owners: set[Owner] = field(default_factory=set)
    leases: WeakSet[Any] = field(default_factory=WeakSet)  # of the uploads that it was computed from
    done: threading.Event = field(default_factory=threading.Event)
    started: threading.Event = field(default_factory=threading.Event)  # there is something to show

    def report(self, share: float, doing: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.share, self.doing = min(max(share, 0.0), 1.0), doing


def key_of(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Hashable:
    """An argument counts by its `digest` if it has one, and otherwise by its value."""

    def part(value: Any) -> Hashable:
        return tuple(map(part, value)) if isinstance(value, tuple) else getattr(value, "digest", value)

    return function.__module__, function.__qualname__, part(arguments)


class Pool:
    def __init__(self, cache_bytes: int = CACHE_BYTES) -> None:
        self._threads = ThreadPoolExecutor(WORKERS, "fairviz-job")
        self._lock = threading.Lock()
        self._running: dict[Hashable, Job] = {}
        self._leased: WeakSet[Job] = WeakSet()
        # A result larger than the whole cache stays until the next one arrives, or it could never be shown.
        self._finished: LRUCache[Hashable, Job] = LRUCache(cache_bytes, lambda j: min(j.size, cache_bytes))

    def find(self, key: Hashable) -> Job | None:
        with self._lock:
            return self._finished.get(key) or self._running.get(key)

    def submit(self, function: Callable[..., Any], arguments: tuple[Any, ...], owner: Owner) -> Job:
        """The job for `function(*arguments, progress=...)`, started now unless it is known already."""
        key = key_of(function, arguments)
        with self._lock:
            if job := self._finished.get(key):
                return job
            if key not in self._running:
                self._running[key] = Job(key)
                self._threads.submit(self._run, self._running[key], function, arguments)
            job = self._running[key]
            job.owners.add(owner)
            held = {
                each: {o for o in each.owners if o.browser == owner.browser}
                for each in self._running.values()
            }
            # Past the quota, the newest of the others gives way: it has the least to lose.
            for other in [each for each in held if held[each] and each is not job][JOBS_PER_BROWSER - 1 :]:
                self._disown(other, held[other])
            return job

    def keep_only(self, owner: Owner, keys: set[Hashable], is_open: Callable[[str], bool]) -> None:
        """Give up the owner's other jobs, and those left on this page by its closed or refreshed tabs.

        A job stops when its last owner does.
        """
        with self._lock:
            for job in [each for each in self._running.values() if each.key not in keys]:
                here = {each for each in job.owners if each[:2] == owner[:2]}
                self._disown(job, {each for each in here if each == owner or not is_open(each.tab)})

    def lease(self, job: Job, lease: object) -> None:
        """Keep the job only while this object, or another that leased it, lives."""
        with self._lock:
            job.leases.add(lease)
            self._leased.add(job)

    def drop_unleased(self) -> None:
        with self._lock:
            dropped = [job for job in self._leased if not job.leases]
            for job in dropped:
                self._leased.discard(job)
                if self._running.get(job.key) is job:
                    self._disown(job, set(job.owners))
                elif self._finished.get(job.key) is job:
                    del self._finished[job.key]
        if dropped:
            dropped.clear()
            threading.Timer(HEAVY_SECONDS, release).start()  # once the page has let go too

    def forget(self, job: Job) -> None:
        with self._lock:
            self._finished.pop(job.key, None)

    def cancel_all(self) -> None:
        with self._lock:
            for job in list(self._running.values()):
                self._disown(job, set(job.owners))

    def _disown(self, job: Job, owners: set[Owner]) -> None:
        job.owners -= owners
        if not job.owners:
            job.cancelled = True
            del self._running[job.key]

    def _run(self, job: Job, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        start = time.monotonic()
        try:
            job.report(0.0, "Starting")
            result = function(*arguments, progress=job.report)
            if isinstance(result, Iterator):
                for item in result:
                    job.result = (*(job.result or ()), item)
                    job.started.set()
                    job.report(job.share, job.doing)
            else:
                job.result = result
            job.size = weigh(job.result, without=arguments)
        except InputError as error:
            job.error = type(error)(*error.args)  # without the traceback, which holds the data
        except Cancelled:
            job.error = Cancelled()
        except Exception as error:
            job.error = error
        job.size += 1024
        with self._lock:
            if not job.cancelled:
                self._finished[job.key] = self._running.pop(job.key)
        job.done.set()
        job.started.set()
        if time.monotonic() - start > HEAVY_SECONDS:
            release()


POOL = Pool()

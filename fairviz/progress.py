"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable
from dataclasses import dataclass

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and a few plain words. It raises to stop the work."""


def silent(share: float, doing: str) -> None:
    """Ignore progress."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a stage that covers `start` to `end` of the whole."""
    return lambda share, doing: progress(start + share * (end - start), doing)


@dataclass(eq=False)
class Tracker:
    """Adds up the progress of tasks on this machine's threads, from a share for each."""

    progress: Progress
    shares: list[float]

    def report(self, task: int, share: float, doing: str) -> None:
        self.shares[task] = share
        self.progress(sum(self.shares) / len(self.shares), doing)

    def __reduce__(self) -> tuple[type["Tracker"], tuple[Progress, list[float]]]:
        """On another machine nobody is listening."""
        return Tracker, (silent, self.shares)

"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and a few plain words. It raises to stop the work."""


def silent(share: float, doing: str) -> None:
    """Ignore progress."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a stage that covers `start` to `end` of the whole."""
    return lambda share, doing: progress(start + share * (end - start), doing)

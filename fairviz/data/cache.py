"""Work that is kept for as long as the file or dataset that it came from, and no longer."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from fairviz.data import limits

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class _Entry:
    value: Any
    nbytes: int


_shared: WeakValueDictionary[str, _Entry] = WeakValueDictionary()
_lock = threading.Lock()


@dataclass(eq=False, repr=False)
class Cache:
    """One owner's most recently used values. Owners that ask for the same key share one value.

    A value must not refer to its owner, or only the garbage collector could free the two.
    """

    entries: dict[str, _Entry] = field(default_factory=dict)  # the oldest first

    def get(self, key: str, make: Callable[[], T], size: Callable[[T], int]) -> T:
        """`key` is a digest of all that the value depends on. The newest value stays, whatever its size."""
        with _lock:
            entry = _shared.get(key)
        if entry is None:
            value = make()
            entry = _Entry(value, size(value))
        with _lock:
            entry = _shared.setdefault(key, entry)
            self.entries.pop(key, None)
            self.entries[key] = entry
            while len(self.entries) > 1 and self._overfull():
                del self.entries[next(iter(self.entries))]
        return entry.value

    def _overfull(self) -> bool:
        held = sum(each.nbytes for each in self.entries.values())
        return len(self.entries) > limits.KEPT_VALUES or held > limits.KEPT_BYTES

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A pickled or deep copy starts empty."""
        return Cache, ()

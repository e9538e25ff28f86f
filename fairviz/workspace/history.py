"""Undo and redo."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")
STEPS = 400


@dataclass(frozen=True)
class History(Generic[T]):
    present: T
    past: tuple[T, ...] = ()
    future: tuple[T, ...] = ()

    def then(self, state: T) -> "History[T]":
        return self if state == self.present else History(state, (*self.past[-STEPS:], self.present))

    def undo(self) -> "History[T]":
        return History(self.past[-1], self.past[:-1], (self.present, *self.future)) if self.past else self

    def redo(self) -> "History[T]":
        return History(self.future[0], (*self.past, self.present), self.future[1:]) if self.future else self

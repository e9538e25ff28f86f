"""What a lesson is made of. Each step asks for a prediction, lets the learner try, and then explains."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Moment:
    name: str  # differs for each step and phase, so that controls start afresh
    explaining: bool  # controls then start at the telling value, so arrow keys alone can present a lesson


@dataclass(frozen=True)
class Explanation:
    """Worked out from the live result."""

    right: int  # a place in the step's guesses
    explanation: str


@dataclass(frozen=True)
class LessonStep:
    title: str
    intro: str
    question: str
    guesses: tuple[str, ...]
    before: Callable[[], None]  # the picture to predict from
    task: str
    explore: Callable[[Moment], Explanation]


@dataclass(frozen=True)
class Lesson:
    title: str
    blurb: str
    steps: tuple[LessonStep, ...]
    page: str  # where to go on alone

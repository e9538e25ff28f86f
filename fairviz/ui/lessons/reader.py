"""The list of lessons, and one lesson at one moment."""

from collections.abc import Callable, Sequence

import streamlit as st

from fairviz.studies.settings import Option
from fairviz.ui import controls, layout, link
from fairviz.ui.lessons.story import Lesson, LessonStep, Moment

PHASES = ("Predict", "Try", "Explain")
ONWARD = ("Try it", "Explain", "Next step")


def show(lessons: Sequence[Lesson]) -> None:
    chosen = controls.Value("lesson", Option(0, "", low=0, high=len(lessons)))

    def go(number: int, at: int = 0) -> None:
        chosen.set(number)
        if number:
            _place(lessons[number - 1], number).set(at)

    if link.is_bare():
        chosen.set(0)
    if number := chosen.get():
        _read(lessons[number - 1], number, go)
    else:
        _contents(lessons, go)


def _place(lesson: Lesson, number: int, linked: bool = True) -> controls.Value:
    option = Option(0, "", low=0, high=len(PHASES) * len(lesson.steps) - 1)
    return controls.Value("at", option, str(number), linked=linked)


def _contents(lessons: Sequence[Lesson], go: Callable[..., None]) -> None:
    layout.headline(
        "Lessons",
        "Four stories of about ten minutes each.",
        "In every step you predict, then try, then see why. No mathematics is needed, and every figure is computed live.",
    )
    columns = [*st.columns(2), *st.columns(2)]
    for number, (column, lesson) in enumerate(zip(columns, lessons, strict=True), 1):
        with column.container(border=True, height="stretch"):
            layout.heading(f"{number}. {lesson.title}")
            layout.text(lesson.blurb)
            shortcut = str(number) if layout.presenting() else None
            at = _place(lesson, number, linked=False).get()
            with st.container(horizontal=True):
                st.button(
                    f"Start lesson {number}", type="primary", on_click=go, args=(number,), shortcut=shortcut
                )
                if 0 < at < _place(lesson, number).option.high:
                    st.button(
                        f"Go on from step {at // len(PHASES) + 1}",
                        f"on-{number}",
                        on_click=go,
                        args=(number, at),
                    )


def _read(lesson: Lesson, number: int, go: Callable[..., None]) -> None:
    last = len(PHASES) * len(lesson.steps) - 1
    at = _place(lesson, number).get()
    place, phase = divmod(at, len(PHASES))
    step, keys = lesson.steps[place], layout.presenting()
    layout.headline(f"Lesson {number}: {lesson.title} · step {place + 1} of {len(lesson.steps)}", step.title)
    left, right = st.columns([4, 7], gap="large")
    with left:
        with st.container(horizontal=True):
            back = (number, at - 1) if at else (0,)
            st.button("Previous", on_click=go, args=back, shortcut="Left" if keys else None)
            label, onward = (ONWARD[phase], (number, at + 1)) if at < last else ("Finish", (0,))
            st.button(
                label, "onward", type="primary", on_click=go, args=onward, shortcut="Right" if keys else None
            )
            st.button(
                "All lessons", "page-start", type="tertiary", on_click=go, args=(0,)
            )  # as the menu does
        layout.trail(PHASES, phase)
        words = st.container()
    guess = controls.Value(
        "guess", Option(-1, "", low=-1, high=len(step.guesses) - 1), f"{number}.{place}", linked=False
    )
    guessed = step.guesses[guess.get()] if guess.get() >= 0 else None
    if phase == 0:
        with words:
            layout.text(step.intro)
            layout.heading(step.question)
            controls.mirror(
                st.radio,
                "Your prediction",
                guessed,
                lambda words: guess.set(step.guesses.index(words)),
                step.guesses,
                None,
                key=f"guess.{number}.{place}",
            )
        with right:
            step.before()
        return
    with right:
        answer = step.explore(Moment(f"{number}.{at}", explaining=phase == 2))
    with words:
        layout.heading(step.question)
        if phase == 1:
            layout.text(step.task)
            return
        layout.answer(_marked(step, guessed, answer.right))
        layout.text(answer.explanation)
        if at == last:
            st.page_link(
                layout.page(lesson.page), label="Explore this on your own", icon=":material/arrow_forward:"
            )


def _marked(step: LessonStep, guess: str | None, right: int) -> str:
    answer = step.guesses[right]
    if guess is None:
        return f"Answer: {answer}."
    return f"You were right: {answer}." if guess == answer else f"You predicted: {guess}.\nAnswer: {answer}."

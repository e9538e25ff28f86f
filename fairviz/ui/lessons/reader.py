"""The list of lessons, and one lesson at one moment."""

from collections.abc import Sequence

import streamlit as st

from fairviz.studies.settings import Option
from fairviz.ui import controls, layout
from fairviz.ui.lessons.story import Lesson, Moment, Step

PHASES = ("Predict", "Try", "Explain")
ONWARD = ("Try it", "Explain", "Next step")


def show(lessons: Sequence[Lesson]) -> None:
    number = controls.value("lesson", Option(0, "", low=0, high=len(lessons)))
    if number:
        _read(lessons[number - 1], number)
    else:
        _contents(lessons)


def _go(lesson: int, at: int = 0) -> None:
    st.session_state[controls.key("lesson")], st.session_state[controls.key("at")] = lesson, at


def _contents(lessons: Sequence[Lesson]) -> None:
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
            st.button(
                f"Start lesson {number}", type="primary", on_click=_go, args=(number,), shortcut=shortcut
            )


def _read(lesson: Lesson, number: int) -> None:
    last = len(PHASES) * len(lesson.steps) - 1
    at = controls.value("at", Option(0, "", low=0, high=last))
    place, phase = divmod(at, len(PHASES))
    step, keys = lesson.steps[place], layout.presenting()
    layout.headline(f"Lesson {number}: {lesson.title} · step {place + 1} of {len(lesson.steps)}", step.title)
    left, right = st.columns([4, 7], gap="large")
    with left:
        with st.container(horizontal=True):
            back = (number, at - 1) if at else (0,)
            st.button("Previous", on_click=_go, args=back, shortcut="Left" if keys else None)
            label, onward = (ONWARD[phase], (number, at + 1)) if at < last else ("Finish", (0,))
            st.button(
                label, "onward", type="primary", on_click=_go, args=onward, shortcut="Right" if keys else None
            )
        layout.trail(PHASES, phase)
        words = st.container()
    guess = f"guess.{number}.{place}"
    if phase == 0:
        with words:
            layout.text(step.intro)
            layout.heading(step.question)
            st.radio("Your prediction", step.guesses, None, key=guess, persist_state="session")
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
        layout.answer(_marked(step, st.session_state.get(guess), answer.right))
        layout.text(answer.explanation)
        if at == last:
            st.page_link(
                layout.page(lesson.page), label="Explore this on your own", icon=":material/arrow_forward:"
            )


def _marked(step: Step, guess: str | None, right: int) -> str:
    answer = step.guesses[right]
    if guess is None:
        return f"Answer: {answer}."
    return f"You were right: {answer}." if guess == answer else f"You predicted: {guess}.\nAnswer: {answer}."

"""The files and choices of a tab's own data, and the jobs that turn them into a dataset."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from fairviz.data import LabelledChoices, PlacesChoices, Source
from fairviz.errors import Answer, InputError, Question
from fairviz.ui import layout, running, session
from fairviz.ui.loading import folder, work
from fairviz.ui.loading.work import Files, Survey

UNCHANGED = "Nothing new was loaded, and the data described above stays in use."


@dataclass
class Draft:
    """`edits` holds only what the visitor has set, so every other role follows the proposal."""

    half: session.Half
    edits: Any
    files: dict[str, Source] = field(default_factory=dict)
    survey: Survey | None = None
    loaded: object = None  # the state that the desk's own dataset came from
    uploads: int = 0
    mode: str = ""  # the kind of features asked for, where the choices alone do not show it
    answers: tuple[tuple[Answer, dict[str, Any]], ...] = ()  # each with the edits that it replaced

    def answer(self, answer: Answer) -> None:
        self.answers += ((answer, {name: getattr(self.edits, name) for name in answer.choices}),)
        self.edit(**answer.choices)

    def edit(self, **changes: Any) -> None:
        self.edits = replace(self.edits, **changes)

    def holds(self, answer: Answer) -> bool:
        return all(getattr(self.edits, name) == value for name, value in answer.choices.items())

    def attach(self, role: str, source: Source | None) -> None:
        self.loaded = None
        for answer, replaced in self.answers[::-1]:  # they spoke of the files as they were
            if self.holds(answer) and role in self.files:
                self.edit(**replaced)
        self.files.pop(role, None)
        if source:
            self.files[role] = source
        if role == "table":
            self.survey = self.survey and replace(self.survey, stale=True)
            self.edit(sheet=None, header_row=None, decimal=None)
        elif role == "vectors":
            self.edit(array=None, match_by=None, features=None, text=None, text_model=None)
        elif role == "costs":
            self.edit(cost_columns=None)
        session.desk(self.half).kept["draft"] = self


def current(half: session.Half) -> Draft:
    fresh = Draft(half, LabelledChoices() if half == "labelled" else PlacesChoices())
    return session.desk(half).kept.get("draft", fresh)


def advance(draft: Draft, form: Callable[[Draft, Survey | None], None]) -> None:
    """Load the files, and draw their form. Whatever fails, the data in use stays."""
    status, below = st.container(), st.container()  # always there, so that nothing shifts under the mouse
    if "table" not in draft.files:
        return
    with status:
        try:
            _advance(draft)
        except Question as question:
            draft.loaded = None
            _ask(draft, question)
        except InputError as error:
            draft.loaded = None
            layout.error(f"{_without_flags(str(error))}\n{UNCHANGED}")
        _answers(draft)
    with below:
        if draft.loaded and session.desk(draft.half).showing != session.OWN:
            layout.note("An example is in use. To go back to your own data, choose it in the sidebar.")
        else:
            form(draft, draft.survey if draft.survey and not draft.survey.stale else None)


def _without_flags(message: str) -> str:
    return re.sub(r" \(--[^)]*\)", "", message)


def _ask(draft: Draft, question: Question) -> None:
    """Buttons show Markdown, so the answers' words stand beside them."""
    with st.container(border=True, key="question"):
        layout.warning(_without_flags(question.cause))
        for number, answer in enumerate(question.answers):
            with st.container(horizontal=True, vertical_alignment="center", key=f"answer-{number}"):
                st.button("Choose", f"choose-{number}", type="primary", on_click=draft.answer, args=(answer,))
                layout.text(f"{answer.words}.")
        layout.note("Until you answer, the data described above stays in use.")


def _answers(draft: Draft) -> None:
    draft.answers = tuple(each for each in draft.answers if draft.holds(each[0]))
    for number, (answer, replaced) in enumerate(draft.answers):
        with st.container(horizontal=True, vertical_alignment="center"):
            layout.note(f"You answered: {answer.words}.", width="content")
            st.button("Ask again", f"again-{number}", type="tertiary", on_click=draft.edit, kwargs=replaced)


def _advance(draft: Draft) -> None:
    draft.files = {role: folder.refreshed(source) for role, source in draft.files.items()}
    files = Files(dict(draft.files))
    if draft.loaded == (files.digest, draft.edits):
        return
    draft.loaded = None
    survey = running.attempt(work.survey, files, draft.edits, draft.survey and draft.survey.columns)
    if survey is None:
        return
    draft.mode = draft.mode if survey.edits == draft.edits else ""
    draft.survey, draft.edits = survey, survey.edits
    choices = survey.chosen
    if isinstance(choices, LabelledChoices) and choices.text_model:
        choices = replace(choices, text_model=folder.text_model(choices.text_model))
    if (dataset := running.attempt(work.load, files, choices)) is not None:
        draft.loaded = (files.digest, draft.edits)
        session.use(dataset)
        st.rerun()

"""Bring the dataset up to date with the visitor's files and choices, and say what stands in the way."""

import re
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from fairviz.data import LabelledChoices
from fairviz.errors import Answer, InputError, Question
from fairviz.studies import loading
from fairviz.studies.loading import Files, Survey
from fairviz.ui import layout
from fairviz.ui.jobs import running
from fairviz.ui.loading import folder
from fairviz.workspace.inputs import OWN, Inputs


def load(inputs: Inputs) -> bool:
    """Whether the dataset is up to date. If not, progress is shown or an `InputError` is raised."""
    inputs.files = {role: folder.refreshed(source) for role, source in inputs.files.items()}
    files = Files(inputs.files)
    if inputs.loaded == (files.digest, inputs.edits):
        return True
    survey = running.attempt(loading.survey, files, inputs.edits, inputs.columns)
    if survey is None:
        return False
    inputs.feature_mode = inputs.feature_mode if survey.edits == inputs.edits else ""
    inputs.survey, inputs.edits, inputs.columns = survey, survey.edits, survey.columns
    choices = survey.chosen
    if isinstance(choices, LabelledChoices) and choices.text_model:
        choices = replace(choices, text_model=folder.text_model(choices.text_model))
    elif (model := inputs.awaited_model) and choices.text:
        raise Question(
            f'This workspace embeds its text with "{model}", which is downloaded if it is not on this machine.',
            Answer("Use that model", f"--text-model {model}", {"text_model": model}),
        )
    if (dataset := running.attempt(loading.load, files, choices)) is not None:
        inputs.dataset, inputs.loaded = dataset, (files.digest, inputs.edits)
    return dataset is not None


def cause(error: InputError) -> str:
    """Without the command line's flags."""
    return re.sub(r" \(--[^)]*\)", "", error.cause if isinstance(error, Question) else str(error))


def show(inputs: Inputs, form: Callable[[Inputs, Survey | None], None]) -> None:
    """On a loading page: progress, a question or an error, and then the form."""
    status, below = st.container(), st.container()  # always there, so that nothing shifts under the mouse
    if not inputs.complete:
        return
    if inputs.showing != OWN:
        with below:
            layout.note(f"To go back to {inputs.name}, choose it in the sidebar.")
        return
    with status:
        before = inputs.dataset
        stays = "The data described above stays in use as it was." if before else ""
        try:
            if load(inputs) and inputs.dataset is not before:
                st.rerun()
        except Question as question:
            _ask(inputs, question, stays)
        except InputError as error:
            layout.error(f"{cause(error)}\n{stays}".strip())
        _answers(inputs)
    with below:
        form(inputs, inputs.survey)


def _ask(inputs: Inputs, question: Question, meanwhile: str) -> None:
    """Buttons show Markdown, so the answers' words stand beside them."""
    with st.container(border=True, key="question"):
        layout.warning(cause(question))
        for number, answer in enumerate(question.answers):
            with st.container(horizontal=True, vertical_alignment="center", key=f"answer-{number}"):
                st.button(
                    "Choose", f"choose-{number}", type="primary", on_click=inputs.answer, args=(answer,)
                )
                layout.text(f"{answer.words}.")
        if meanwhile:
            layout.note(meanwhile)


def _answers(inputs: Inputs) -> None:
    inputs.answers = tuple(each for each in inputs.answers if inputs.holds(each[0]))
    for number, (answer, replaced) in enumerate(inputs.answers):
        with st.container(horizontal=True, vertical_alignment="center"):
            layout.note(f"You answered: {answer.words}.", width="content")
            st.button("Ask again", f"again-{number}", type="tertiary", on_click=inputs.edit, kwargs=replaced)

"""The comparison page's pieces: starting the sweep, opening a model, and the table."""

import streamlit as st

from fairviz.data import Labelled
from fairviz.debias import METHODS, Selection
from fairviz.studies.debiasing import comparing
from fairviz.studies.debiasing.comparing import Sweep
from fairviz.studies.debiasing.settings import FAMILIES, FAMILIES_HELP
from fairviz.studies.settings import Option
from fairviz.ui import controls, layout, running
from fairviz.views.debiasing import comparison

RECOMMENDED = -1


def invite(question: str, data: Labelled, seed: int) -> None:
    """Until there is a result: what will run, then its progress. Only an example starts unasked."""
    layout.headline(
        question,
        f"Try {len(comparison.EXPLAINED)} methods on {data.name}, and choose among them fairly.",
        f"Each learns from {len(data.train):,} training rows. The best is chosen on {len(data.dev):,} dev rows and "
        f"only then measured on {len(data.test):,} test rows. You can leave this page while it runs.",
    )
    asked = f"compare.{data.digest}"
    started = bool(data.example) or asked in st.session_state or running.known(comparing.sweep, data, seed)
    if not started:
        st.button(
            "Run all methods", type="primary", on_click=st.session_state.__setitem__, args=(asked, True)
        )
    elif running.attempt(comparing.sweep, data, seed) is not None:
        st.rerun()
    methods()
    running.halt()


def model(swept: Sweep, selection: Selection) -> int | None:
    """The number of the model that the visitor opened, or None for the recommended one."""
    anything = Option(RECOMMENDED, "", low=RECOMMENDED, high=len(swept.models) - 1)
    opened = controls.value("model", anything, about=swept.digest)
    numbers = [
        *map(swept.number, comparison.ordered(selection)),
        *([] if opened == RECOMMENDED else [opened]),
    ]
    names = {number: comparing.name(swept.models[number]) for number in numbers}
    if opened != RECOMMENDED and comparing.rows_for(swept, selection, opened) == "dev":
        names[opened] = f"Clicked: {names[opened]}"
    explained = (
        "Each method's best model within the budget. The gaps, downloads and report follow this choice."
    )
    with st.sidebar:
        option = Option(RECOMMENDED, "Model shown", explained, {RECOMMENDED: "The recommended one"} | names)
        controls.control("model", option, "list")
    return None if opened == RECOMMENDED else opened


def open_model(number: int) -> None:
    st.session_state[controls.key("model")] = number


def table(selection: Selection) -> None:
    layout.note(
        "Chosen and ordered on dev; measured on test, with 95% intervals. Gaps are in points. “Over threshold only” is "
        "how much smaller the average gap is than moving the one threshold would give at equal F1."
    )
    layout.table(comparison.table(selection))
    if selection.over_budget:
        kinds = (comparing.kind_name(*each) for each in selection.over_budget)
        layout.note(f"No model within the budget: {'; '.join(kinds)}.")


def variants(swept: Sweep) -> None:
    groups = controls.control("curve", Option("gerry", "Groups hidden", FAMILIES_HELP, FAMILIES))
    layout.note(
        "INLP step by step from the baseline. A model with nothing left looks perfectly fair, and is useless."
    )
    layout.chart(comparison.variants(swept, groups), "variants", on_click=open_model)


def methods() -> None:
    st.markdown("\n".join(f"- **{METHODS[method]}** {text}" for method, text in comparison.EXPLAINED.items()))
    layout.note(FAMILIES_HELP)

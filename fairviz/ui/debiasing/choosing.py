"""The comparison page's pieces: starting the sweep, opening a model, and the table."""

from collections.abc import Callable

import streamlit as st

from fairviz.data import Labelled
from fairviz.debias import METHODS, Candidate, Selection
from fairviz.studies.debiasing import comparing
from fairviz.studies.debiasing.comparing import Sweep
from fairviz.studies.debiasing.settings import FAMILIES, FAMILIES_HELP
from fairviz.studies.settings import Option
from fairviz.ui import controls, layout
from fairviz.ui.jobs import running
from fairviz.views.debiasing import recommendation

RECOMMENDED = "recommended"


def invite(question: str, data: Labelled, seed: int) -> None:
    """Until there is a result: what will run, then its progress. Only an example starts unasked."""
    layout.headline(
        question,
        f"Try {len(recommendation.EXPLAINED)} methods on {data.name}, and choose among them fairly.",
        f"Each learns from {len(data.train):,} training rows. The best is chosen on {len(data.dev):,} dev rows and "
        f"only then measured on {len(data.test):,} test rows. You can leave this page while it runs.",
    )
    asked = controls.Value("run", Option(False, ""), data.digest, linked=False)
    if not (data.example or asked.get()):
        st.button("Run all methods", type="primary", on_click=asked.set, args=(True,))
    elif running.attempt(comparing.sweep, data, seed) is not None:
        st.rerun()
    methods()
    running.halt()


def model(swept: Sweep, selection: Selection) -> int | None:
    """The number of the model that the visitor opened, or None for the recommended one.

    A method's best is kept as the method, so that it follows the budget. Any other model stays itself.
    """
    best = {_kind(each.candidate): swept.number(each) for each in recommendation.ordered(selection)}
    kinds = {number: kind for kind, number in best.items()}
    names = {kind: comparing.name(swept.models[number]) for kind, number in best.items()}
    value = _opened(swept)
    opened = value.get()
    if opened.isdecimal() and int(opened) in kinds:
        value.set(kinds[int(opened)])
        opened = value.get()
    if opened.isdecimal():
        best[opened], names[opened] = int(opened), f"Clicked: {comparing.name(swept.models[int(opened)])}"
    elif opened not in (RECOMMENDED, *best):
        name = next(comparing.name(each) for each in swept.models if _kind(each) == opened)
        names[opened] = f"{name}: over budget"
        layout.warning(f"{name} has no model within this budget, so the recommended one is shown.")
    explained = (
        "Each method's best model within the budget. The gaps, downloads and report follow this choice."
    )
    option = Option(RECOMMENDED, "Model shown", explained, {RECOMMENDED: "The recommended one"} | names)
    with st.sidebar:
        controls.draw("model", option, opened, value.set, "list")
    return best.get(opened)


def opener(swept: Sweep) -> Callable[[int], None]:
    """A chart's click handler."""
    return lambda number: _opened(swept).set(str(number))


def _opened(swept: Sweep) -> controls.Value:
    choices = dict.fromkeys([RECOMMENDED, *map(_kind, swept.models), *map(str, range(len(swept.models)))], "")
    return controls.Value("model", Option(RECOMMENDED, "", choices=choices), swept.digest)


def _kind(candidate: Candidate) -> str:
    return "-".join(filter(None, (candidate.method, candidate.groups)))


def table(selection: Selection) -> None:
    layout.note(
        "Chosen and ordered on dev; measured on test, with 95% intervals. Gaps are in points. “Over threshold only” is "
        "how much smaller the average gap is than moving the one threshold would give at equal F1."
    )
    layout.table(recommendation.table(selection))
    if selection.over_budget:
        kinds = (comparing.kind_name(*each) for each in selection.over_budget)
        layout.note(f"No model within the budget: {'; '.join(kinds)}.")


def variants(swept: Sweep) -> None:
    groups = controls.control("curve", Option("gerry", "Groups hidden", FAMILIES_HELP, FAMILIES))
    layout.note(
        "INLP step by step from the baseline. A model with nothing left looks perfectly fair, and is useless."
    )
    layout.chart(recommendation.variants(swept, groups), "variants", on_click=opener(swept))


def methods() -> None:
    st.markdown(
        "\n".join(f"- **{METHODS[method]}** {text}" for method, text in recommendation.EXPLAINED.items())
    )
    layout.note(FAMILIES_HELP)

"""The form that gives each column of a labelled table its role."""

from typing import Any

import streamlit as st

from fairviz.data import Attribute, LabelledChoices
from fairviz.studies.loading import Survey
from fairviz.ui import layout
from fairviz.ui.controls import mirror
from fairviz.ui.loading import features_form, fields, groups_form
from fairviz.workspace.inputs import Inputs

DIRECTIONS = {"": "As the file shows", "high": "Not flipped", "low": "Flipped"}
UNANSWERED: dict[str, Any] = {  # what was said about one column of predictions does not hold for another
    "flip": None,
    "predicted_positive": (),
    "scores": False,
    "skip_unclear": False,
    "allow_constant": False,
}


def form(inputs: Inputs, survey: Survey | None) -> None:
    if survey:
        layout.heading("What each column is for", "Proposed from names and values. A change loads at once.")
        fields.sheet(inputs, survey)
        _outcome(inputs, survey)
        features_form.form(inputs, survey)
        if survey.chosen.prediction:
            with st.expander("How the predictions are read"):
                _predictions(inputs, survey)
        with st.expander("Bins and pooled values"):
            groups_form.form(inputs, survey)
        with st.expander("Split, ID and repeated people"):
            _bookkeeping(inputs, survey)
    fields.reading(inputs, survey)


def _outcome(inputs: Inputs, survey: Survey) -> None:
    chosen: LabelledChoices = survey.chosen
    plain = survey.of_kind("number", "text")
    attributes = {each.column: each for each in chosen.attributes or ()}

    def relabel(label: str) -> None:
        features, kept = inputs.edits.features, inputs.edits.attributes
        inputs.edit(
            label=label,
            positive=None,
            features=features and tuple(name for name in features if name != label),
            attributes=kept and tuple(each for each in kept if each.column != label),
            **UNANSWERED,
        )

    def protect(names: list[str]) -> None:
        inputs.edit(attributes=tuple(attributes.get(name, Attribute(name)) for name in names))

    label, positive, protected, prediction = st.columns([2, 2, 4, 2])
    with label:
        fields.column(
            "Label", chosen.label, plain, relabel, "The true outcome, which a model tries to predict."
        )
    with positive:
        _positive(inputs, survey)
    with protected:
        help = "Such as sex, age or race. Their values and combinations are the groups compared."
        options = [name for name in plain if name != chosen.label or name in attributes]
        mirror(
            st.multiselect,
            "Protected attributes",
            list(attributes),
            protect,
            options,
            help=help,
            select_all=False,
        )
    with prediction:
        help = "Your own model's predictions or scores, to audit. Without them, fairviz trains a baseline."
        fields.column(
            "Predictions",
            chosen.prediction,
            plain,
            lambda name: inputs.edit(prediction=name, **UNANSWERED),
            help,
            "None",
        )


def _positive(inputs: Inputs, survey: Survey) -> None:
    chosen: LabelledChoices = survey.chosen
    label, help = (
        chosen.label or "",
        "The outcome that it hurts to miss. Every other value counts as negative.",
    )
    values = [">=0.5"] if label in survey.amounts else survey.values.get(label, [])
    if numeric := survey.kinds.get(label) == "number":
        help += " Or type a cut, such as >=0.5."
    mirror(
        st.selectbox,
        "Positive class",
        chosen.positive,
        lambda value: inputs.edit(label=chosen.label, positive=value or None, **UNANSWERED),
        list(dict.fromkeys([*values, *filter(None, [chosen.positive])])),
        accept_new_options=numeric,
        placeholder="Choose",
        help=help,
    )


def _predictions(inputs: Inputs, survey: Survey) -> None:
    chosen: LabelledChoices = survey.chosen
    direction, meaning, switches = st.columns([3, 3, 4])
    with direction:
        mirror(
            st.selectbox,
            "Direction",
            {None: "", False: "high", True: "low"}[chosen.flip],
            lambda way: inputs.edit(flip=way == "low" if way else None),
            list(DIRECTIONS),
            format_func=DIRECTIONS.get,
            help="When flipped, a low score means positive, and answers of yes and no are swapped.",
        )
    with meaning:
        values = survey.values.get(chosen.prediction or "", [])
        mirror(
            st.multiselect,
            "Values that predict positive",
            list(chosen.predicted_positive),
            lambda said: inputs.edit(predicted_positive=tuple(said), scores=False),
            list(dict.fromkeys([*values, *chosen.predicted_positive])),
            select_all=False,
            placeholder="As the file shows",
            help="For predictions in other words than the label's, such as Medium and High. The rest are negative.",
        )
    with switches:
        mirror(
            st.toggle,
            "Read them as scores, not classes",
            chosen.scores,
            lambda on: inputs.edit(scores=on, predicted_positive=()),
        )
        mirror(
            st.toggle,
            "Leave out rows with an unclear prediction",
            chosen.skip_unclear,
            lambda on: inputs.edit(skip_unclear=on),
            help="Such as “abstain” among yes and no. Each row left out is listed.",
        )


def _bookkeeping(inputs: Inputs, survey: Survey) -> None:
    split, seed, row_id, person = st.columns(4)
    with split:
        help = "A column that holds train, dev and test."
        fields.role(inputs, survey, "split", "Split", help, "At random", "text")
    with seed:
        help = "Another seed draws another random split."
        mirror(
            st.number_input,
            "Seed",
            inputs.edits.split_seed,
            lambda n: inputs.edit(split_seed=n or 0),
            min_value=0,
            help=help,
        )
    with row_id:
        fields.role(
            inputs, survey, "id", "ID", "Matches rows to their vectors, and names them in exports.", "None"
        )
    with person:
        help = (
            "Rows that share this value stay in one split, so a model is never judged on people it has seen."
        )
        fields.role(inputs, survey, "person", "Person", help, "Nobody repeats")

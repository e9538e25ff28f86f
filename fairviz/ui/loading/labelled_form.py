"""The form that gives each column of a labelled table its role."""

import streamlit as st

from fairviz.data import Attribute, LabelledChoices
from fairviz.ui import layout
from fairviz.ui.loading import features_form, fields, groups_form
from fairviz.ui.loading.draft import Draft
from fairviz.ui.loading.fields import field
from fairviz.ui.loading.work import Survey


def form(draft: Draft, survey: Survey | None) -> None:
    if survey:
        layout.heading("What each column is for", "Proposed from names and values. A change loads at once.")
        fields.sheet(draft, survey)
        _outcome(draft, survey)
        features_form.form(draft, survey)
        with st.expander("Bins and pooled values"):
            groups_form.form(draft, survey)
        with st.expander("Split, ID and repeated people"):
            _bookkeeping(draft, survey)
    fields.reading(draft, survey)


def _outcome(draft: Draft, survey: Survey) -> None:
    chosen: LabelledChoices = survey.chosen
    plain = survey.of_kind("number", "text")
    attributes = {each.column: each for each in chosen.attributes or ()}

    def relabel(label: str) -> None:
        features, kept = draft.edits.features, draft.edits.attributes
        draft.edit(
            label=label,
            positive=None,
            features=features and tuple(name for name in features if name != label),
            attributes=kept and tuple(each for each in kept if each.column != label),
        )

    def protect(names: list[str]) -> None:
        draft.edit(attributes=tuple(attributes.get(name, Attribute(name)) for name in names))

    label, positive, protected, prediction = st.columns([2, 2, 4, 2])
    with label:
        fields.column(
            "Label", chosen.label, plain, relabel, "The true outcome, which a model tries to predict."
        )
    with positive:
        help = "The outcome that it hurts to miss. Every other value counts as negative."
        values = survey.values.get(chosen.label or "", [])
        fields.column(
            "Positive class",
            chosen.positive,
            values,
            lambda value: draft.edit(label=chosen.label, positive=value or None),
            help,
        )
    with protected:
        help = "Such as sex, age or race. Their values and combinations are the groups compared."
        options = [name for name in plain if name != chosen.label or name in attributes]
        field(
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
        fields.role(draft, survey, "prediction", "Predictions", help, "None")


def _bookkeeping(draft: Draft, survey: Survey) -> None:
    split, seed, row_id, person = st.columns(4)
    with split:
        help = "A column that holds train, dev and test."
        fields.role(draft, survey, "split", "Split", help, "At random", "text")
    with seed:
        help = "Another seed draws another random split."
        field(
            st.number_input,
            "Seed",
            draft.edits.split_seed,
            lambda n: draft.edit(split_seed=n or 0),
            min_value=0,
            help=help,
        )
    with row_id:
        fields.role(
            draft, survey, "id", "ID", "Matches rows to their vectors, and names them in exports.", "None"
        )
    with person:
        help = (
            "Rows that share this value stay in one split, so a model is never judged on people it has seen."
        )
        fields.role(draft, survey, "person", "Person", help, "Nobody repeats")

"""The part of the form that says what a model learns from."""

import streamlit as st

from fairviz.data import LabelledChoices
from fairviz.studies.loading import Survey
from fairviz.ui.controls import mirror
from fairviz.ui.loading import fields, folder
from fairviz.ui.server import host
from fairviz.workspace.inputs import Inputs

MODES = {"columns": "Columns", "run": "A run of columns", "text": "Text", "none": "Nothing"}
MANY = 30  # features, past which a list of them is no use


def form(inputs: Inputs, survey: Survey) -> None:
    chosen: LabelledChoices = survey.chosen
    features = chosen.features or ()
    if vectors := inputs.files.get("vectors"):
        if vectors.suffix in (".npz", ".safetensors"):
            more = {
                "placeholder": "The only one",
                "help": "Needed when the file holds several.",
                "width": 320,
            }
            mirror(
                st.text_input,
                "Matrix in the vectors file",
                chosen.array or "",
                lambda name: inputs.edit(array=name.strip() or None),
                **more,
            )
        return
    numeric, words = survey.of_kind("number"), survey.of_kind("text")
    mode = "text" if chosen.text else "run" if len(features) > MANY else "columns"
    mode = inputs.feature_mode if inputs.feature_mode in ("none", "run") and not chosen.text else mode

    def switch(to: str) -> None:
        inputs.feature_mode = to
        text = survey.text_column or next(iter(words), "") if to == "text" else ""
        emptied = to in ("text", "none") or (to == "columns" and len(features) > MANY)
        inputs.edit(text=text, features=() if emptied else None, scale=None)

    def choose(*names: str) -> None:
        inputs.edit(features=names, scale=None)

    left, right = st.columns([4, 6])
    with left:
        help = "A run suits vectors in many columns. With nothing, only your own predictions can be audited."
        more = {"format_func": MODES.get, "required": True, "help": help}
        mirror(st.segmented_control, "A model learns from", mode, switch, list(MODES), **more)
        if features and all(survey.kinds[name] == "number" for name in features):
            help = "Puts different units on one scale. Leave it off for the dimensions of an embedding."
            mirror(
                st.toggle,
                "Scale each column",
                bool(chosen.scale),
                lambda on: inputs.edit(scale=on),
                help=help,
            )
    with right:
        if mode == "columns":
            help = (
                "Words become indicators, and numbers are scaled. Or choose one column of lists, as vectors."
            )
            options = [
                name
                for name in survey.of_kind("number", "text", "list")
                if name != chosen.label or name in features
            ]
            mirror(
                st.multiselect,
                "Features",
                list(features),
                lambda names: choose(*names),
                options,
                help=help,
                wrap=True,
                select_all=False,
            )
        elif mode == "run" and numeric:
            run = [name for name in features if name in numeric] or numeric
            first, last = st.columns(2)
            with first:
                fields.column(
                    "From column",
                    run[0],
                    numeric,
                    lambda name: choose(f"{name}..{run[-1]}"),
                    "The first dimension.",
                )
            with last:
                fields.column(
                    "To column",
                    run[-1],
                    numeric,
                    lambda name: choose(f"{run[0]}..{name}"),
                    "The last dimension.",
                )
        elif mode == "text":
            _text(inputs, chosen, words)


def _text(inputs: Inputs, chosen: LabelledChoices, words: list[str]) -> None:
    text, model = st.columns([2, 3])
    with text:
        fields.column(
            "Text column",
            chosen.text,
            words,
            lambda name: inputs.edit(text=name),
            "Each cell becomes a vector.",
        )
    with model:
        options = folder.models()
        help = "A sentence-transformers model from the shared folder."
        if not host.workshop():
            options += ["sentence-transformers/all-MiniLM-L6-v2", *filter(None, [chosen.text_model])]
            help += " Or type a name on Hugging Face: that model is downloaded, and your text stays here."
        more = {"accept_new_options": not host.workshop(), "placeholder": "Choose a model", "help": help}
        mirror(
            st.selectbox,
            "Text model",
            chosen.text_model,
            lambda name: inputs.edit(text_model=name),
            list(dict.fromkeys(options)),
            **more,
        )

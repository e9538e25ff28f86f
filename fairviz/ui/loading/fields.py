"""Widgets that show a proposed choice and record the visitor's change to it."""

from collections.abc import Callable, Sequence

import streamlit as st

from fairviz.studies.loading import Survey
from fairviz.ui import layout
from fairviz.ui.controls import mirror
from fairviz.workspace.inputs import Inputs

DECIMALS = {"": "As the file shows", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}


def column(
    label: str,
    value: str | None,
    options: Sequence[str],
    record: Callable[[str], None],
    help: str,
    none: str = "",
) -> None:
    """One column. It is optional if `none` words the choice of no column."""
    names = ({"": none} if none else {}) | {name: name for name in options}
    shown = value if value in names else None
    more = {"format_func": names.get, "help": help, "placeholder": "Choose"}
    mirror(st.selectbox, label, shown, lambda name: record(name or ""), list(names), **more)


def role(inputs: Inputs, survey: Survey, name: str, label: str, help: str, none: str, *kinds: str) -> None:
    """An optional role that no other choice depends on."""
    value = getattr(survey.chosen, name)
    options = [
        each
        for each in survey.columns
        if survey.kinds[each] in (kinds or ("number", "text")) or each == value
    ]
    column(label, value, options, lambda chosen: inputs.edit(**{name: chosen}), help, none)


def reading(inputs: Inputs, survey: Survey | None) -> None:
    """How the file is read, with its first rows as they came."""
    edits = inputs.edits
    with st.expander("How the file is read"):
        header, decimal, _ = st.columns(3)
        with header:
            help = "The row that holds the column names, or 0 if there is none."
            more = {"min_value": 0, "max_value": 1_000, "placeholder": "Found in the file", "help": help}
            mirror(
                st.number_input,
                "Header row",
                edits.header_row,
                lambda row: inputs.edit(header_row=row),
                **more,
            )
        with decimal:
            help = "Only needed when the file does not show whether 1.234 is a decimal or a thousand."
            more = {"format_func": DECIMALS.get, "help": help}
            mirror(
                st.selectbox,
                "Decimal mark",
                edits.decimal or "",
                lambda mark: inputs.edit(decimal=mark or None),
                list(DECIMALS),
                **more,
            )
        if survey:
            layout.note("The first rows, as they were read:")
            st.dataframe(survey.top)


def sheet(inputs: Inputs, survey: Survey) -> None:
    if len(survey.sheets) > 1:
        value = inputs.edits.sheet or survey.chosen.sheet
        mirror(
            st.selectbox,
            "Sheet",
            value,
            lambda name: inputs.edit(sheet=name, header_row=None),
            survey.sheets,
            width=320,
        )

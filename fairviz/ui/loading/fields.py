"""Widgets that show a proposed choice and record the visitor's change to it."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from fairviz.ui import layout
from fairviz.ui.loading.draft import Draft
from fairviz.ui.loading.work import Survey

DECIMALS = {"": "As the file shows", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}


def field(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    record: Callable[[Any], None],
    *options: Any,
    **more: Any,
) -> None:
    """`label` is Markdown, so it must never come from a file."""
    key = f"field.{more.pop('key', label)}"
    st.session_state[key] = value
    widget(label, *options, key=key, on_change=lambda: record(st.session_state[key]), **more)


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
    field(st.selectbox, label, shown, lambda name: record(name or ""), list(names), **more)


def role(draft: Draft, survey: Survey, name: str, label: str, help: str, none: str, *kinds: str) -> None:
    """An optional role that no other choice depends on."""
    value = getattr(survey.chosen, name)
    options = [
        each
        for each in survey.columns
        if survey.kinds[each] in (kinds or ("number", "text")) or each == value
    ]
    column(label, value, options, lambda chosen: draft.edit(**{name: chosen}), help, none)


def reading(draft: Draft, survey: Survey | None) -> None:
    """How the file is read, with its first rows as they came."""
    edits = draft.edits
    with st.expander("How the file is read"):
        header, decimal, _ = st.columns(3)
        with header:
            help = "The row that holds the column names, or 0 if there is none."
            more = {"min_value": 0, "max_value": 1_000, "placeholder": "Found in the file", "help": help}
            field(
                st.number_input,
                "Header row",
                edits.header_row,
                lambda row: draft.edit(header_row=row),
                **more,
            )
        with decimal:
            help = "Only needed when the file does not show whether 1.234 is a decimal or a thousand."
            more = {"format_func": DECIMALS.get, "help": help}
            field(
                st.selectbox,
                "Decimal mark",
                edits.decimal or "",
                lambda mark: draft.edit(decimal=mark or None),
                list(DECIMALS),
                **more,
            )
        if survey:
            layout.note("The first rows, as they were read:")
            st.dataframe(survey.top)


def sheet(draft: Draft, survey: Survey) -> None:
    if len(survey.sheets) > 1:
        value = draft.edits.sheet or survey.chosen.sheet
        field(
            st.selectbox,
            "Sheet",
            value,
            lambda name: draft.edit(sheet=name, header_row=None),
            survey.sheets,
            width=320,
        )

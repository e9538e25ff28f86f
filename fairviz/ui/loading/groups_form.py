"""The part of the form that turns attributes into groups."""

import re
from dataclasses import replace
from typing import Any

import streamlit as st

from fairviz.data import Attribute, Labelled
from fairviz.data.tables.spans import written
from fairviz.studies.loading import Survey
from fairviz.ui.controls import mirror
from fairviz.workspace.inputs import Inputs


def form(inputs: Inputs, survey: Survey) -> None:
    for attribute in survey.chosen.attributes:
        _attribute(inputs, survey, attribute)
    mirror(
        st.multiselect,
        "Values that mean unknown",
        list(inputs.edits.missing),
        lambda values: inputs.edit(missing=tuple(values)),
        sorted({"?", "NA", "None", "unknown", *inputs.edits.missing}),
        accept_new_options=True,
        placeholder="Only empty cells",
        help="An empty cell is always missing. Add other values that mean unknown, such as ? or -999.",
    )


def _attribute(inputs: Inputs, survey: Survey, attribute: Attribute) -> None:
    def change(**changes: Any) -> None:
        changed = replace(attribute, **changes)
        inputs.edit(
            attributes=tuple(changed if each == attribute else each for each in survey.chosen.attributes)
        )

    column, (cuts, above) = attribute.column, _cuts_in_use(inputs.dataset, attribute)
    values = survey.values.get(column)  # None when there are too many to list
    numeric = survey.kinds[column] == "number" and (values is None or len(values) > 2)
    name, first, second = st.columns([2, 5, 3], vertical_alignment="center")
    name.text(column)
    with first:
        if cuts or numeric or column in survey.amounts:
            shown = [str(each).removesuffix(".0") for each in cuts]
            mirror(
                st.multiselect,
                "Cut at",
                shown,
                lambda words: change(cuts=_numbers(words), cut_above=above),
                shown,
                key=f"cuts.{column}",
                accept_new_options=True,
                select_all=False,
                placeholder="No cuts: each number is a group",
                help="Type a number to add a cut. Words such as 70+ join a bin if they lie wholly within it.",
            )
        else:
            mirror(
                st.multiselect,
                "Keep",
                list(attribute.keep),
                lambda keep: change(keep=tuple(keep)),
                list(dict.fromkeys([*(values or ()), *attribute.keep])),
                key=f"keep.{column}",
                select_all=False,
                placeholder="Every value",
                help="Choose the values that stay groups of their own. The rest are pooled as “Other”.",
            )
    with second:
        if cuts:
            cut = written(cuts[0])
            sides = {False: f"{cut} or under | over {cut}", True: f"under {cut} | {cut} or more"}
            mirror(
                st.selectbox,
                "At a cut",
                above,
                lambda side: change(cuts=cuts, cut_above=bool(side)),
                list(sides),
                key=f"side.{column}",
                format_func=sides.get,
                help="Which bin a number goes in when it equals a cut.",
            )
        else:
            mirror(
                st.number_input,
                "Pool values rarer than",
                attribute.pool_below,
                lambda rows: change(pool_below=rows or 0),
                key=f"pool.{column}",
                min_value=0,
                step=10,
                help="Values with fewer rows than this are pooled as “Other”.",
            )


def _numbers(words: list[str]) -> tuple[float, ...]:
    """What is not a plain number is dropped, and so vanishes from the list."""
    plain = [word for word in words if re.fullmatch(r" *-?\d+(\.\d+|,\d\d?)? *", word)]
    return tuple(sorted(float(word.replace(",", ".")) for word in plain))


def _cuts_in_use(own: Labelled | None, attribute: Attribute) -> tuple[tuple[float, ...], bool]:
    """The visitor's cuts, or else those that loading chose; and whether a cut belongs to the bin above it."""
    fitted = [each for each in own.encoding.attributes if each.column == attribute.column] if own else []
    source = fitted[0] if fitted and attribute.cuts is None else attribute
    return source.cuts or (), source.cut_above

"""The part of the form that turns attributes into groups."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fairviz.data import Attribute
from fairviz.ui import session
from fairviz.ui.loading.draft import Draft
from fairviz.ui.loading.fields import field
from fairviz.ui.loading.work import Survey


def form(draft: Draft, survey: Survey) -> None:
    for attribute in survey.chosen.attributes:
        _attribute(draft, survey, attribute)
    field(
        st.multiselect,
        "Values that mean unknown",
        list(draft.edits.missing),
        lambda values: draft.edit(missing=tuple(values)),
        sorted({"?", "NA", "None", "unknown", *draft.edits.missing}),
        accept_new_options=True,
        placeholder="Only empty cells",
        help="An empty cell is always missing. Add other values that mean unknown, such as ? or -999.",
    )


def _attribute(draft: Draft, survey: Survey, attribute: Attribute) -> None:
    def change(**changes: Any) -> None:
        changed = replace(attribute, **changes)
        draft.edit(
            attributes=tuple(changed if each == attribute else each for each in survey.chosen.attributes)
        )

    def cut(words: list[str]) -> None:
        numbers = [word.replace(",", ".").strip() for word in words]
        change(
            cuts=tuple(
                sorted(float(each) for each in numbers if each.lstrip("-").replace(".", "", 1).isdecimal())
            ),
            keep=(),
        )

    name, first, second = st.columns([2, 5, 3], vertical_alignment="center")
    name.text(attribute.column)
    here = partial("{}.{}".format, attribute.column)
    cuts = _cuts_in_use(attribute)
    if (cuts or survey.kinds[attribute.column] == "number") and (
        cuts or attribute.cuts is not None or len(survey.values.get(attribute.column, range(3))) > 2
    ):
        with first:
            shown = [str(each).removesuffix(".0") for each in cuts]
            help = "Type a number to add a cut: 40 gives “40 or under” and “over 40”."
            more = {
                "accept_new_options": True,
                "placeholder": "No cuts: each number is a group",
                "help": help,
            }
            field(st.multiselect, "Cut at", shown, cut, shown, key=here("cuts"), select_all=False, **more)
    else:
        with first:
            help = "Choose the values that stay groups of their own. The rest are pooled as “Other”."
            values = list(dict.fromkeys([*survey.values.get(attribute.column, []), *attribute.keep]))
            more = {"placeholder": "Every value", "help": help, "select_all": False}
            field(
                st.multiselect,
                "Keep",
                list(attribute.keep),
                lambda keep: change(keep=tuple(keep)),
                values,
                key=here("keep"),
                **more,
            )
    if not cuts:
        with second:
            help = "Values with fewer rows than this are pooled as “Other”."
            field(
                st.number_input,
                "Pool values rarer than",
                attribute.pool_below,
                lambda rows: change(pool_below=rows or 0),
                key=here("pool"),
                min_value=0,
                step=10,
                help=help,
            )


def _cuts_in_use(attribute: Attribute) -> tuple[float, ...]:
    """The visitor's cuts, or else those that loading chose."""
    if attribute.cuts is not None:
        return attribute.cuts
    own = session.desk("labelled").own
    fitted = own.encoding.attributes if own else ()
    return next((each.cuts for each in fitted if each.column == attribute.column), ())

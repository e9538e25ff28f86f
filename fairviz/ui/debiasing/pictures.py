"""The main picture of each page, with the line that says how to read it."""

from collections.abc import Callable, Sequence

import streamlit as st

from fairviz.data import Labelled
from fairviz.debias import Audit
from fairviz.studies.debiasing.erasing import InlpStage
from fairviz.studies.debiasing.training import SlackModel, Slacks
from fairviz.studies.debiasing.verdicts import Verdict
from fairviz.ui import layout
from fairviz.views.debiasing import group_charts, point_charts, sentences, tables, words


def cautions(data: Labelled, verdict: Verdict) -> None:
    with st.container():  # always there, so that the charts below keep their place
        for each in sentences.cautions(data, verdict):
            layout.warning(each)


def gaps(
    verdict: Verdict,
    limit: float | None = None,
    on_click: Callable[[int], None] | None = None,
    most: int = 10,
    title: str = "",
) -> None:
    audit, counted = verdict.audit, words.MEASURES[verdict.audit.rate].counted
    shown = tables.worst(audit, most, verdict.before)
    which = sentences.selection(audit, len(shown), now_or_before=verdict.before is not None)
    title = f"{title}: the {which}" if title else f"The {which}"
    extra = "○ is the baseline." if verdict.before else "Lines are 95% intervals."
    layout.heading(title, f"{words.BAND_NOTE} {extra} In brackets: the number of {counted}.")
    layout.chart(group_charts.gaps(audit, shown, verdict.before, limit), "gaps", on_click=on_click)


def lattice(audit: Audit, limit: float | None = None, on_click: Callable[[int], None] | None = None) -> None:
    layout.heading(
        "From single attributes to combinations",
        "Each dot is a group, joined to the broader groups that contain it. Coloured diamonds are beyond chance.",
    )
    layout.chart(group_charts.lattice(audit, limit=limit), "lattice", on_click=on_click)


def collapse(stages: Sequence[InlpStage], at: int) -> None:
    """The projection that led to step `at`; at step 0, the one about to happen."""
    number = max(at, 1)
    scene = stages[number].collapse if number < len(stages) else None
    if scene is None:
        layout.heading("The projection", "It appears with step 1.")
        return
    removed = len(stages[number].step.removed)
    which = f"the first of {removed:,} directions removed" if removed > 1 else "the direction removed"
    how = (
        f"They collapse along {which}; pale dots show where they were."
        if at
        else "Step 1 will flatten them sideways."
    )
    layout.heading("The projection", f"Dots are a sample of {len(scene.group):,} dev rows. {how}")
    mount = st.components.v2.component("fairviz_collapse", js=point_charts.COLLAPSE_SCRIPT)
    mount(data=point_charts.collapse(scene, number, done=at > 0), key="collapse")


def bands(grid: Slacks, chosen: SlackModel, most: int | None = 10, key: str = "bands") -> None:
    fits = [grid.off.fit, *(each.fit for each in grid.on.values())]
    limit = group_charts.reach(audit for fit in fits for audit in (fit.train_audit, fit.dev_audit))
    total = len(chosen.fit.keys)
    layout.heading(
        "What the slack allows"
        + (f": the {most} of {total:,} groups that need most of it" if most and total > most else ""),
        "Constraints are off, so no band applies. ● is the gap on train, and ○ on dev."
        if chosen is grid.off
        else "The bar is the allowed band. On train, ● is inside it and ✕ outside. ○ is the gap on dev.",
    )
    layout.chart(group_charts.allowed(chosen.fit, limit, most), key)

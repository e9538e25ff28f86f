"""The Audit page's threshold: dragged or typed, and asked for when the scores do not show it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fairviz.data import Labelled
from fairviz.data.files.source import digest_of
from fairviz.studies.debiasing.auditing import Scores
from fairviz.studies.debiasing.thresholds import matching_threshold, threshold_option
from fairviz.studies.settings import Option
from fairviz.ui import controls, layout, link, session
from fairviz.ui.jobs import running
from fairviz.views.debiasing import point_charts, sentences


def choose(question: str, data: Labelled, scored: Scores) -> float:
    """The page ends here, with a question, until there is a threshold."""
    value = controls.Value("threshold", Option(scored.threshold or 0.0, "", expert=True), _model(scored))
    current = value.get()

    def typed(label: str, shown: float | None, step: float | None, **more: Any) -> None:
        def keep(number: float | None) -> None:
            if number is not None:
                value.set(float(number))

        controls.mirror(st.number_input, label, shown, keep, value=None, step=step, format="%g", **more)

    if scored.threshold is None and not value.is_set:
        offer = matching_threshold(scored.values, data.y, scored.low_is_positive)
        layout.headline(question, "At which score is a row called positive?", sentences.scale(scored))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed("Type your model's threshold", None, threshold_option(scored.values, offer).step, width=240)
            label = f"Or try {offer:g}, which picks about as many rows as are truly positive"
            st.button(label, on_click=value.set, args=(offer,))
        layout.chart(point_charts.score_histogram(scored.values, data.y), "scores")
        running.halt()

    rule = sentences.rule(current, scored.low_is_positive, scored.model is not None)
    option = replace(threshold_option(scored.values, current), help=rule)
    with st.sidebar:
        controls.draw("threshold", option, current, value.set)
        typed("Or type it", current, option.step)
    link.put("threshold", str(current))
    return current


def _model(scored: Scores) -> str:
    """A threshold belongs to one column of scores, and outlasts any other change to the data."""
    survey = session.workspace().inputs["labelled"].survey
    if scored.model or survey is None:
        return "baseline"
    return digest_of(survey.columns, survey.chosen.prediction, scored.low_is_positive, scored.threshold)[:12]

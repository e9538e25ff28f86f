"""The Audit page's threshold: dragged or typed, and asked for when the scores do not show it."""

from contextlib import suppress

import streamlit as st

from fairviz.data import Labelled
from fairviz.studies.debiasing.auditing import Scores
from fairviz.studies.debiasing.thresholds import matching_threshold, threshold_option
from fairviz.studies.settings import Option
from fairviz.ui import controls, layout, link, running
from fairviz.views.debiasing import point_charts, sentences

ANY_NUMBER = Option(0.0, "")


def choose(question: str, data: Labelled, scored: Scores) -> float:
    """The page ends here, with a question, until there is a threshold."""
    key = controls.key(f"threshold.{scored.digest}")
    with suppress(ValueError):
        if (text := link.take("threshold")) is not None:
            st.session_state[key] = ANY_NUMBER.read(text)
    current = st.session_state.get(key, scored.threshold)

    def keep(widget: str) -> None:
        if st.session_state[widget] is not None:
            st.session_state[key] = float(st.session_state[widget])

    def typed(label: str, step: float | None, **more: object) -> None:
        st.session_state["threshold-typed"] = current
        details: dict = {"key": "threshold-typed", "on_change": keep, "args": ("threshold-typed",)} | more
        st.number_input(label, value=None, step=step, format="%g", **details)

    if current is None:
        offer = matching_threshold(scored.values, data.y, scored.low_is_positive)
        layout.headline(question, "At which score is a row called positive?", sentences.scale(scored))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed("Type your model's threshold", threshold_option(scored.values, offer).step, width=240)
            label = f"Or try {offer:g}, which picks about as many rows as are truly positive"
            st.button(label, on_click=st.session_state.__setitem__, args=(key, offer))
        layout.chart(point_charts.score_histogram(scored.values, data.y), "scores")
        running.halt()

    option = threshold_option(scored.values, current)
    st.session_state["threshold-dragged"] = current
    with st.sidebar:
        st.slider(
            option.label,
            option.low,
            option.high,
            step=option.step,
            format="%g",
            help=sentences.rule(current, scored.low_is_positive, scored.model is not None),
            key="threshold-dragged",
            on_change=keep,
            args=("threshold-dragged",),
        )
        typed("Or type it", option.step)
    link.put("threshold", str(current))
    return current

"""What does each projection remove, what does it cost, and who got worse?"""

from dataclasses import replace

import streamlit as st

from fairviz.studies.debiasing import erasing, replay
from fairviz.studies.debiasing.settings import InlpSettings
from fairviz.ui import controls, datasets, layout
from fairviz.ui.debiasing import details, downloads, pictures, stepping
from fairviz.ui.jobs import running
from fairviz.views.debiasing import group_charts, reports, sentences, trend_charts

data = datasets.labelled().for_training
settings = controls.sidebar(InlpSettings, steps={"expert": True, "low": 1})
stages, finished = running.stream(erasing.inlp, data, settings)
last = len(stages) - 1 if finished else settings.steps

top = st.container()
at = min(stepping.inlp_step(last), len(stages) - 1)
stage, verdict = stages[at], stages[at].verdict
with top:
    layout.headline(
        "INLP (iterative nullspace projection) erases directions that reveal groups. What does each step remove, and cost?",
        sentences.inlp_step(stage),
        stage.step.stopped or sentences.remaining(verdict),
    )
layout.stats(sentences.inlp_stats(stages, at))
with st.container():  # always there, so that the charts below keep their place
    if ruin := erasing.ruin(stages[: at + 1]):
        layout.warning(ruin)
    pictures.cautions(data, verdict)

limit = group_charts.reach(each.step.audit for each in stages)
left, right = st.columns([5, 6], gap="medium")
with left:
    pictures.collapse(stages, at)
with right:
    pictures.gaps(verdict, limit)

details.tabs(
    {
        "Step by step": lambda: layout.chart(trend_charts.inlp(stages, at, last), "steps"),
        "Who got worse": lambda: details.who_moved(verdict),
        "Every group": lambda: details.every_group(verdict, limit),
        "Embeddings": lambda: details.embeddings(data, verdict.model),
    }
)
layout.note(f"{sentences.leaks(stage)} {sentences.basis(data, verdict)}")
so_far = replace(settings, steps=at)
downloads.show(
    data, verdict, replay.inlp(data, so_far), lambda: reports.of_inlp(data, stages[: at + 1], so_far)
)

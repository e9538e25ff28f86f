"""Whom does this model fail, and could that be chance?"""

import streamlit as st

from fairviz.studies.debiasing import auditing, replay
from fairviz.studies.debiasing.settings import AuditSettings
from fairviz.ui import controls, datasets, layout
from fairviz.ui.debiasing import details, downloads, pictures, thresholds
from fairviz.ui.jobs import running
from fairviz.views.debiasing import reports, sentences

QUESTION = "Whom does this model fail, and could that be chance?"

data = datasets.labelled()
has_both = data.scores is not None and data.X is not None
settings = controls.sidebar(AuditSettings, skip=() if has_both else ["baseline"])
if settings.baseline or data.scores is None:
    data = data.for_training
scored = running.compute(auditing.scores, data, settings.baseline)
threshold = 0.5 if scored.hard else thresholds.choose(QUESTION, data, scored)
verdict = running.compute(auditing.audit, data, scored, threshold, settings)

layout.headline(
    QUESTION,
    sentences.finding(verdict),
    f"{sentences.spread(verdict.audit)} {sentences.threshold(verdict) if verdict.model is None else ''}",
)
layout.stats(sentences.stats(verdict))
pictures.cautions(data, verdict)
clicked = details.open_group(data, verdict)
left, right = st.columns([5, 6], gap="medium")
with left:
    pictures.lattice(verdict.audit, on_click=clicked)
with right:
    pictures.gaps(verdict, on_click=clicked)

details.tabs(
    {
        "A group's rows": lambda: details.group_rows(data, verdict),
        "Every group": lambda: details.every_group(verdict),
    }
)
baseline = " The baseline is a plain classifier, trained with no regard to fairness." if verdict.model else ""
layout.note(sentences.basis(data, verdict) + baseline)
if data.X is not None:
    st.page_link(
        layout.page("compare"), label="Next: compare ways to close the gaps", icon=":material/arrow_forward:"
    )
command = replay.audit(data, settings, scored, threshold)
downloads.show(data, verdict, command, lambda: reports.of_model(data, verdict, command))

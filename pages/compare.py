"""Which method is best for the accuracy I can give up?"""

import streamlit as st

from fairviz.studies.debiasing import comparing, replay, verdicts
from fairviz.studies.debiasing.settings import CompareSettings
from fairviz.ui import controls, datasets, layout
from fairviz.ui.debiasing import choosing, details, downloads, pictures
from fairviz.ui.jobs import running
from fairviz.views.debiasing import recommendation, reports, sentences

QUESTION = "Which method is best for the accuracy I can give up?"

data = datasets.labelled().for_training
settings = controls.sidebar(CompareSettings)
verdicts.features(data)
if not running.finished(comparing.sweep, data, settings.seed):
    choosing.invite(QUESTION, data, settings.seed)
swept = running.compute(comparing.sweep, data, settings.seed)
selection = running.compute(comparing.select, data, swept, settings.budget)
picked = choosing.model(swept, selection)
number = swept.number(selection.recommended) if picked is None else picked
verdict = running.compute(
    comparing.look_at, data, swept, number, comparing.rows_for(swept, selection, number)
)

if number == swept.number(selection.recommended):
    layout.headline(QUESTION, recommendation.finding(selection), recommendation.detail(selection))
else:
    layout.headline(
        QUESTION, sentences.lead(verdict)[0], f"You opened this model. {recommendation.finding(selection)}"
    )
left, right = st.columns(2, gap="small")
with left:
    layout.heading(
        "Accuracy against fairness", "Each mark is a model: up and right is better. Click one to open it."
    )
    layout.chart(
        recommendation.frontier(swept, settings.budget, number), "frontier", on_click=choosing.opener(swept)
    )
with right:
    pictures.gaps(verdict, most=12, title=f"{verdict.name}, on {verdict.split}")
layout.stats(recommendation.stats(selection, swept.models[number], verdict))
pictures.cautions(data, verdict)

details.tabs(
    {
        "Each method's best": lambda: choosing.table(selection),
        "Who got worse": lambda: details.who_moved(verdict),
        "Every group": lambda: details.every_group(verdict),
        "Naive against principal": lambda: choosing.variants(swept),
        "Embeddings": lambda: details.embeddings(data, verdict.model),
        "The methods": choosing.methods,
    }
)
layout.note(f"Model shown: {verdict.name}, {swept.models[number].setting}. {sentences.basis(data, verdict)}")
command = replay.compare(data, settings, picked)
downloads.show(
    data, verdict, command, lambda: reports.of_comparison(data, swept, selection, number, verdict, command)
)

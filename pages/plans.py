import streamlit as st

from fairviz.studies.siting.comparing import rivals
from fairviz.studies.siting.planning import at_factor
from fairviz.ui import layout, running, session
from fairviz.ui.siting import Editor, sections, sidebar
from fairviz.views.siting import charts, sentences, stories, tables
from fairviz.views.siting.scene import Look

QUESTION = "Which plan is both fair and cheap? What if I move this site?"

session.picker("places")
places = session.places()
editor = Editor("map", places, sidebar.settings(places, "proportional"))
editor.follow_link()
view, factor = sidebar.complaints()
sidebar.fixed_sites(editor)
sidebar.plan_upload(editor)
outline = sidebar.outline(places)
editor.settings = sidebar.experts(editor.settings)

outcome = running.compute(at_factor, editor.outcome, factor)
scene = running.compute(stories.heat if view == "complaints" else stories.still, outcome, Look(outline))

layout.headline(QUESTION, sentences.finding(outcome), sentences.detail(outcome))
left, right = st.columns([2, 1])
with left:
    presenting = layout.presenting()
    editor.show(370 if presenting else 440, scene, sidebar.method_by_arrows(places), arrows=presenting)
with right:
    figures, chart = st.container(), st.container()
    scores = sections.scores(outcome, rivals(places))
    with figures:
        layout.stats(tables.stats(outcome, scores))
    with chart:
        layout.heading("Plans side by side", "Unfairness and average trip. Shorter is better.")
        layout.chart(charts.side_by_side(places, scores), "side-by-side")

sections.plans_table(outcome, scores)
column = sections.sites_and_people(outcome)
sweep = sections.against_k(outcome, scores)
sections.take_home(outcome, scores, sweep, column, outline)

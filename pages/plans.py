import streamlit as st

from fairviz.studies.siting.comparing import rivals
from fairviz.studies.siting.planning import at_factor
from fairviz.ui import datasets, layout
from fairviz.ui.jobs import running
from fairviz.ui.siting import Editor, ProblemState, sections, sidebar
from fairviz.views.siting import charts, stories, tables
from fairviz.views.siting.scene import Look

QUESTION = "Which plan is both fair and cheap? What if I move this site?"

problem = ProblemState(datasets.places())
problem.follow_link(with_plan=True)
places, own = problem.given, problem.edits.shown()
sidebar.k(problem)
sidebar.method(problem)
view, factor = sidebar.complaints()
sidebar.fixed_sites(problem)
sidebar.plan_upload(problem)
outline = sidebar.outline(places)
editor = Editor("map", problem, sidebar.experts())
with st.container():  # always there, so that the map keeps its place
    problem.notices()

outcome = running.compute(at_factor, editor.outcome, factor)
scene = running.compute(stories.heat if view == "complaints" else stories.still, outcome, Look(outline))

sections.headline(QUESTION, outcome, own.file if own else "")
left, right = st.columns([2, 1])
with left:
    presenting = layout.presenting()
    editor.show(370 if presenting else 440, scene, sidebar.method_by_arrows(problem), arrows=presenting)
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

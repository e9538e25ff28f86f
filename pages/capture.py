from dataclasses import replace

import streamlit as st

from fairviz.studies.settings import Option
from fairviz.studies.siting.comparing import baseline
from fairviz.studies.siting.settings import METHODS, Siting
from fairviz.ui import controls, datasets, layout
from fairviz.ui.jobs import running
from fairviz.ui.siting import ProblemState, canvas, maps, sections, sidebar, sketchpad
from fairviz.views.siting import sentences, tables
from fairviz.views.siting.scene import Look, blank_pad
from fairviz.workspace.inputs import DRAWN

QUESTION = "How does Greedy Capture choose, and who could still complain?"
COLUMNS = [3.3, 1.2]
HEIGHT = 370 if layout.presenting() else 440

inputs = datasets.choose("places")
sketchpad.switch(inputs)
pad = sketchpad.player() if inputs.showing == DRAWN else {}
if pad and datasets.in_use(inputs) is None:
    layout.headline(
        QUESTION, "Click on the map to place people.", "Can you make a plan that some can complain about?"
    )
    with st.columns(COLUMNS)[0]:
        canvas.show(blank_pad(), "story", height=HEIGHT, **pad)
    running.halt()
problem = ProblemState(datasets.needed(inputs))
problem.follow_link(with_plan=False)
places = problem.places
sidebar.k(problem)
with st.sidebar:
    chosen = controls.control("method", replace(Siting.options()["method"], default="greedy"))
sidebar.fixed_sites(problem)
outline = sidebar.outline(places)
settings = replace(sidebar.experts(), k=problem.k)

# The switch sets the chosen method against the usual one that ignores fairness.
rival = baseline(places) if chosen != baseline(places) else "greedy"
switch = controls.Value(
    "show", Option("plan", "Show the plan of", choices={"plan": METHODS[chosen], "rival": METHODS[rival]})
)
method = chosen if switch.get() == "plan" else rival
outcome = maps.plan(places, settings, method=method)

sections.headline(QUESTION, outcome)
left, right = st.columns(COLUMNS)
with right:
    switch.show("radio")
    layout.stats(tables.stats(outcome))
    layout.note(sentences.HOW[method])
with left:
    maps.play(
        outcome, "story", Look(outline, pad=bool(pad)), height=HEIGHT, arrows=layout.presenting(), **pad
    )

column = sections.sites_and_people(outcome)
st.page_link(
    layout.page("plans"), label="Compare plans, and move a site yourself", icon=":material/arrow_forward:"
)
sections.take_home(outcome, (), (), column, outline)

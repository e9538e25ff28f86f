from dataclasses import replace

import streamlit as st

from fairviz.studies.settings import Option
from fairviz.studies.siting.comparing import baseline
from fairviz.studies.siting.settings import METHODS
from fairviz.ui import controls, layout, running, session
from fairviz.ui.siting import canvas, maps, sections, sidebar
from fairviz.ui.siting.sketchpad import Sketchpad
from fairviz.views.siting import sentences, tables
from fairviz.views.siting.scene import Look, blank_pad

QUESTION = "How does Greedy Capture choose, and who could still complain?"
COLUMNS = [3.3, 1.2]
HEIGHT = 370 if layout.presenting() else 440

session.picker("places")
pad = Sketchpad()
places = pad.places if pad.on else session.places()
settings = sidebar.settings(None if pad.on else places, "greedy")
if places is None:
    layout.headline(
        QUESTION, "Click on the map to place people.", "Can you make a plan that some can complain about?"
    )
    with st.columns(COLUMNS)[0]:
        canvas.show(blank_pad(), "story", height=HEIGHT, **pad.player)
    running.halt()
outline = sidebar.outline(places)
settings = sidebar.experts(settings)

# The switch sets the chosen method against the usual one that ignores fairness.
rival = baseline(places) if settings.method != baseline(places) else "greedy"
switch = Option(
    "plan", "Show the plan of", choices={"plan": METHODS[settings.method], "rival": METHODS[rival]}
)
method = settings.method if controls.value("show", switch) == "plan" else rival
k = min(settings.k, pad.distinct) if pad.on else settings.k
outcome = maps.plan(places, replace(settings, k=k, method=method))

layout.headline(QUESTION, sentences.finding(outcome), sentences.detail(outcome))
left, right = st.columns(COLUMNS)
with right:
    sidebar.switch("show", switch)
    layout.stats(tables.stats(outcome))
    layout.note(sentences.HOW[method])
with left:
    maps.play_linked(outcome, "story", Look(outline, pad=pad.on), height=HEIGHT, **pad.player)

column = sections.sites_and_people(outcome)
st.page_link(
    layout.page("plans"), label="Compare plans, and move a site yourself", icon=":material/arrow_forward:"
)
sections.take_home(outcome, (), (), column, outline)

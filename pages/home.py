"""What is this, and where do I start?"""

import streamlit as st

from fairviz import data
from fairviz.ui import layout, siting
from fairviz.ui.jobs import running
from fairviz.ui.siting import canvas
from fairviz.views.siting import stories

WAYS_IN = (
    (
        "Learn",
        "Four ten-minute lessons. Predict, try, and see why, with no mathematics.",
        "lessons",
        "Start a lesson",
    ),
    (
        "Debias a model",
        "A model can be fair to women and fair to older people, yet fail older women. Find such groups, tell real "
        "gaps from luck, and choose a fix.",
        "audit",
        "Audit a model",
    ),
    (
        "Site centers",
        "Place clinics, schools or depots so that no large group of people could all be nearer to another site.",
        "plans",
        "Make a plan",
    ),
)

layout.headline("fairviz", "See who a model or a siting plan treats unfairly, and fix it.")
left, right = st.columns([4, 7], gap="large")
with left:
    for title, words, page, label in WAYS_IN:
        with st.container(border=True):
            layout.heading(title)
            layout.text(words)
            st.page_link(layout.page(page), label=label, icon=":material/arrow_forward:")
with right:
    town = data.places_example()
    layout.heading(
        f"Where should {town.suggested_k} clinics go?",
        "A made-up town. Circles grow around every home, and a clinic opens where one first holds a fair share of people.",
    )
    plan = siting.plan(town, k=town.suggested_k, method="greedy")
    canvas.show(
        running.compute(stories.story, plan), "home", autoplay=True, loop=True, controls=False, height=470
    )

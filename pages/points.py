import streamlit as st

from fairviz.data.files import formats
from fairviz.ui import datasets, layout
from fairviz.ui.loading import overview, places_form, status
from fairviz.ui.loading.slots import slot
from fairviz.workspace.inputs import DRAWN

POINTS = "A row for each home or district, with latitude and longitude or x and y. CSV, Excel or GeoJSON."
EXTRAS = {
    "candidates": ("Candidate sites", "Where a center may open. Without them, it may open at any point."),
    "existing": ("Existing sites", "Centers that must stay open. They count toward the number of centers."),
    "costs": ("Travel costs", "A row per point and a column per site, or a list of point, site and cost."),
}
QUESTION = "Which points, weights and sites?"
INVITATION = "This is an example. To use your own places, upload them in the sidebar."

inputs = datasets.choose("places")
data = datasets.in_use(inputs)
with st.sidebar:
    slot(inputs, "table", "Points", POINTS, formats.ALL)
    layout.note("With the points, you may add:" if inputs.name else "Sites and travel costs come next.")
    for role, (title, about) in EXTRAS.items() if inputs.name else ():
        slot(inputs, role, title, about, formats.ALL)
    if not inputs.name and st.button("Or place points by clicking", type="tertiary", icon=":material/draw:"):
        inputs.show(DRAWN)
        st.switch_page(layout.page("capture"))

with st.container():
    if data is None:
        layout.headline(QUESTION, *datasets.why_absent(inputs))
    else:
        layout.headline(QUESTION, data.about, INVITATION if data.example and not inputs.name else "")
        overview.places_figures(data)
        overview.onward(capture="Watch Greedy Capture choose", plans="Compare plans")
status.show(inputs, places_form.form)
if data is not None:
    overview.details(data, overview.where)

import streamlit as st

from fairviz.data import formats
from fairviz.ui import layout, session
from fairviz.ui.loading import draft, overview, places_form
from fairviz.ui.loading.slots import slot

POINTS = "A row for each home or district, with latitude and longitude or x and y. CSV, Excel or GeoJSON."
EXTRAS = {
    "candidates": ("Candidate sites", "Where a center may open. Without them, it may open at any point."),
    "existing": ("Existing sites", "Centers that must stay open. They count toward the number of centers."),
    "costs": ("Travel costs", "A row per point and a column per site, or a list of point, site and cost."),
}
INVITATION = "This is an example. To use your own places, upload them in the sidebar."

session.picker("places")
data = session.places()
mine = draft.current("places")
with st.sidebar:
    slot(mine, "table", "Points", POINTS, formats.ALL)
    layout.note("With the points, you may add:" if mine.files else "Sites and travel costs come next.")
    for role, (title, about) in EXTRAS.items() if mine.files else ():
        slot(mine, role, title, about, formats.ALL)
    if not mine.files:
        label = "Or place points by clicking"
        st.page_link(layout.page("capture"), label=label, icon=":material/draw:", query_params={"draw": "1"})

invite = data.example and "table" not in mine.files
layout.headline("Which points, weights and sites?", data.about, INVITATION if invite else "")
overview.places_figures(data)
overview.onward(capture="Watch Greedy Capture choose", plans="Compare plans")
draft.advance(mine, places_form.form)
overview.details(data, overview.where)

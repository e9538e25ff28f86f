"""The form that says which columns place, weigh and name each point."""

import streamlit as st

from fairviz.data import PlacesChoices, in_order
from fairviz.studies.loading import Survey
from fairviz.ui import layout
from fairviz.ui.controls import mirror
from fairviz.ui.loading import fields
from fairviz.workspace.inputs import Inputs

METRICS = {
    "haversine": "On the Earth, in km",
    "euclidean": "Straight lines",
    "manhattan": "Along a street grid",
}


def form(inputs: Inputs, survey: Survey | None) -> None:
    if survey:
        layout.heading("What each column is for", "Proposed from names and values. A change loads at once.")
        fields.sheet(inputs, survey)
        _position(inputs, survey)
        with st.expander(
            "Names, unit and the columns of the costs" if survey.cost_columns else "Names and unit"
        ):
            _details(inputs, survey)
    fields.reading(inputs, survey)


def _position(inputs: Inputs, survey: Survey) -> None:
    chosen: PlacesChoices = survey.chosen
    columns = chosen.columns or ()
    usable = [name for name in survey.columns if survey.kinds[name] != "empty" or name in columns]

    def place(*names: str, metric: str | None = chosen.metric) -> None:
        inputs.edit(columns=names, metric=metric)

    distance, where, weight = st.columns([3, 7, 3])
    with distance:
        help = "On the Earth needs latitude and longitude in degrees. Travel costs, if given, replace this."
        more = {"format_func": METRICS.get, "help": help, "placeholder": "Choose"}
        mirror(
            st.selectbox,
            "Map" if survey.cost_columns else "Distance",
            chosen.metric,
            lambda metric: place(*in_order(columns, metric), metric=metric),
            list(METRICS),
            **more,
        )
    with where:
        if chosen.metric == "haversine" and len(columns) == 2:
            latitude, longitude = columns
            north, east = st.columns(2)

            def set_latitude(name: str) -> None:  # choosing the other's column swaps the two
                place(name, latitude if name == longitude else longitude)

            def set_longitude(name: str) -> None:
                place(longitude if name == latitude else latitude, name)

            with north:
                fields.column("Latitude", latitude, usable, set_latitude, "Degrees north of the equator.")
            with east:
                fields.column("Longitude", longitude, usable, set_longitude, "Degrees east of Greenwich.")
        else:
            help = (
                "Numeric columns (latitude first, on the Earth), or one column that holds both coordinates."
            )
            mirror(
                st.multiselect,
                "Coordinates",
                list(columns),
                lambda names: place(*names, metric=inputs.edits.metric),
                usable,
                help=help,
                wrap=len(columns) <= 30,
                select_all=False,
            )
    with weight:
        fields.role(
            inputs, survey, "weight", "Weight", "How many people each row stands for.", "One each", "number"
        )


def _details(inputs: Inputs, survey: Survey) -> None:
    name, row_id, unit = st.columns(3)
    with name:
        fields.role(
            inputs, survey, "name", "Name", "What to call each place in sentences and on maps.", "None"
        )
    with row_id:
        fields.role(inputs, survey, "id", "ID", "Identifies each row in exports.", "None")
    with unit:
        help = "What one unit of distance or cost is called, such as m or minutes. It converts nothing."
        mirror(
            st.text_input,
            "Unit",
            inputs.edits.unit,
            lambda word: inputs.edit(unit=word.strip()),
            max_chars=20,
            help=help,
        )
    if survey.cost_columns:
        help = "For a list of pairs, choose its three columns in this order. Leave empty to have them found."
        named = [each for each in inputs.edits.cost_columns or () if each in survey.cost_columns]
        more = {"max_selections": 3, "placeholder": "Found in the file", "help": help, "select_all": False}
        mirror(
            st.multiselect,
            "Point, site and cost",
            named,
            lambda names: inputs.edit(cost_columns=tuple(names) or None),
            survey.cost_columns,
            **more,
        )

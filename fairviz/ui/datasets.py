"""The data that a page works on: the sidebar's choice of it, whose it is, and what is said when it is absent."""

from typing import Any

import numpy as np
import streamlit as st

from fairviz import data
from fairviz.data import Labelled, Places
from fairviz.errors import InputError
from fairviz.ui import controls, layout, link, session
from fairviz.ui.jobs import running
from fairviz.ui.loading import status
from fairviz.views import credit
from fairviz.workspace.inputs import DRAWN, EXAMPLES, OWN, Inputs, Kind
from fairviz.workspace.state import as_drawing

LOADING_PAGE: dict[Kind, str] = {"labelled": "data", "places": "points"}
ABSENT = {
    "restart": "The app was restarted: load your file again.",
    "expired": "Your upload was cleared after a time without use: load your file again.",
    "saved": "This workspace was saved without its data: load your file again.",
}
FROM_LINK = (
    "This link was made from an upload, and links hold no data. You are seeing an example with the link's "
    "settings. To see the same result, load the same {} under “Use your own data”."
)


def labelled() -> Labelled:
    return needed(choose("labelled"))


def places() -> Places:
    return needed(choose("places"))


def choose(kind: Kind) -> Inputs:
    """Follow the link, draw the sidebar's choice, and write it into the link again."""
    workspace = session.workspace()
    inputs = workspace.inputs[kind]
    st.session_state.chosen_kind = kind
    _follow_link(inputs)
    names = dict(EXAMPLES[kind])
    if inputs.name or inputs.showing == OWN:
        names[OWN] = inputs.name or "Your file (not loaded)"
    if kind == "places" and (workspace.drawing.present or inputs.showing == DRAWN):
        names[DRAWN] = "Your drawing"
    with st.sidebar:
        controls.mirror(st.selectbox, "Data", inputs.showing, inputs.show, list(names), format_func=names.get)
        if not layout.presenting():
            st.page_link(layout.page(LOADING_PAGE[kind]), label="Use your own data", icon=":material/upload:")
    if inputs.showing == OWN:
        link.put(kind, OWN)
        workspace.linked |= workspace.deferred.pop(kind, {})
        running.lease(inputs.lease)
        if inputs.complete:
            layout.whose(f"Your file: {inputs.name}", own=True)
    elif inputs.showing == DRAWN:
        link.put("draw", "1")
        if workspace.drawing.present:
            link.put("points", " ".join(f"{x:g},{y:g}" for x, y in workspace.drawing.present))
        layout.whose(names[DRAWN], own=True)
    else:
        link.put(*((kind, OWN) if inputs.absence == "link" else ("example", inputs.showing)))
        layout.whose(f"Example: {names[inputs.showing]}")
    if inputs.absence == "link":
        layout.warning(
            FROM_LINK.format("points" if kind == "places" else "table, with its label and attributes,")
        )
    return inputs


def in_use(inputs: Inputs) -> Any:
    """The dataset, or None if the visitor's own is not loaded or not drawn."""
    if inputs.showing == OWN:
        return inputs.dataset
    if inputs.showing == DRAWN:
        points = session.workspace().drawing.present
        return data.clicked_places(np.array(points)) if points else None
    return (data.labelled_example if inputs.kind == "labelled" else data.places_example)(inputs.showing)


def show_credit() -> None:
    """At the foot of a page that chose data."""
    kind = st.session_state.pop("chosen_kind", None)
    if kind and (dataset := in_use(session.workspace().inputs[kind])) and (owed := credit.markup(dataset)):
        st.html(f'<p class="fv-note">{owed}</p>')


def why_absent(inputs: Inputs) -> tuple[str, str]:
    """A headline and its detail, when `in_use` gives nothing."""
    if inputs.showing == DRAWN:
        return (
            "Your drawing has no points yet.",
            "Place some on the Greedy Capture page, or choose other data.",
        )
    if inputs.complete:
        return f"{inputs.name} is not loaded yet.", ""
    named = f"It needs {', '.join(inputs.awaited.values())}. " if inputs.awaited else ""
    return ABSENT.get(inputs.absence, "Load your file."), f"{named}Or choose an example in the sidebar."


def needed(inputs: Inputs) -> Any:
    """The page ends here unless there is a dataset. An example never stands in for the visitor's own."""
    problem = None
    if inputs.showing == OWN and inputs.complete:
        try:
            if not status.load(inputs):
                running.halt()
        except InputError as error:
            problem = status.cause(error)
    if (dataset := in_use(inputs)) is None:
        layout.headline("Which data?", *why_absent(inputs))
        if problem:
            layout.warning(problem)
        page, label = LOADING_PAGE[inputs.kind], "Go to your file" if inputs.complete else "Load your file"
        page, label = ("capture", "Draw points") if inputs.showing == DRAWN else (page, label)
        st.page_link(layout.page(page), label=label, icon=":material/arrow_forward:")
        running.halt()
    if problem:
        layout.warning(
            f"Your last change to the data was not loaded, so this page shows it as it was before. {problem}"
        )
    return dataset


def _follow_link(inputs: Inputs) -> None:
    workspace = session.workspace()
    example, upload = link.take("example"), link.take(inputs.kind)
    drawn, points = (link.take("draw"), link.take("points")) if inputs.kind == "places" else (None, None)
    if drawn == "1":
        inputs.show(DRAWN)
        try:
            drawing = as_drawing(pair.split(",") for pair in (points or "").split())
        except ValueError:
            return
        workspace.drawing = workspace.drawing.then(drawing or workspace.drawing.present)
    elif example in EXAMPLES[inputs.kind]:
        inputs.show(example)
    elif upload and session.current().own_link and (inputs.name or inputs.showing == OWN):
        inputs.showing = OWN
    elif upload:
        inputs.showing, inputs.absence = next(iter(EXAMPLES[inputs.kind])), "link"
        workspace.deferred[inputs.kind] = dict(workspace.linked)
        for name in ("threshold", "group", "model", "colour", "describe"):  # these mean nothing on other data
            link.take(name)

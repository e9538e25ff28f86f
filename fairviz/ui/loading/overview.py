"""What is in use: its figures, what was left out and why, and a look at its rows."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from fairviz.data import Labelled, Places, Summary
from fairviz.ui import layout
from fairviz.views.terms import Stat, Term, count

READ = Term("Rows read", "Rows of data in the file, without its header, titles and blank rows.")
USED = Term("Rows used", "Rows that every page works with.")
LEFT_OUT = Term("Left out", "Rows that could not be used. Each is listed below with its reason.")
POSITIVES = Term("Positives", "Rows whose label is the positive class. A group's gap is measured on these.")
DIMENSIONS = Term("Features", "How many numbers describe each row to a model.")
SPLIT = Term(
    "Train / dev / test", "Models learn on train, are explored and chosen on dev, and are judged on test."
)
WEIGHT = Term("Total weight", "How many people the rows stand for. Without a weight, each row counts once.")
SITES = Term("Candidate sites", "Places where a center may open.")
DISTANCE = Term("Distance", "How far a point is from a site.")
MEASURES = {
    "haversine": "On the Earth",
    "euclidean": "Straight lines",
    "manhattan": "Street grid",
    "precomputed": "Travel costs",
}
PREVIEW = 100


def labelled_figures(data: Labelled) -> None:
    figures = [
        *_row_figures(data.summary),
        Stat(POSITIVES, f"{data.y.sum():,}", f"{data.y.mean():.0%} of the rows"),
    ]
    if data.X is not None:
        seen = "with" if data.attributes_in_features else "without"
        figures.append(Stat(DIMENSIONS, f"{data.X.shape[1]:,}", f"{seen} protected attributes"))
        figures.append(
            Stat(SPLIT, " / ".join(f"{len(rows):,}" for rows in (data.train, data.dev, data.test)))
        )
    layout.stats(figures)


def places_figures(data: Places) -> None:
    figures = _row_figures(data.summary)
    if data.weights is not None:
        figures.append(Stat(WEIGHT, f"{data.weights.sum():,.10g}", data.weight_column or ""))
    sites = data.n if data.candidate_names is None else len(data.candidate_names)
    own = "the points themselves" if data.candidate_names is None else ""
    figures.append(Stat(SITES, f"{sites:,}", f"{len(data.fixed):,} must stay open" if data.fixed else own))
    many = f"in {len(data.columns):,} dimensions" if len(data.columns) > 2 else ""
    layout.stats([*figures, Stat(DISTANCE, MEASURES[data.metric], many or (data.unit and f"in {data.unit}"))])


def _row_figures(summary: Summary) -> list[Stat]:
    counts = ((READ, summary.rows_read), (USED, summary.rows_used), (LEFT_OUT, summary.rows_dropped))
    return [Stat(term, f"{rows:,}") for term, rows in counts]


def onward(**pages: str) -> None:
    with st.container(horizontal=True, gap="medium"):
        for name, label in pages.items():
            st.page_link(layout.page(name), label=label, icon=":material/arrow_forward:")


def _account(summary: Summary) -> None:
    """Each row left out, and every decision taken in reading."""
    if summary.rows_dropped:
        layout.heading(f"{count(summary.rows_dropped, 'row')} left out", "Rows are numbered as in the file.")
        if summary.rows_dropped > 8:
            st.dataframe(summary.left_out.rename(columns=str.title), hide_index=True, height=260)
        else:
            layout.warning("\n".join(f"Row {row}: {reason}." for row, reason in summary.left_out.to_numpy()))
    if summary.notes:
        layout.heading("How it was read")
        for note in summary.notes:
            layout.note(note)


def details(data: Labelled | Places, picture: Callable[[Any], None]) -> None:
    """A picture of the data beside the account of its reading, then its rows."""
    left, right = st.columns(2, gap="medium")
    with right:
        _account(data.summary)
    with st.container() if data.summary.notes else right:
        _preview(data)
    with left:  # last, because a map that is slow to make ends the page with its progress
        picture(data)


def where(data: Places) -> None:
    from fairviz.ui.siting import show_points  # the Data page has no need of the siting code

    if data.points is not None:
        layout.heading("Where they lie")
        show_points(data, "points", height=380)


def groups(data: Labelled) -> None:
    layout.heading("Protected groups", "The other pages compare these, and their combinations.")
    y = pd.Series(data.y)
    rows = [
        (name, "(missing)" if pd.isna(value) else value, len(labels), int(labels.sum()))
        for name in data.Z
        for value, labels in y.groupby(data.Z[name], dropna=False)
    ]
    st.dataframe(
        pd.DataFrame(rows, columns=["Attribute", "Group", "Rows", "Positives"]),
        hide_index=True,
        height=400 if len(rows) > 12 else "content",
    )


def _preview(data: Labelled | Places) -> None:
    layout.heading("The rows in use", f"The first {min(data.n, PREVIEW):,} of {data.n:,}.")
    st.dataframe(data.rows.head(PREVIEW).set_index(data.row_numbers[:PREVIEW]), height=280)

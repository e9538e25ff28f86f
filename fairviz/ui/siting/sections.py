"""What the siting pages show beside and below the map."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from fairviz.data.files.source import digest_of
from fairviz.store import plans
from fairviz.studies.settings import Option
from fairviz.studies.siting import comparing, complaints
from fairviz.studies.siting.comparing import Score
from fairviz.studies.siting.planning import DRAWN_FILE, SITES_FILE, Outcome
from fairviz.studies.siting.settings import SOLVERS, Siting
from fairviz.studies.siting.sites import Outline, count_sites
from fairviz.ui import controls, layout, takehome
from fairviz.ui.jobs import running
from fairviz.ui.takehome import Download
from fairviz.views.listing import Listing
from fairviz.views.siting import charts, sentences, tables
from fairviz.views.siting.report import report

UNASKED_PAIRS = 250_000  # points x candidates up to which the sweep over k starts by itself


def table(listing: Listing) -> None:
    layout.table(listing, height="content" if len(listing.rows) <= 12 else "auto")


def scores(outcome: Outcome, methods: tuple[str, ...]) -> list[Score]:
    """The plan's own score, then those of `methods` as they arrive."""
    settings, so_far = outcome.settings, tuple[Score, ...]()
    with suppress(running.Halt):
        any_method = replace(settings, method=methods[0])  # so that a change of method finds the same job
        so_far, _ = running.stream(comparing.compare, outcome.places, any_method, methods, (settings.k,))
    return comparing.beside(outcome.plan, so_far)


def plans_table(outcome: Outcome, scored: Sequence[Score]) -> None:
    layout.heading("The plans in figures", sentences.trade_off(scored))
    table(tables.plans(outcome.places, scored))
    for line in sentences.refusals(scored) + sentences.off_the_list(outcome.places, scored):
        layout.note(line)


def sites_and_people(outcome: Outcome) -> str | None:
    """The table of sites, and who is in the coalition. Returns the column that describes them."""
    left, right = st.columns(2, gap="large")
    with left:
        layout.heading("The sites", sentences.wanted_site(outcome))
        table(tables.sites(outcome))
    columns = complaints.demographics(outcome.places)
    if not columns or outcome.complaint is None:
        return None
    with right:
        layout.heading("Who can complain?" if outcome.blocked else "Who comes nearest to a complaint?")
        # By position, so that a link holds no name from an upload.
        option = Option(0, "Describe them by", choices=dict(enumerate(columns)))
        column = columns[
            controls.Value("describe", option, digest_of(columns)[:12], shared=True).show("list")
        ]
        if rows := running.attempt(complaints.makeup, outcome, column):
            layout.text(sentences.who(outcome, rows))
            layout.chart(charts.makeup(rows, outcome.blocked), "who")
    return column


def against_k(outcome: Outcome, scored: Sequence[Score]) -> Sequence[Score]:
    places, settings = outcome.places, replace(outcome.settings, k=1)
    ks = [k for k in comparing.usual_ks(places) if k <= count_sites(places)]
    if len(ks) < 2:
        return ()
    span = f"{ks[0]} to {ks[-1]}"
    layout.heading(
        "With more or fewer sites", f"Each method afresh, for {span} sites. Lower is better in both."
    )
    quick = places.n * count_sites(places) <= UNASKED_PAIRS and settings.method not in SOLVERS
    quick |= bool(places.example) and not places.fixed and settings == Siting(k=1)  # one job for all visitors
    compared = {each.method for each in scored} >= set(comparing.rivals(places))  # those come first
    asked = controls.Value("sweep", Option(False, ""), digest_of(places.digest, settings.arguments())[:12])
    if not (asked.get() or (quick and compared)):
        if not quick:
            st.button(f"Try k = {span}", on_click=asked.set, args=(True,))
        return ()
    sweep: Sequence[Score] = ()
    with suppress(running.Halt):
        sweep, _ = running.stream(comparing.sweep, places, settings)
    if sweep:
        left, right = st.columns(2, gap="large")
        with left:
            layout.chart(charts.rho_against_k(sweep, settings.method), "rho-against-k")
        with right:
            layout.chart(charts.cost_against_k(places, sweep, settings.method), "cost-against-k")
    for line in sentences.refusals(sweep or ()):
        layout.note(line)
    return sweep or ()


def take_home(
    outcome: Outcome,
    scored: Sequence[Score],
    sweep: Sequence[Score],
    column: str | None,
    outline: Outline | None,
) -> None:
    if layout.presenting():
        return
    places = outcome.places
    shown = controls.Value("individuals", Option(False, ""), places.digest, shared=True, linked=False)
    individuals = shown.get()
    downloads = [
        Download(
            "Report",
            "siting-report.html",
            lambda: report(outcome, scored, sweep, column, outline, individuals),
        ),
        Download("Sites (CSV)", SITES_FILE, lambda: plans.sites_csv(outcome)),
        Download("Assignments (CSV)", "assignments.csv", lambda: plans.assignments_csv(outcome)),
    ]
    if plans.can_map(places):
        downloads.append(Download("Map (GeoJSON)", "plan.geojson", lambda: plans.geojson(outcome)))
    if not places.arguments:
        downloads.append(Download("Points (CSV)", DRAWN_FILE, lambda: plans.points_csv(outcome)))
    more = ["--compare"] * (len(scored) > 1) + ["--sweep"] * bool(sweep)
    takehome.show(outcome.command(*more, *([f"--describe={column}"] if column else [])), downloads)
    if places.may_be_people:
        about = (
            "Otherwise the report draws only squares of at least five points, and neither names "
            "nor pinpoints a site on one of them. "
            "If your points are counties or districts, this gives a better map."
        )
        label = "Show individual points and their names in the report"
        controls.mirror(st.checkbox, label, individuals, shown.set, help=about)


def headline(question: str, outcome: Outcome, file: str = "") -> None:
    """The finding, and whose plan it is about. `file` is where an own plan began."""
    if outcome.given:
        layout.whose(f"Your plan, from {file}" if file else "Your plan, edited by hand", own=True)
    else:
        layout.whose(f"Computed plan: {outcome.title}")
    layout.headline(question, sentences.finding(outcome), sentences.detail(outcome))

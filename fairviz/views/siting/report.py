"""The siting report. Unless asked to, it says nothing about any one person from a user's file."""

from collections.abc import Sequence

import numpy as np

from fairviz.studies.siting.comparing import Score, beside
from fairviz.studies.siting.complaints import makeup
from fairviz.studies.siting.planning import Outcome
from fairviz.studies.siting.sites import Outline, count_sites, is_someone
from fairviz.views.report import Report, Section
from fairviz.views.siting import charts, player, sentences, stories, tables
from fairviz.views.siting.marks import LEAST
from fairviz.views.siting.scene import Look

QUESTION = "Is this siting plan fair?"
DISTANCES = {
    "euclidean": "straight lines, not routes",
    "manhattan": "sums of differences along each axis, not routes",
    "haversine": "great circles over the Earth, not routes",
    "precomputed": "the travel costs given",
}


def report(
    outcome: Outcome,
    scores: Sequence[Score] = (),
    sweep: Sequence[Score] = (),
    column: str | None = None,
    outline: Outline | None = None,
    individuals: bool = False,
) -> bytes:
    """`scores` are other plans at this k, `sweep` plans over k, and `column` describes the coalition."""
    places = outcome.places
    private = not individuals and places.example is None
    digits = 2 if private else 3  # the longest trip is one person's
    scores = beside(outcome.plan, scores)
    scene = stories.story(outcome, Look(outline, private))
    invitation = ["Press Play to watch how the plan came about."] if outcome.plan.history else []
    sections = [
        Section("The plan", invitation, markup=player.markup(scene, height=430)),
        _sites(outcome, private),
    ]
    if len(scores) > 1:
        figure, table = charts.side_by_side(places, scores), tables.plans(places, scores, digits)
        notes = [sentences.trade_off(scores), *sentences.off_the_list(places, scores)]
        sections.append(Section("Other plans", notes, figure, table))
    if column and outcome.complaint:
        sections.append(_who(outcome, column, private))
    if sweep:
        first = outcome.settings.method
        sections += [
            Section("Unfairness with more or fewer sites", figure=charts.rho_against_k(sweep, first)),
            Section("Trips with more or fewer sites", figure=charts.cost_against_k(places, sweep, first)),
        ]
    ks = [each.k for each in sweep]
    more = [f"--sweep={min(ks)}..{max(ks)}"] if ks else []
    more += [f"--describe={column}"] if column else []
    more += [f"--outline={outline.name}"] if outline else []
    more += ["--individuals"] if individuals else []
    return Report(
        QUESTION,
        sentences.finding(outcome),
        [sentences.detail(outcome), places.about],
        tables.stats(outcome, scores, digits),
        sections,
        _method(outcome),
        _limits(outcome, private),
        outcome.command(*more, "--report", "report.html"),
    ).html()


def _sites(outcome: Outcome, private: bool) -> Section:
    table, notes = tables.sites(outcome), []
    if private:
        own = [is_someone(outcome.places, spot) for spot in outcome.spots]
        table.loc[own, "Where"] = "someone's own point"
        few = outcome.per_site(outcome.weights > 0) < LEAST
        table.loc[few, ["Serves", tables.MEAN.name]] = [f"fewer than {LEAST} points", "withheld"]
        amid = few & ~np.array(own) & (outcome.plan.method == "kmeans") & ~outcome.plan.is_fixed
        table.loc[amid, "Where"] = f"amid fewer than {LEAST} points"
        if amid.any():
            notes.append(
                f"{amid.sum()} of the {len(own)} sites lie at the middle of fewer than {LEAST} points, and so "
                "show roughly where those people are. Consider that before you share this report."
            )
        if any(own):
            notes.append(
                f"{sum(own)} of the {len(own)} sites lie on someone's own point, and the map shows exactly "
                "where. Consider that before you share this report. If the points are towns or districts, "
                "a report that shows individual points will name them."
            )
    return Section("The sites", notes, table=table)


def _who(outcome: Outcome, column: str, private: bool) -> Section:
    rows = makeup(outcome, column)
    told = [each for each in rows if not private or each.rows >= LEAST]
    if (
        private
        and told
        and not told[0].numeric
        and sum(each.rows for each in told) > outcome.members.sum() - LEAST
    ):
        # What is withheld could be had by subtraction, so a second figure goes with it.
        told = told if sum(each.rows for each in told) == outcome.members.sum() else told[:-1]
    notes = [sentences.who(outcome, told)] if told else []
    if private and len(told) < len(rows):
        notes.append(f"Figures that would rest on fewer than {LEAST} points are left out.")
    return Section("Who is in the group", notes, charts.makeup(told, outcome.blocked) if told else None)


def _method(outcome: Outcome) -> list[str]:
    places = outcome.places
    return [
        "A plan is proportionally fair when no group large enough to deserve a site of its own would all be "
        "nearer to one other site (Chen, Fain, Lyu and Munagala, Proportionally Fair Clustering, ICML 2019).",
        sentences.HOW[outcome.plan.method],
        f"The audit tried each of {count_sites(places):,} candidate sites. "
        f"Distances are {DISTANCES[places.metric]}. "
        f"Of {places.summary.rows_read:,} rows read, {places.summary.rows_used:,} were used.",
    ]


def _limits(outcome: Outcome, private: bool) -> list[str]:
    places, plan = outcome.places, outcome.plan
    limits = [
        "Fairness here is about distance alone. It says nothing of need, capacity or building costs.",
        "Only the candidate sites were tried. A group might gain more from a place that is not among them.",
        "A group smaller than the claim has no protection, however far it must travel: see the longest trip.",
        "Some places allow no fair plan at all. So a rho above 1 does not show that a fairer plan exists.",
    ]
    if places.weights is not None:
        limits.append(
            f'Each point counts as "{places.weight_column}" people, all taken to live at that one spot.'
        )
    if plan.sample:
        limits.append(f"{sentences.rule(outcome)} {sentences.sampling(plan.sample)}")
    if private:
        limits.append(
            f"The map draws people only as squares of at least {LEAST}, coloured as most of them are. "
            "A site that was not chosen, but lies on someone's point, is drawn at the nearest square. "
            "The longest trip is one person's, so it is rounded."
        )
    elif places.example is None:
        limits.append("This report shows individual points and their names. Share it as you would the data.")
    return limits

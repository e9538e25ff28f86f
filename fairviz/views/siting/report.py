"""The siting report. Unless asked to, it says nothing about any one person from a user's file."""

from collections.abc import Sequence

from fairviz.studies.siting.comparing import Score, beside
from fairviz.studies.siting.complaints import makeup
from fairviz.studies.siting.planning import SITES_FILE, Outcome
from fairviz.studies.siting.privacy import LEAST, gives_away
from fairviz.studies.siting.sites import Outline, count_sites
from fairviz.views import credit
from fairviz.views.report import Report, Section
from fairviz.views.siting import charts, player, sentences, stories, tables
from fairviz.views.siting.scene import Look
from fairviz.views.terms import count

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
    private = not individuals and places.may_be_people
    digits = 2 if private else 3  # the longest trip is one person's
    scores = beside(outcome.plan, scores)
    withheld = [private and gives_away(outcome, spot) for spot in outcome.spots]
    sections = [_map(outcome, Look(outline, private)), _sites(outcome, private, withheld)]
    if len(scores) > 1:
        figure, table = charts.side_by_side(places, scores), tables.plans(places, scores, digits).text()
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
    spelt_out = [
        hide and not isinstance(spot, int) for spot, hide in zip(outcome.spots, withheld, strict=True)
    ]
    from_file = outcome.given and any(spelt_out)
    return Report(
        QUESTION,
        sentences.finding(outcome),
        [sentences.detail(outcome), places.about],
        tables.stats(outcome, scores, digits),
        sections,
        _method(outcome),
        _limits(outcome, private, from_file),
        outcome.command(*more, "--report", "report.html", from_file=from_file),
        credit.markup(places),
    ).html()


def _map(outcome: Outcome, look: Look) -> Section:
    scene = stories.story(outcome, look)
    if not scene.header["arrays"]["xy"][-1]:
        why = (
            f"There is no map: nowhere do {LEAST} people lie close enough together to be drawn as one square, "
            "and this report shows no individual points."
        )
        return Section("The plan", [why])
    invitation = ["Press Play to watch how the plan came about."] if outcome.plan.history else []
    return Section("The plan", invitation, markup=player.markup(scene, height=430))


def _sites(outcome: Outcome, private: bool, withheld: list[bool]) -> Section:
    table, notes = tables.sites(outcome).text(), []
    if private:
        few = outcome.per_site(outcome.weights > 0) < LEAST
        table.loc[few, ["Serves", tables.MEAN.name]] = [f"fewer than {LEAST} points", "withheld"]
    if any(withheld):
        table.loc[withheld, "Where"] = "withheld"
        notes.append(
            f"The name and exact place are withheld for {sum(withheld):,} of the "
            f"{count(len(withheld), 'site')}. Such a site lies at someone's own point, or may be the middle of "
            f"fewer than {LEAST}. If your points are towns or districts, a report that shows individual points "
            "will name and place them."
        )
    return Section("The sites", notes, table=table)


def _who(outcome: Outcome, column: str, private: bool) -> Section:
    rows = makeup(outcome, column)
    names = () if outcome.places.names is None else outcome.places.names  # one person may have many rows
    told = [each for each in rows if not private or (each.rows >= LEAST and each.label not in names)]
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
        notes.append(f"Figures that would rest on fewer than {LEAST} points, or name one, are left out.")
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


def _limits(outcome: Outcome, private: bool, from_file: bool) -> list[str]:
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
            "Any site, chosen or wanted, that would reveal someone's home is drawn on the nearest square "
            "instead, which may be far from it. The figures use its true place. "
            "The longest trip is one person's, so it is rounded."
        )
    elif places.may_be_people:
        limits.append("This report shows individual points and their names. Share it as you would the data.")
    if from_file:
        limits.append(
            f"The command reads the sites from {SITES_FILE}, so as not to spell out where they are. That is "
            "the plan's export of its sites, which is not part of this report."
        )
    return limits

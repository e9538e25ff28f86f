import math

import pytest
from plotly.graph_objects import Figure

from fairviz.data import places_example
from fairviz.studies.siting import comparing, complaints
from fairviz.studies.siting.comparing import Score
from fairviz.studies.siting.planning import audit_plan, make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.views.siting import charts, sentences, tables, words


@pytest.mark.parametrize(
    ("factor", "said"),
    [
        (2.2, "less than half as far"),
        (2.0, "at least 50% less"),
        (3.0, "less than half as far"),
        (3.01, "less than a third as far"),
        (1.249, "at least 19% less"),
        (1.001, "at least 0.09% less"),
    ],
)
def test_a_gain_is_never_overstated(factor, said):
    assert words.shorter(factor) == said


def test_an_unfair_plan_never_reads_as_one():
    assert [words.rho(each) for each in (1, 1.0004, 1.005, 2.2, math.inf)] == [
        "1", "1.0004", "1.005", "2.20", "infinite",
    ]  # fmt: skip
    assert float(words.rho(1 + 1e-9)) > 1


def test_the_finding_follows_the_audit():
    town = places_example("town")
    fair = make_plan(town, Siting(6, "greedy"))
    assert "is fair" in sentences.finding(fair) and "nearest miss" in sentences.verdict(fair)
    unfair = audit_plan(town, Siting(6), ((5.0, 5.0),))
    assert f"unfair to {len(unfair.plan.audit.coalition):,} people" in sentences.finding(unfair)
    assert "any 300 people" in sentences.detail(unfair)


def test_infinite_rho_is_explained(load, roads):
    stranded = audit_plan(roads, Siting(2), (0, 1))
    assert "unfair to 30 people: they can reach none" in sentences.finding(stranded)
    assert "No open site can be reached by 30 people" in sentences.detail(stranded)
    city = load({"x": [0, 5, 6], "y": [0, 0, 0], "population": [900, 10, 10]})
    assert "counted at one spot" in sentences.finding(audit_plan(city, Siting(2), (1, 2)))


def test_shares_are_not_called_people(load):
    places = load({"x": [0, 5, 6], "y": [0, 0, 0], "weight": [0.2, 0.3, 0.5]})
    assert "weight of 0.500" in sentences.detail(make_plan(places, Siting(2)))


def test_every_sampled_figure_is_labelled():
    outcome = make_plan(places_example("town"), Siting(3, "greedy", sample=400))
    eps = f"{outcome.plan.sample.eps:.2g}"
    assert "sample" in sentences.finding(outcome)
    assert f"eps = {eps}, delta = 0.05" in sentences.detail(outcome)
    assert eps in tables.stats(outcome)[0].aside
    assert eps in tables.plans(outcome.places, [Score.of(outcome.plan)]).text().to_string()


def test_charts_are_valid_and_show_an_infinite_rho():
    places = places_example("georgia")
    outcome = audit_plan(places, Siting(10), (0,))
    scores = comparing.beside(outcome.plan, list(comparing.compare(places, Siting(), ("kmedian",), (10,))))
    figures = [
        charts.side_by_side(places, scores),
        charts.rho_against_k(scores, "given"),
        charts.cost_against_k(places, scores, "given"),
        charts.makeup(complaints.makeup(outcome, "poverty"), True),
    ]
    checked = [Figure(each.to_dict()) for each in figures]
    assert all("∞" in each.data[0].text[0] for each in checked[:2])

import itertools
import math
import subprocess
import sys

import numpy as np
import pytest

from fairviz.data import places_example
from fairviz.errors import InputError
from fairviz.studies.siting import comparing, complaints, sites
from fairviz.studies.siting.comparing import Score
from fairviz.studies.siting.planning import at_factor, audit_plan, make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.studies.siting.villages import two_villages


def test_no_plan_for_the_two_villages_is_fair():
    places = two_villages()
    far = np.linalg.norm(places.points[:, None] - places.candidates, axis=2)
    lowest = min(
        np.sort(far[:, plan].min(axis=1, keepdims=True) / far, axis=0)[-2].max()
        for plan in itertools.combinations(range(6), 3)
    )
    plan = make_plan(places, Siting(3, "exact")).plan
    assert plan.proved
    assert plan.rho == pytest.approx(lowest) == pytest.approx(math.sqrt(7) / 2)


def test_the_town_shows_without_the_heavy_libraries():
    script = """
import sys
from fairviz.data import places_example
from fairviz.studies.siting.planning import Siting, make_plan
from fairviz.ui.siting import sections, sidebar, sketchpad
from fairviz.views.siting import stories
stories.story(make_plan(places_example("town"), Siting(6, "greedy")))
print(*{"numba", "sklearn", "torch", "chardet", "clevercsv", "fairviz.data.files.readers"} & set(sys.modules))
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )


def test_fixed_sites_stay_even_when_a_given_plan_leaves_them_out():
    places = sites.with_fixed(places_example("georgia"), [3, 7])
    assert {3, 7} <= set(make_plan(places, Siting(4)).spots)
    given = audit_plan(places, Siting(3), ((33.7, -84.4),))
    assert given.spots == ((33.7, -84.4), 3, 7)
    assert given.plan.is_fixed.tolist() == [False, True, True]


def test_a_complaint_ends_where_the_factor_reaches_rho():
    outcome = audit_plan(two_villages(), Siting(3), (0, 1, 3))
    assert at_factor(outcome, outcome.plan.rho - 0.01).blocked
    assert not at_factor(outcome, outcome.plan.rho + 0.01).blocked


def test_the_complaint_map_counts_who_would_be_nearer():
    places = two_villages()
    outcome = at_factor(audit_plan(places, Siting(3), (0, 1, 3)), 1.5)
    far = np.linalg.norm(places.points[:, None] - places.candidates, axis=2)
    expected = (1.5 * far < far[:, [0, 1, 3]].min(axis=1, keepdims=True)).sum(axis=0) / 2
    found = complaints.complaint_map(outcome)
    assert expected.any()
    assert found.shares == pytest.approx(expected[found.candidates])


def test_makeup_is_weighted_by_people(load):
    table = {"x": [0, 0.1, 9, 9.1], "y": [0] * 4, "population": [30, 10, 20, 20]}
    places = load(table | {"kind": ["a", "b", "b", "b"], "pct_poor": [10, 50, None, 0]})
    outcome = audit_plan(places, Siting(2), (2, 3))
    assert outcome.members.tolist() == [True, True, False, False]
    kinds = [(each.label, each.coalition, each.everyone) for each in complaints.makeup(outcome, "kind")]
    assert kinds == [("a", 0.75, 0.375), ("b", 0.25, 0.625)]
    (poor,) = complaints.makeup(outcome, complaints.find_column(places, " PCT_poor"))
    assert (poor.coalition, poor.everyone) == pytest.approx((20, 800 / 60))
    with pytest.raises(InputError, match="kind, pct_poor"):
        complaints.find_column(places, "population")


def test_a_sweep_skips_impossible_k_and_keeps_going_past_a_refusal(roads):
    scores = list(comparing.sweep(roads, Siting(2, "lp")))
    assert {each.k for each in scores} == {2, 3}
    assert all(bool(each.refusal) == (each.method == "lp") for each in scores)


def test_plans_that_serve_different_numbers_have_no_price():
    cheapest = Score("kmedian", 2, cost=10, unserved_weight=0)
    assert Score("greedy", 2, cost=12, unserved_weight=0).price([cheapest]) == pytest.approx(0.2)
    assert math.isnan(Score("greedy", 2, cost=5, unserved_weight=3).price([cheapest]))


@pytest.mark.parametrize("text", ["#0", "#7", "#1,2", "1", "1,nan", "a,b", ""])
def test_a_bad_site_is_refused(text):
    with pytest.raises(InputError):
        sites.read_spot(text, two_villages())

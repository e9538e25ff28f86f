import html
import shlex

import numpy as np
import pandas as pd
import pytest

from fairviz import data
from fairviz.studies.siting import planning, sites
from fairviz.studies.siting.settings import Siting
from fairviz.views.siting import sentences
from fairviz.views.siting.report import report

EXISTING = pd.DataFrame(
    {"name": ["Mill", "Dock"], "lat": [48.103761, 48.198249], "lon": [11.504882, 11.693517]}
)
NEW = [[48.01, 11.79], [48.15, 11.61], [48.5, 12.1]]
SHORTEN = {
    "rounded to 3": lambda xy: xy.round(3),
    "rounded to 4": lambda xy: xy.round(4),
    "cut to 3": lambda xy: np.trunc(xy * 1e3) / 1e3,
    "one of each": lambda xy: np.array([xy[0].round(3), xy[1].round(4)]),
    "float32": lambda xy: xy.astype(np.float32).astype(float),
    "float32 to 6": lambda xy: xy.astype(np.float32).astype(float).round(6),
}


def read(places, rows, **more):
    table = pd.DataFrame(rows, columns=list(places.columns)).assign(**more)
    return planning.read_spots(data.Source("plan.csv", table.to_csv(index=False).encode()), places)


@pytest.mark.parametrize("how", SHORTEN)
def test_shortened_existing_sites_give_the_audit_of_the_full_ones(load, homes, run, how):
    load(homes, existing=EXISTING)
    full = EXISTING[["lat", "lon"]].to_numpy()
    given = "points.csv", "--existing", "existing.csv", "--json"
    expected = run(*given, *(f"--center={a},{b}" for a, b in [*full, *NEW]))[1]
    short = [*SHORTEN[how](full), *NEW]
    pd.DataFrame(short, columns=["lat", "lon"]).to_csv("plan.csv", index=False)
    assert (expected["k"], expected["fixed"]) == (5, [True, True, False, False, False])
    assert run(*given, "--plan", "plan.csv")[1] == expected
    assert run(*given, *(f"--center={a},{b}" for a, b in short))[1] == expected


def test_shortened_candidates_are_those_candidates():
    places = data.places_example("georgia")
    assert read(places, places.points[[3, 50, 120]].round(2)) == (3, 50, 120)


def test_an_existing_site_is_matched_once_and_by_the_nearest(load, homes):
    places = load(homes, existing=EXISTING)
    assert read(places, [[48.104, 11.505], [48.1038, 11.5049]]) == ((48.104, 11.505), 301)


def test_the_existing_sites_may_be_the_shortened_ones(load, homes):
    places = load(homes, existing=EXISTING.round(3))
    assert read(places, EXISTING[["lat", "lon"]]) == places.fixed


@pytest.mark.parametrize("site", [(48.0, 12.0), (48.1, 11.5), (48.1039, 11.5049), (48.10378, 11.50488)])
def test_coarse_or_nearby_coordinates_stay_where_they_are(load, homes, site):
    assert read(load(homes, existing=EXISTING), [site]) == (site,)


def test_whole_numbers_are_shortened_only_where_they_are_as_fine_as_metres(load):
    grid = np.random.default_rng(0).uniform(0, 100, (40, 2))
    for scale, expected in ((1, (30.0, 40.0)), (100, 40)):
        table = pd.DataFrame(grid * scale, columns=["x", "y"])
        places = load(table, existing={"x": [30 * scale + 0.3], "y": [40 * scale + 0.2]})
        assert read(places, [[30 * scale, 40 * scale]]) == (expected,)
    places = load(table, existing={"x": [3001], "y": [4000]})
    assert read(places, [[3000, 4000]]) == ((3000, 4000),)


def test_dropped_zeros_significant_digits_and_other_longitudes(load):
    towns = pd.DataFrame(
        {"lat": [-8.123456, -17.00002, -12.3, -15.7], "lon": [179.87654, 181.99997, 178.1, 185.2]}
    )
    places = load(towns)
    assert read(places, [[-8.12346, 179.877], [-17.0, -178.0]]) == (0, 1)


def test_a_name_counts_only_near_its_site(load, homes):
    places = load(homes, existing=EXISTING)
    assert read(places, [[48.10412, 11.50391], [48.25, 11.69]], name=["mill", "Dock"]) == (
        301,
        (48.25, 11.69),
    )


def test_free_sites_are_not_moved_onto_crowded_homes(load):
    random = np.random.default_rng(0)
    places = load(
        pd.DataFrame(random.uniform(0, 0.1, (8_000, 2)) + np.array([48, 11]), columns=["lat", "lon"])
    )
    free = (random.uniform(0, 0.1, (20, 2)) + np.array([48, 11])).round(3)
    assert read(places, free) == tuple(map(tuple, free))


def test_a_site_that_is_fixed_after_the_plan_was_read_is_found_in_it(load, homes):
    places = load(pd.concat([homes, homes.iloc[[5]]]))
    spots = (tuple(places.points[7].round(3).tolist()), 5, (48.5, 12.1))
    assert planning.with_existing(sites.with_fixed(places, [7, 301, 9]), spots) == (7, 301, (48.5, 12.1), 9)


def test_sites_that_were_added_are_told_beside_the_finding(load, homes, run):
    places, told = load(homes, existing=EXISTING), "Your plan lists 4 sites. With 1 fixed site"
    outcome = planning.audit_plan(places, Siting(5), ((48.104, 11.505), *map(tuple, NEW)))
    assert told in sentences.detail(outcome) and told in html.unescape(report(outcome).decode())
    assert told in run(*shlex.split(outcome.command())[2:])[1]
    listed = planning.audit_plan(places, Siting(5), outcome.spots)
    assert "lists" not in sentences.detail(listed) and listed.digest != outcome.digest


def test_drawn_points_are_reported_in_full(load, homes):
    drawn = data.clicked_places(np.array([[0, 0], [1, 5], [7, 2], [9, 9]]))
    assert load(homes).may_be_people and not drawn.may_be_people and not data.places_example().may_be_people
    outcome = planning.make_plan(drawn, Siting(2))
    page = report(outcome).decode()
    assert not any(words in page for words in ("There is no map", "withheld", "Share it as you would"))


def test_existing_sites_that_repeat_candidates_to_fewer_decimals_are_those(load, homes):
    places = load(homes, candidates=EXISTING, existing=EXISTING[["lat", "lon"]].round(3).iloc[[1, 1]])
    assert places.fixed == (1,) and sites.count_sites(places) == 2


def test_with_travel_costs_shortened_coordinates_name_a_candidate(load, homes):
    trips = [(home, site, 1.5 + i) for home in homes.name for i, site in enumerate(EXISTING.name)]
    costs = pd.DataFrame(trips, columns=["origin", "destination", "minutes"])
    assert read(load(homes, candidates=EXISTING, costs=costs), [[48.198, 11.694]]) == (1,)

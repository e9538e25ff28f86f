from dataclasses import replace

import numpy as np
import pytest

from fairviz.data import clicked_places, places_example
from fairviz.studies.siting.planning import audit_plan, make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.views.siting import stories
from fairviz.views.siting.projection import projection_of, spot_at


def open_at(scene, beat):
    return [site for site in scene["sites"] if site["from"] <= beat < site.get("until", np.inf)]


def distances(scene, sites):
    xy = scene["arrays"]["xy"].reshape(-1, 2)
    return np.linalg.norm(xy[:, None] - [[s["x"], s["y"]] for s in sites], axis=2) * scene["ruler"]["perUnit"]


@pytest.mark.parametrize("seed", range(8))
def test_a_point_has_its_colour_exactly_when_an_open_ball_covers_it(unpack, seed):
    places = clicked_places(np.random.default_rng(seed).normal(size=(60, 2)))
    scene = unpack(stories.story(make_plan(places, Siting(5, "greedy"))).pack())
    radii = [beat["radius"] for beat in scene["beats"] if "radius" in beat]
    for time in np.arange(1, len(radii) - 0.9, 0.25):
        radius = np.interp(time, range(len(radii)), radii)
        nearest = distances(scene, open_at(scene, int(time))).min(axis=1)
        coloured = scene["arrays"]["captured"] <= time * scene["capture"]["ticks"]
        assert coloured[nearest < radius - 1e-3].all()
        assert not coloured[nearest > radius + 1e-3].any()
    assert coloured.all()


@pytest.mark.parametrize("budget", [10**6, 1])
def test_every_swap_shows_the_plan_of_that_moment(unpack, monkeypatch, budget):
    monkeypatch.setattr(stories, "SWAP_BYTES", budget)
    outcome = make_plan(places_example("town"), Siting(6, "local"))
    scene = unpack(stories.story(outcome).pack())
    swaps = outcome.plan.history.swaps
    assert len(swaps) > 1
    assert len(scene["beats"]) == 2 * (len(swaps) if budget > 1 else 1) + 2
    for number, beat in enumerate(scene["beats"]):
        sites = sorted(open_at(scene, number), key=lambda site: site["slot"])
        codes, far = scene["arrays"][beat["codes"]], distances(scene, sites)
        present = far[np.arange(len(codes)), codes // 2 - 1]
        assert [site["slot"] for site in sites] == list(range(6))
        assert present == pytest.approx(far.min(axis=1), abs=1e-4)
        if beat.get("star", {}).get("blocks"):
            gains = distances(scene, [beat["star"]])[:, 0] < present
            assert gains[codes % 2 == 1].all() and (codes % 2).sum() >= 300


def test_nothing_is_measured_on_a_projection_or_beside_travel_costs(load, roads):
    many = load(dict(zip("abcd", np.random.default_rng(0).normal(size=(4, 40)), strict=True)))
    for places, said in ((many, "4 dimensions"), (roads, "not a map")):
        header = stories.story(make_plan(places, Siting(2, "greedy"))).header
        assert header["ruler"] is None and said in header["note"]
        assert isinstance(spot_at(places, 0.1, 0.1, False, ()), int)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("spreads", [[1, 50, 1, 20], [0, 0, 0, 0]])
def test_many_dimensions_are_drawn_along_the_widest_two(load, spreads):
    normal = np.random.default_rng(0).normal(size=(400, 4))
    places = replace(load(dict(zip("abcd", normal.T, strict=True))), points=normal * spreads + 7)
    drawn, widest = projection_of(places).points, places.points[:, [1, 3]] - 7
    if any(spreads):
        assert all(abs(np.corrcoef(drawn[:, axis], widest[:, axis])[0, 1]) > 0.99 for axis in (0, 1))
    else:
        assert drawn.shape == (400, 2) and not drawn.any()


def test_the_map_is_not_cut_at_the_180th_meridian():
    places = places_example("pacific")
    projection = projection_of(places)
    assert np.ptp(places.points[:, 1]) > 350 > 40 > np.ptp(projection.points[:, 0])
    assert projection.restore(projection.points) == pytest.approx(places.points, abs=1e-5)


def test_a_dragged_site_takes_the_nearest_free_candidate(load):
    places = load({"x": [0, 9], "y": [0, 0]}, candidates={"x": [1, 2, 8], "y": [1, 1, 1]})
    x, y = projection_of(places).sites[0]
    assert [spot_at(places, x, y, False, taken) for taken in ((), (0,))] == [0, 1]


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("method", ["greedy", "local"])
@pytest.mark.parametrize(
    "points",
    [[[3, 3]], [[3, 3]] * 9, [[0, 0], [1e150, 0]], [[0, 0], [1e-200, 0]], [[1e9, 1], [1e9 + 1e-4, 1]]],
)
def test_odd_points_still_make_a_finite_scene(unpack, points, method, private):
    outcome = make_plan(clicked_places(np.array(points)), Siting(1, method))
    scene = unpack(stories.story(outcome, stories.Look(private=private)).pack())
    assert np.isfinite(scene["arrays"]["xy"]).all() and np.isfinite(scene["bounds"]).all()
    if not private:
        assert len(np.unique(scene["arrays"]["xy"].reshape(-1, 2), axis=0)) == len(np.unique(points, axis=0))


def test_points_keep_their_map_when_sites_are_known_only_by_costs(load):
    people = {"name": ["Ash", "Elm"], "lat": [52.5, 52.6], "lon": [13.4, 13.5]}
    costs = {
        "from": ["Ash", "Elm"] * 2,
        "to": ["Hall", "Hall", "Mill", "Mill"],
        "drive_minutes": [3, 4, 5, 6],
    }
    places = load(people, costs=costs)
    assert stories.bare(places).header["globe"] and places.unit == "minutes"
    assert any("For a map" in note for note in places.summary.notes)


def test_the_complaint_map_names_the_most_wanted_site(roads):
    outcome = audit_plan(roads, Siting(2), (0, 1))
    assert stories.heat(outcome).header["beats"][0]["caption"].endswith("The most wanted is island.")

import base64
import html
import re
import shlex

import numpy as np
import pytest

from fairviz.store.plans import sites_csv
from fairviz.studies.siting.comparing import compare
from fairviz.studies.siting.planning import audit_plan, make_plan
from fairviz.studies.siting.settings import METHODS, SOLVERS, Siting
from fairviz.studies.siting.sites import with_fixed
from fairviz.views.siting.marks import Cells
from fairviz.views.siting.projection import projection_of
from fairviz.views.siting.report import report


def read(content):
    """The page without its scripts, and the packed scene."""
    page = content.decode()
    packed = base64.b64decode(re.search(r'data-scene="([^"]*)"', page)[1])
    return re.sub(r'<script>.*?</script>|data-scene="[^"]*"', "", page, flags=re.S), packed


def assert_private(outcome, unpack, **more):
    """Search all of a report for anyone's name or place. Returns its text and its scene."""
    places, content = outcome.places, report(outcome, **more)
    text, packed = read(content)
    scene, people = unpack(packed), projection_of(places).points
    assert b"Resident" not in content + packed and b"castle" not in content + packed
    if places.points is not None:
        pairs = np.array(re.findall(r"(\d+\.\d+), ?(\d+\.\d+)", text), float).reshape(-1, 1, 2)
        assert not (np.abs(pairs - places.points) < 1e-4).all(axis=2).any()

    squares, sides = scene["arrays"]["xy"].reshape(-1, 2), scene["arrays"]["side"]
    inside = (np.abs(people[:, None] - squares) <= sides[:, None] / 2 + 1e-9).all(axis=2)
    assert inside.sum(axis=0).min() >= 5
    for name, array in scene["arrays"].items():
        assert name == "world" or len(array) in (len(sides), 2 * len(sides))
    for each in scene["sites"] + [beat["star"] for beat in scene["beats"] if "star" in beat]:
        at = np.array([each["x"], each["y"]])
        assert (squares == np.float32(at)).all(axis=1).any() or np.hypot(*(people - at).T).min() > 1e-4
    assert np.abs(people[:, None] - np.reshape(scene["bounds"], (2, 2))).min() > 1e-9
    return text, scene


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_no_method_gives_anybody_away(load, homes, unpack, method, weighted):
    homes = homes[-61:] if method in SOLVERS else homes
    places = load(homes.assign(population=np.arange(len(homes)) % 9 + 1) if weighted else homes)
    settings = Siting(4, method)
    scores = list(compare(places, settings, ("kmedian", "kmeans"), (4,)))
    text, scene = assert_private(
        make_plan(places, settings), unpack, scores=scores, sweep=scores, column="tenure"
    )
    assert not re.search("48\\.91|12\\.74", text)
    assert "exact place are withheld for" in text and "nearest square" in scene["note"]


def test_a_given_plan_gives_nobody_away_and_can_be_replayed(load, homes, unpack, run, folder):
    places = load(homes)
    rounded, next_door = tuple(places.points[1].round(4).tolist()), tuple((places.points[2] + 3e-5).tolist())
    outcome = audit_plan(with_fixed(places, [6]), Siting(5), (0, rounded, next_door, (48.12, 11.51)))
    text, _ = assert_private(outcome, unpack)
    assert "withheld for 4 of the 5 sites" in text
    (folder / "sites.csv").write_bytes(sites_csv(outcome))
    command = shlex.split(html.unescape(re.search("fairviz cluster [^<]*", text)[0]))
    assert "--plan" in command and run(*command[2:], "--json")[1]["cost"] == outcome.plan.cost
    assert f"--center={next_door[0]},{next_door[1]}" in read(report(outcome, individuals=True))[0]


@pytest.mark.parametrize("mapped", [False, True])
def test_travel_costs_between_homes_give_nobody_away(load, homes, unpack, mapped):
    sites = homes[: 30 if mapped else 3]
    pairs = homes.merge(sites, how="cross")
    minutes = (600 * np.hypot(pairs.lat_x - pairs.lat_y, pairs.lon_x - pairs.lon_y)).round(1) + 1
    costs = {"origin": pairs.name_x, "destination": pairs.name_y, "minutes": minutes}
    places = load(homes if mapped else homes[["name", "tenure"]], costs=costs)
    assert "withheld for 2 of the 2" in assert_private(make_plan(places, Siting(2, "local")), unpack)[0]


def test_public_sites_stay_exact_beside_private_ones(load, homes, unpack):
    halls = {"name": ["Town hall", "Mill"], "lat": [48.1503, 48.0507], "lon": [11.6003, 11.7507]}
    for role, k in (("candidates", 2), ("existing", 4)):
        places = load(homes, **{role: halls})
        text, scene = assert_private(make_plan(places, Siting(k)), unpack)
        drawn = {each["name"]: [each["x"], each["y"]] for each in scene["sites"]}
        assert [drawn["Town hall"], drawn["Mill"]] == projection_of(places).sites[-2:].tolist()
        assert "Town hall" in text and ("exact place are withheld" in text) == (role == "existing")
    copied = load(homes, candidates=homes[:20])
    assert "withheld for 3 of the 3" in assert_private(make_plan(copied, Siting(3)), unpack)[0]


def test_too_few_people_for_a_square_get_no_map(load, homes):
    content = report(make_plan(load(homes[:9]), Siting(2)))
    assert b"There is no map" in content and b"data-scene" not in content and b"Resident" not in content


def test_moving_a_hermit_changes_nothing_on_the_map(load, homes):
    scenes = []
    for shift in (0, 0.003):
        homes.loc[300, "lat"] += shift
        scenes.append(read(report(make_plan(load(homes), Siting(3, "greedy"))))[1])
    assert scenes[0] == scenes[1]


def test_one_heavy_row_is_not_a_crowd(load):
    places = load({"x": [0] * 5 + [9], "y": [0] * 6, "population": [1] * 5 + [5000]})
    assert Cells(places, projection_of(places)).cell.tolist() == [0] * 5 + [-1]


def test_individuals_are_shown_when_asked_for_and_stay_text(load, homes, unpack):
    homes["name"] = "</script><img src=x>" + homes.name
    homes["tenure"] = "<b>" + homes.tenure
    outcome = audit_plan(load(homes), Siting(3), (0, 3))
    content = report(outcome, column="tenure", individuals=True)
    assert unpack(read(content)[1])["names"] == list(homes.name)
    assert b"&lt;img src=x&gt;Resident000" in content
    assert b"<img src=x" not in content and b"<b>rent" not in content


def test_a_k_means_site_between_two_households_is_withheld(load, homes, unpack):
    for row in range(301, 307):
        homes.loc[row] = ["Neighbour", 48.91437, 12.74771, "own", 50.0]
    text, _ = assert_private(make_plan(load(homes), Siting(4, "kmeans")), unpack)
    assert "withheld for 1 of the 4 sites" in text and "48.91" not in text

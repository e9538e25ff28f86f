import base64
import re

import numpy as np
import pytest

from fairviz.studies.siting.planning import audit_plan, make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.views.siting.ground import ground_of
from fairviz.views.siting.marks import Cells
from fairviz.views.siting.report import report


def read(content):
    """The page without its scripts, and the packed scene."""
    html = content.decode()
    packed = base64.b64decode(re.search(r'data-scene="([^"]*)"', html)[1])
    return re.sub(r'<script>.*?</script>|data-scene="[^"]*"', "", html, flags=re.S), packed


@pytest.mark.parametrize("method", ["greedy", "local", "kmeans"])
def test_a_report_gives_nobody_away(load, homes, unpack, method):
    places = load(homes)
    outcome = make_plan(places, Siting(4, method))
    text, packed = read(report(outcome, column="tenure"))
    scene, people = unpack(packed), ground_of(places).points
    assert b"Resident" not in packed
    assert not re.search("Resident|castle|48\\.91|12\\.74", text)
    assert ("someone&#39;s own point" in text) == bool((outcome.plan.distances < 1e-6).any())

    squares, sides = scene["arrays"]["xy"].reshape(-1, 2), scene["arrays"]["side"]
    inside = (np.abs(people[:, None] - squares) <= sides[:, None] / 2 + 1e-9).all(axis=2)
    assert inside.sum(axis=0).min() >= 5 and not inside[-1].any()
    for name, array in scene["arrays"].items():
        assert name == "world" or len(array) in (len(sides), 2 * len(sides))

    passing = [s for s in scene["sites"] if "until" in s] + [b["star"] for b in scene["beats"] if "star" in b]
    assert passing
    for each in passing:
        assert (squares == np.float32([each["x"], each["y"]])).all(axis=1).any()


def test_moving_a_hermit_changes_nothing_on_the_map(load, homes):
    scenes = []
    for shift in (0, 0.003):
        homes.loc[300, "lat"] += shift
        scenes.append(read(report(make_plan(load(homes), Siting(3, "greedy"))))[1])
    assert scenes[0] == scenes[1]


def test_one_heavy_row_is_not_a_crowd(load):
    places = load({"x": [0] * 5 + [9], "y": [0] * 6, "population": [1] * 5 + [5000]})
    assert Cells(places, ground_of(places)).cell.tolist() == [0] * 5 + [-1]


def test_individuals_are_shown_when_asked_for_and_stay_text(load, homes, unpack):
    homes["name"] = "</script><img src=x>" + homes.name
    homes["tenure"] = "<b>" + homes.tenure
    outcome = audit_plan(load(homes), Siting(3), (0, 3))
    content = report(outcome, column="tenure", individuals=True)
    assert unpack(read(content)[1])["names"] == list(homes.name)
    assert b"&lt;img src=x&gt;Resident000" in content
    assert b"<img src=x" not in content and b"<b>rent" not in content


def test_a_k_means_site_between_two_neighbours_is_owned_up_to(load, homes):
    homes.loc[301] = ["Neighbour", 48.91247, 12.74571, "own", 50.0]
    text, _ = read(report(make_plan(load(homes), Siting(4, "kmeans"))))
    assert "1 of the 4 sites lie at the middle of fewer than 5 points" in text and "48.91" not in text

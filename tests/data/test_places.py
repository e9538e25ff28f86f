"""Points, sites, costs, plans and outlines."""

import json

import numpy as np
import pytest

from fairviz import InputError
from fairviz.data import PlacesChoices, clicked_places, load_places, read_outline, read_plan, world_outline
from tests.data.samples import npy, reasons, text

SPOTS = [[52.5, 13.4], [-33.9, 151.2], [40.7, -74.0]]
HOMES = text("id,name,x,y,population\n01,Ash,0,0,10\n02,Birch,3,4,0\n03,Cedar,6,8,30\n", "homes.csv")
COSTS = [[1, 2], [3, np.inf], [5, 6]]


def geojson(*geometries, name="t.geojson"):
    features = [{"type": "Feature", "geometry": each, "properties": {"name": "x"}} for each in geometries]
    return text(json.dumps({"type": "FeatureCollection", "features": features}), name)


def point(*coordinates):
    return {"type": "Point", "coordinates": coordinates}


def lines(header, pattern):
    return text(header + "".join(pattern.format(lat=lat, lon=lon) + "\n" for lat, lon in SPOTS))


@pytest.mark.parametrize(
    "source",
    [
        lines("LONGITUDE,zip, Lat \n", "{lon},10115,{lat}"),
        lines("name;where\n", "a;{lat},{lon}"),
        lines("name;lon_lat\n", "a;{lon}, {lat}"),
        lines("name,location\n", 'a,"1 Main St\n({lat}, {lon})"'),
        lines("", "a,POINT ({lon} {lat})"),
        geojson(*(point(lon, lat, 12.0) for lat, lon in SPOTS)),
    ],
)
def test_degrees_come_latitude_first(source):
    places = load_places(source)
    assert places.points.tolist() == SPOTS
    assert (places.metric, places.unit, places.geographic) == ("haversine", "km", True)


def test_a_plane_with_weights_names_and_ids():
    places = load_places(HOMES)
    assert (places.columns, places.metric) == (("x", "y"), "euclidean")
    assert places.weights.tolist() == [10, 0, 30]
    assert (places.site_name(1), places.ids[1]) == ("Birch", "02")
    assert load_places(HOMES, PlacesChoices(weight="")).weights is None


def test_many_features_leave_out_ids_and_labels():
    places = load_places(text("Id,height,weight,Outcome,kind\n1,170,60,0,a\n2,180,90,1,b\n"))
    assert places.columns == ("height", "weight") and places.weights is None
    assert load_places(npy(np.array(SPOTS))).points.tolist() == SPOTS


def test_impossible_and_unknown_places_are_left_out():
    good = "".join(f"52.{i},13.{i}\n" for i in range(25))
    places = load_places(text(f"lat,lon\n95,13\n52,1340\n0,0\nn/a,13\n{good}"))
    assert places.n == 25 and list(reasons(places)) == [2, 3, 4, 5]
    assert "impossible latitude" in reasons(places)[2]
    assert reasons(load_places(geojson(point(1, 2), None))) == {2: "is not a point"}


def test_degrees_have_no_thousands():
    assert load_places(text("lat;lon\n52,521;13,411\n")).points.tolist() == [[52.521, 13.411]]


def test_points_as_numpy_writes_them():
    assert load_places(text("1 2\n3.5e+00 4\n", "p.txt")).points.tolist() == [[1, 2], [3.5, 4]]


def test_numbered_points_and_sites_are_told_apart():
    costs = text("facility,tract,cost\n1,1,5\n1,2,6\n2,1,1\n2,2,2\n")
    assert load_places(text("id,x,y\n1,1,2\n2,3,4\n"), costs=costs).costs.tolist() == [[5, 1], [6, 2]]


def test_longitudes_from_0_to_360():
    assert load_places(text("lat,lon\n1,170\n2,190\n3,350\n")).points[:, 1].tolist() == [170, -170, -10]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,district,address\na,5,1 Main St\nb,7,2 High St\n", "Coordinates are needed"),
        ("name,lat,floors\na,52.5,3\nb,52.6,4\n", "Coordinates are needed"),
        ("x,y,weight\n1,2,3\n4,5,-6\n", 'row 3: the weight "weight" is negative'),
        ("x,y,weight\n1,2,0\n", "Every weight"),
        ("lat,lon\n151.2,-33.9\n144.9,-37.8\n", "Swap latitude and longitude"),
    ],
)
def test_messages(content, message):
    with pytest.raises(InputError, match=message):
        load_places(text(content))


def test_existing_sites_join_the_candidates_once():
    existing = text("Y,X,name\n4,3,Old\n9,9,Hall\n9,9,Hall\n")
    places = load_places(HOMES, existing=existing)
    assert places.candidates.tolist() == [[0, 0], [3, 4], [6, 8], [9, 9]]
    assert places.fixed == (1, 3) and places.site_name(3) == "Hall"
    places = load_places(HOMES, candidates=text("x,y\n9,9\n1,\n2,2\n"), existing=existing)
    assert places.candidates.tolist() == [[9, 9], [2, 2], [3, 4]] and places.fixed == (2, 0)
    assert any("Row 3" in note for note in places.summary.notes)
    places = load_places(HOMES, existing=text("cedar\n"))
    assert places.candidates is None and places.fixed == (2,)


def test_sites_in_another_space_are_refused():
    with pytest.raises(InputError, match="same coordinates"):
        load_places(HOMES, candidates=text("lat,lon\n1,2\n"))
    with pytest.raises(InputError, match="Row 3"):
        load_places(HOMES, existing=text("x,y\n1,2\n3,\n"))


@pytest.mark.parametrize(
    "content",
    [
        "home,North,South\nCedar,5,6\nAsh,1,2\nBirch,3,\n",
        "id,North,South\n03,5,6\n01,1,2\n02,3,inf\n",
        ",North,South\n0,1,2\n1,3,NA\n2,5,6\n",
        "North,South\n1,2\n3,\n5,6\n",
        "site,Cedar,Ash,Birch\nNorth,5,1,3\nSouth,6,2,\n",
        "from,to,minutes\nAsh,North,1\nCedar,South,6\nBirch,North,3\nAsh,South,2\nCedar,North,5\n",
        "km,depot,stop,demand\n1,North,01,10\n2,South,01,10\n3,North,02,0\n5,North,03,30\n6,South,03,30\n",
    ],
)
def test_costs_wide_or_long(content):
    places = load_places(HOMES, costs=text(content), existing=text("name\nSouth\n"))
    assert places.metric == "precomputed" and places.costs.tolist() == COSTS
    assert places.candidate_names.tolist() == ["North", "South"] and places.fixed == (1,)
    assert places.points is not None and places.sites is None


def test_costs_with_numbered_sites_and_no_coordinates():
    costs = text("home,101,205\nAsh,1,2\nBirch,3,\nCedar,5,6\n")
    places = load_places(text("name,people\nAsh,1\nBirch,2\nCedar,3\n"), costs=costs)
    assert places.points is None and places.costs.tolist() == COSTS and places.weights.tolist() == [1, 2, 3]
    assert read_plan(text("site\n205\n"), places).tolist() == [1]


def test_sites_of_costs_take_coordinates_by_name():
    costs = text("home,North,South\nAsh,1,2\nBirch,3,\nCedar,5,6\n")
    places = load_places(HOMES, candidates=text("name,x,y\nSouth,0,-1\nNorth,0,1\n"), costs=costs)
    assert places.candidates.tolist() == [[0, -1], [0, 1]] and places.costs[0].tolist() == [2, 1]
    assert read_plan(text("x,y\n0,1\n"), places).tolist() == [1]
    with pytest.raises(InputError, match='"West"'):
        read_plan(text("North\nWest\n"), places)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("home,North\nAsh,1\nBirch,-2\nCedar,3\n", 'row 3, column "North": "-2"'),
        ("home,North\nAsh,1\nBurch,2\nCedar,3\n", '"Birch".*"Burch"'),
        ("North,South\n1,2\n", "3 rows but t.csv has 1"),
        ("from,to,cost\nAsh,North,1\nAsh,North,2\nBirch,North,2\n", "listed again"),
    ],
)
def test_bad_costs(content, message):
    with pytest.raises(InputError, match=message):
        load_places(HOMES, costs=text(content))


def test_plans():
    plane, globe = load_places(HOMES), load_places(lines("lat,lon\n", "{lat},{lon}"))
    for source in (text("rank,y,x\n1,2,7\n"), text("7,2\n"), geojson(point(7, 2))):
        assert read_plan(source, plane).tolist() == [[7, 2]]
    for source in (text("Longitude,Latitude\n7,2\n"), geojson(point(7, 2))):
        assert read_plan(source, globe).tolist() == [[2, 7]]
    assert read_plan(text("name\nCedar\nAsh\n"), plane).tolist() == [[6, 8], [0, 0]]


def test_exported_assignments_are_no_plan():
    with pytest.raises(InputError, match="not its sites"):
        read_plan(text("row,site,in_blocking_coalition,x,y\n2,1,False,0,0\n"), load_places(HOMES))


def test_a_map_of_sites_and_points_gives_only_its_sites():
    features = [
        {"type": "Feature", "geometry": point(i, 2), "properties": {"role": role}}
        for i, role in enumerate(["site", "point", "point"])
    ]
    source = text(json.dumps({"type": "FeatureCollection", "features": features}), "plan.geojson")
    assert read_plan(source, load_places(lines("lat,lon\n", "{lat},{lon}"))).tolist() == [[2, 0]]


def test_clicked_points():
    assert clicked_places([[1, 2], [3, 4]]).digest != clicked_places([[1, 2], [3, 5]]).digest
    with pytest.raises(InputError):
        clicked_places([])


def test_outlines():
    ring = [[0, 0], [1, 0], [1, 2], [0, 0]]
    source = geojson(
        {"type": "MultiPolygon", "coordinates": [[ring, ring]]}, {"type": "LineString", "coordinates": ring}
    )
    assert [each.tolist() for each in read_outline(source)] == [ring] * 3
    assert len(world_outline()) > 177
    with pytest.raises(InputError, match="WGS 84"):
        read_outline(geojson({"type": "LineString", "coordinates": [[5e5, 4e6], [6e5, 4e6]]}))
    with pytest.raises(InputError, match="no polygons"):
        read_outline(geojson(point(1, 2)))

"""Coordinates are taken on evidence, and mean the same however they are chosen."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairviz import InputError
from fairviz.data import PlacesChoices, load_places, read_plan
from fairviz.errors import Question
from tests.data.samples import csv, text, written

OSLO = np.array([[60.1013, 10.7027], [60.1213, 10.9027], [60.1113, 10.5527]])
MALTA, ANKARA = OSLO + np.array([-24.2, 3.7]), OSLO + np.array([-20.2, 22.1])
PEOPLE = [100, 900, 100]


def table(spots=OSLO, names=("lat", "lon")):
    return csv(pd.DataFrame(spots, columns=list(names)).assign(population=PEOPLE))


def in_one_cell(name, form, spots=OSLO):
    return csv(pd.DataFrame({name: [form.format(lat=a, lon=b) for a, b in spots], "population": PEOPLE}))


def features(geometries, properties, crs=None):
    listed = [
        {"type": "Feature", "geometry": a, "properties": b}
        for a, b in zip(geometries, properties, strict=True)
    ]
    declared = (
        {"crs": {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{crs}"}}} if crs else {}
    )
    return text(json.dumps({"type": "FeatureCollection", "features": listed} | declared), "t.geojson")


def points(spots, crs=None):
    return features(
        [{"type": "Point", "coordinates": each} for each in spots], [{"pop": 5}] * len(spots), crs
    )


def answered(source):
    with pytest.raises(Question) as asked:
        load_places(source)
    return {each.flag: load_places(source, PlacesChoices(**each.choices)) for each in asked.value.answers}


@pytest.mark.parametrize("names", [("lat", "lon"), ("Latitude", "LNG"), ("Y", "X")])
def test_naming_the_columns_changes_nothing(names):
    source = table(names=names)
    for choices in ({"columns": names}, {"columns": names[::-1]}, {"columns": names, "metric": "haversine"}):
        assert load_places(source, PlacesChoices(**choices)).digest == load_places(source).digest
    assert load_places(source).weights.tolist() == PEOPLE and load_places(source).geographic
    plain = load_places(source, PlacesChoices(columns=names, metric="euclidean", weight=""))
    assert plain.weights is None and not plain.geographic
    assert {"--weight=", "--metric", "euclidean"} <= set(plain.arguments)


@pytest.mark.parametrize(
    "source",
    [
        in_one_cell("geometry", "c({lon}, {lat})"),
        in_one_cell("coordinates", "[{lon}, {lat}]"),
        in_one_cell("where", "{lat}, {lon}"),
        in_one_cell("lat_lng", "[{lat}, {lon}]"),
        written("t.parquet", pd.DataFrame({"at": OSLO[:, ::-1].tolist(), "pop": PEOPLE}).to_parquet),
    ],
)
def test_pairs_that_show_their_order(source):
    places = load_places(source)
    assert places.geographic and places.points.tolist() == OSLO.tolist() and places.weights.tolist() == PEOPLE


@pytest.mark.parametrize(
    ("form", "spots", "order"),
    [
        ("{lon},{lat}", OSLO, "lon,lat"),
        ("{lon},{lat}", MALTA, "lon,lat"),
        ("{lat},{lon}", ANKARA, "lat,lon"),
        ("[{lat}, {lon}]", OSLO, "lat,lon"),
        ("c({lon}, {lat})", ANKARA, "lon,lat"),
    ],
)
def test_pairs_that_do_not_are_asked_about(form, spots, order):
    places = answered(in_one_cell("where", form, spots))[f"--pair-order {order}"]
    assert places.points == pytest.approx(spots) and order in places.arguments


def test_pairs_of_sites_follow_the_points():
    for form in ("{lon},{lat}", "[{lat}, {lon}]"):
        assert read_plan(in_one_cell("at", form, ANKARA), load_places(table(ANKARA))) == pytest.approx(ANKARA)


def test_degrees_without_their_names_are_asked_about():
    found = answered(table(names=("szer", "dlug")))
    assert found["--lat szer --lon dlug"].points.tolist() == OSLO.tolist()
    states = [[-118.24371, 34.05221], [-87.62981, 41.87811], [-95.36981, 29.76041]]
    assert answered(table(states, "XY"))["--lat Y --lon X"].geographic


def test_swapped_degrees_can_be_swapped_back():
    assert answered(text("lat,lon\n151.2,-33.9\n144.9,-37.8\n"))["--lat lon --lon lat"].points[0, 0] == -33.9


@pytest.mark.parametrize("header", ["name,income,age", "county,income,age", "kind,households,age"])
def test_figures_about_places_are_coordinates_only_when_asked_for(header):
    (places,) = answered(text(f"{header}\na,10,3\nb,20,5\n")).values()
    assert places.points.tolist() == [[10, 3], [20, 5]]


def test_unread_geometry_is_not_replaced_by_other_columns():
    figures = pd.DataFrame({"income": [1.5, 2], "age": [3, 4]})
    for source in (
        written("t.parquet", figures.assign(geometry=b"\x01\x01").to_parquet),
        csv(figures.assign(outline="POLYGON ((0 0, 1 0, 1 1, 0 0))")),
        features([{"type": "Polygon", "coordinates": []}] * 2, figures.to_dict("records")),
    ):
        with pytest.raises(InputError, match=r'shapes in "(geometry|outline)"'):
            load_places(source)


def test_polygons_with_their_centers_as_properties():
    centers = [{"INTPTLAT20": f"+{a}", "INTPTLON20": f"+0{b}", "POP": 3} for a, b in OSLO]
    places = load_places(features([{"type": "Polygon", "coordinates": []}] * 3, centers))
    assert places.points.tolist() == OSLO.tolist() and places.weight_column == "POP"


def test_geojson_in_a_declared_system():
    grid = [[594150, 6663145], [605250, 6665371]]
    places = load_places(points(grid, 25832))
    assert (places.points.tolist(), places.metric, places.weight_column) == (grid, "euclidean", "pop")
    mercator = load_places(points([[1113194.9079, 8399737.8898]], 3857))
    assert mercator.geographic and mercator.points[0] == pytest.approx([60, 10])
    with pytest.raises(Question, match="WGS 84"):
        load_places(points(grid))


@pytest.mark.parametrize(
    ("homes", "sites", "cause"),
    [
        (table(), "lat,lon\n37.7,-122.4\n37.8,-122.5\n", "km from every point"),
        (table(), "x,y\n594150,6663145\n", "in degrees"),
        (table(OSLO.round(2) * 1e5, "yx"), "x,y\n10.7,60.1\n", "same units"),
        (text("x,y\n0,0\n3,4\n9,7\n"), "x,y\n3000,4000\n9000,7000\n", "same units"),
        (text("x,y\n0,0\n3000,4000\n9000,7000\n"), "x,y\n3,4\n9,7\n", "same units"),
    ],
)
def test_sites_from_elsewhere_are_refused(homes, sites, cause):
    for role in ("candidates", "existing"):
        with pytest.raises(InputError, match=cause):
            load_places(homes, **{role: text(sites)})
    with pytest.raises(InputError, match=cause):
        read_plan(text(sites), load_places(homes))


def test_a_hospital_in_the_next_city_and_a_wider_list_of_candidates_are_fine():
    assert load_places(table(), existing=text("lat,lon\n57.7,11.97\n")).fixed == (3,)
    assert len(load_places(table(), candidates=text("lat,lon\n60,10.7\n37.7,-122.4\n")).candidates) == 2


def test_sites_follow_the_order_of_the_points_columns():
    places = load_places(text("north,east\n1,20\n2,30\n"), PlacesChoices(columns=("north", "east")))
    assert read_plan(text("x,y\n25,1\n"), places).tolist() == [[1, 25]]


def test_a_site_named_like_a_formula_reads_back():
    homes, costs = text("name,pop\nAsh,1\nElm,2\n"), text("home,Hall,=1+1,@Mill\nAsh,1,2,3\nElm,6,5,4\n")
    exported = text("name,site,status,serves\n'=1+1,1,new,1\n'@Mill,2,new,2\n")
    places = load_places(homes, costs=costs, existing=exported)
    assert places.fixed == (1, 2) and read_plan(exported, places).tolist() == [1, 2]
    mapped = features(
        [{"type": "Point", "coordinates": [1, 2]}], [{"role": "site", "name": "=1+1", "site": 1}]
    )
    assert read_plan(mapped, replace(places, fixed=())).tolist() == [1]
    assert load_places(table(), existing=text("name,lat,lon\n'=1+1,60,10.7\n")).site_name(3) == "=1+1"

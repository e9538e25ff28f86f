"""Files of places that could be read wrongly without anyone noticing."""

import numpy as np
import pandas as pd
import pytest

from fairviz import InputError
from fairviz.data import PlacesChoices, load_places, read_plan
from tests.data.samples import reasons, text, written

CITY = np.random.default_rng(0).normal([52.5, 13.4], 0.05, (30, 2)).round(5)


def city(header="lat,lon", row="{lat},{lon}", more=""):
    return text(f"{header}\n" + "".join(row.format(lat=lat, lon=lon) + "\n" for lat, lon in CITY) + more)


@pytest.mark.parametrize(
    "source",
    [
        city("X,Y", "{lon},{lat}"),
        city("POINT_Y,POINT_X,Z", "{lat},{lon},30"),
        city("latitude,longitude,Länge", "{lat},{lon},12"),
        city("lat_home,lon_work,lon_home", "{lat},3,{lon}"),
        city(row="{lat} N,E {lon}"),
    ],
)
def test_degrees_under_other_names(source):
    places = load_places(source)
    assert places.metric == "haversine" and places.points.tolist() == CITY.tolist()


def test_a_plane_near_its_origin_stays_a_plane_unless_told():
    source = text("x,y\n0.12345,3.12345\n7.54321,1.54321\n")
    assert load_places(source).metric == "euclidean"
    assert load_places(source, PlacesChoices(metric="haversine")).columns == ("y", "x")
    assert load_places(city("X,Y", "{lon},{lat}"), PlacesChoices(metric="euclidean")).columns == ("X", "Y")


def test_minutes_seconds_and_hemispheres():
    rows = [
        "33°54′36″S\t18°30'E",
        "33,5 s\tW 70 15 00",
        "-0°30'\t1.5°",
        "10 E\t5 N",
        "10°75'N\t5",
        "10 30\t5",
    ]
    places = load_places(text("lat\tlon\n" + "\n".join(rows), "t.tsv"))
    assert places.points == pytest.approx(np.array([[-33.91, 18.5], [-33.5, -70.25], [-0.5, 1.5]]))
    assert list(reasons(places)) == [5, 6, 7]


def test_a_cell_that_can_only_start_with_the_longitude():
    places = load_places(text('where\n"-122.4,37.7"\n"-122.5,37.8"\n'))
    assert places.points.tolist() == [[37.7, -122.4], [37.8, -122.5]]


def test_a_swapped_row_is_left_out_and_a_remote_one_is_not():
    places = load_places(city(more="13.4,52.5\n37.7,-25.7\n"))
    assert list(reasons(places)) == [32] and "swapped" in reasons(places)[32]


def test_an_island_across_the_180th_meridian_has_no_wrong_sign():
    suva = "".join(f"-18.1{i},178.4{i}\n" for i in range(30))
    assert load_places(text(f"lat,lon\n{suva}-18.2,-178.4\n")).n == 31


@pytest.mark.parametrize(
    ("row", "cause"), [("13.4,52.5", "swapped"), ("52.5,-13.4", "wrong sign"), ("0,0", "unknown place")]
)
def test_stray_sites_are_refused(row, cause):
    sites = text(f"lat,lon\n{row}\n")
    for role in ("candidates", "existing"):
        with pytest.raises(InputError, match=cause):
            load_places(city(), **{role: sites})
    with pytest.raises(InputError, match=cause):
        read_plan(sites, load_places(city()))


def test_sites_may_call_their_degrees_x_and_y():
    assert load_places(city(), candidates=text("X,Y\n13.4,52.5\n")).candidates.tolist() == [[52.5, 13.4]]


@pytest.mark.parametrize(
    ("one", "other"),
    [("pop_65plus", "pop_total"), ("pop90", "pop2020"), ("pop_rank", "Población"), ("households", "people")],
)
def test_the_weight_is_everyone_at_the_latest_count(one, other):
    for pair in (f"{one},{other}", f"{other},{one}"):
        assert load_places(city(f"lat,lon,{pair}", "{lat},{lon},3,4")).weight_column == other


@pytest.mark.parametrize("header", ["county,population,income", "geometry,area,income"])
def test_figures_about_districts_are_no_coordinates(header):
    with pytest.raises(InputError, match="Coordinates are needed"):
        load_places(text(f"{header}\na,10,3\nb,20,5\n"))


def test_a_name_that_two_candidates_share_is_refused():
    towns = text("name,x,y\nSalem,1,2\nSalem,3,4\nBend,5,6\n")
    assert load_places(towns, existing=text("name\nBend\n")).fixed == (2,)
    with pytest.raises(InputError, match='"Salem", but several'):
        load_places(towns, existing=text("name\nSalem\n"))


def test_what_describes_the_points_is_no_site_in_their_costs():
    sheet = text("name,lat,lon,pop,Hall,School\nAsh,52.5,13.4,7,3,4\nElm,52.6,13.5,9,5,6\n")
    assert load_places(sheet, costs=sheet).candidate_names.tolist() == ["Hall", "School"]


@pytest.mark.parametrize(
    "costs", ["town,Ash,Elm\nAsh,-,4\nElm,5,-\n", "from,to,minutes\nElm,Ash,5\nAsh,Elm,4\nAsh,Elm,4\n"]
)
def test_staying_at_home_costs_nothing(costs):
    places = load_places(text("name,pop\nAsh,1\nElm,2\n"), costs=text(costs))
    assert places.costs.tolist() == [[0, 4], [5, 0]]


def workbook(**sheets):
    def write(file):
        with pd.ExcelWriter(file) as book:
            for name, rows in sheets.items():
                pd.DataFrame(rows).to_excel(book, sheet_name=name, index=False)

    return written("book.xlsx", write)


def test_one_workbook_can_hold_points_sites_and_costs():
    homes = {"name": ["Ash", "Elm", "Oak"], "x": [1, 2, 3], "y": [4, 5, 6]}
    halls = {"name": ["Hall", "Mill"], "x": [7, 8], "y": [9, 9]}
    times = {"home": homes["name"], "Hall": [1, 2, 3], "Mill": [4, 5, 6]}
    book = workbook(Homes=homes, Candidates=halls, Existing={"name": ["Mill"]}, Travel_times=times)
    places = load_places(book, candidates=book, existing=book, costs=book)
    assert (places.candidates.tolist(), places.fixed) == ([[7, 9], [8, 9]], (1,))
    assert places.costs.tolist() == [[1, 4], [2, 5], [3, 6]]
    book = workbook(Sheet1=homes, Sheet2=halls)
    with pytest.raises(InputError, match="not clear which"):
        load_places(book, candidates=book)

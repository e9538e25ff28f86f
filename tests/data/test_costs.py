"""Cost tables as people save them: nothing is invented, and what the files do not show is asked."""

import json
import shlex
from argparse import ArgumentParser

import numpy as np
import pandas as pd
import pytest

from fairviz import InputError
from fairviz.cli.places_inputs import add_places_inputs, places_from
from fairviz.data import PlacesChoices, load_places
from fairviz.errors import Question
from tests.data.samples import csv, text, written

COSTS = np.array([[4, 20, 30], [6, 18, 25], [22, 5, 16], [25, 7, 14], [31, 15, 3], [28, 17, 9]])
SITES = ["North", "Mid", "South"]
IDS = [1, 2, 3, 4, 5, 6]
NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"]
HOMES = pd.DataFrame({"id": IDS, "population": [100, 250, 300, 120, 80, 60]})
WIDE = pd.DataFrame(COSTS, columns=SITES)
KEYED = WIDE.assign(id=IDS)[["id", *SITES]]
LONG = KEYED.melt("id", var_name="site", value_name="minutes").rename(columns={"id": "origin"})
LINE = np.abs(np.subtract.outer(*[np.array([0, 1, 2, 10, 11, 13])] * 2))
SQUARE = np.random.default_rng(0).integers(5, 40, (6, 6))


def load(costs, homes=HOMES, candidates=None, **choices):
    costs = text(costs, "c.csv") if isinstance(costs, str) else csv(costs, "c.csv")
    return load_places(csv(homes, "h.csv"), PlacesChoices(**choices), candidates, costs=costs)


def headless(matrix):
    return pd.DataFrame(matrix).to_csv(index=False, header=False)


def labelled(matrix, corner="id", names=IDS):
    return pd.DataFrame(matrix, names, names).to_csv(index_label=corner)


def pairs(keep, names=IDS):
    rows = [(a, b, LINE[i, j]) for i, a in enumerate(names) for j, b in enumerate(names) if keep(i, j)]
    return pd.DataFrame(rows, columns=["from", "to", "km"])


def with_cell(value):
    frame = KEYED.astype(object)
    frame.loc[1, "Mid"] = value
    return frame


@pytest.fixture
def answers(tmp_path, monkeypatch):
    """What each answer to the question gives, by its flag. The flag, the choices and the replay must agree."""
    monkeypatch.chdir(tmp_path)
    parser = ArgumentParser()
    add_places_inputs(parser)

    def ask(costs, homes=HOMES):
        homes.to_csv("h.csv", index=False)
        (tmp_path / "c.csv").write_text(costs if isinstance(costs, str) else costs.to_csv(index=False))
        with pytest.raises(Question) as asked:
            load(costs, homes)
        found = {each.flag: load(costs, homes, **each.choices) for each in asked.value.answers}
        for flag, places in found.items():
            for words in (["h.csv", "--costs", "c.csv", *shlex.split(flag)], places.arguments):
                assert places_from(parser.parse_args(words)).digest == places.digest
        return found

    return ask


@pytest.mark.parametrize(
    "costs",
    [
        KEYED.assign(MIN=COSTS.min(axis=1)),
        KEYED.assign(Total=COSTS.sum(axis=1), Average=COSTS.mean(axis=1).round(1), Max=COSTS.max(axis=1)),
        KEYED.assign(Nearest=WIDE.idxmin(axis=1), distance_to_nearest=COSTS.min(axis=1)),
        KEYED.assign(
            **{"Nearest site": COSTS.argmin(axis=1) + 1, "Pop 2020": 7, "notes": ["ferry", *[""] * 5]}
        ),
        KEYED.assign(zone=IDS, weighted_cost=COSTS.min(axis=1) * HOMES.population),
        KEYED.assign(town=NAMES, population=HOMES.population),
        KEYED[[*SITES, "id"]][::-1],
        KEYED[::-1].reset_index(drop=True).to_csv(),
        KEYED.rename(columns={"id": "tract"})[::-1],
        KEYED.assign(id=[f"{i}.0" for i in IDS]),
        KEYED.to_csv(index=False) + "Total,116,82,97\n",
        KEYED.to_csv(index=False) + "Average,19.3,#DIV/0!,16.2\nMin,4,5,3\n",
        WIDE.assign(MIN=COSTS.min(axis=1)).set_axis(IDS).T.to_csv(index_label="site"),
        WIDE.set_axis(IDS).T.assign(Average=COSTS.mean(axis=0)).to_csv(),
        pd.concat([LONG, pd.DataFrame({"origin": IDS, "site": "Total", "minutes": COSTS.sum(axis=1)})]),
        LONG.assign(mode="car", rank=[1, 2, 3] * 6, time_id=range(18)),
        LONG.assign(entry_cost=0.5, network_cost=LONG.minutes - 1, exit_cost=0.5),
        LONG.to_csv(),
    ],
)
def test_only_sites_are_sites_and_only_points_are_points(costs):
    places = load(costs)
    assert places.candidate_names.tolist() == SITES and places.costs.tolist() == COSTS.tolist()


@pytest.mark.parametrize("costs", [headless(COSTS), headless(KEYED[::-1].to_numpy())])
def test_a_matrix_without_a_header(costs):
    assert load(costs).costs.tolist() == COSTS.tolist()


def test_numbered_sites_under_an_empty_corner():
    places = load(pd.DataFrame(COSTS, IDS, [101, 205, 300]).to_csv())
    assert (
        places.candidate_names.tolist() == ["101", "205", "300"] and places.costs.tolist() == COSTS.tolist()
    )


def test_sites_with_awkward_names_stay():
    names = ["Health Center", "X", "Total Fitness"]
    assert load(WIDE.set_axis(["Zone 2001", "Zone A", "West Point"], axis=1)).costs.shape == (6, 3)
    places = load(WIDE.set_axis(names, axis=1), HOMES.assign(x=0.5, y=1.5))
    assert places.candidate_names.tolist() == names


@pytest.mark.parametrize(
    "extra",
    [
        {"Total": [9, 8, 1, 2, 7, 3]},
        {"Spalte": COSTS.min(axis=1)},
        {"E": COSTS.sum(axis=1)},
        {"Einw": HOMES.population},
        {"lfd": range(101, 107)},
        {"ct": 6999000100 + 100 * np.array(IDS)},
    ],
)
def test_a_helper_by_name_or_by_values_alone_is_asked_about(answers, extra):
    found = answers(KEYED.assign(**extra))
    assert found[f"--cost-ignore {next(iter(extra))}"].costs.tolist() == COSTS.tolist()
    assert found[f"--cost-keep {next(iter(extra))}"].costs.shape == (6, 4)


@pytest.mark.parametrize(
    ("ours", "theirs"), [("0699900010{}", "699900010{}"), ("{}", "00{}.0"), ("0608160{}.10", "608160{}.1")]
)
def test_ids_that_lost_or_gained_zeros(ours, theirs):
    homes = pd.DataFrame({"GEOID": map(ours.format, IDS), "population": 1})
    assert (
        load(LONG.assign(origin=LONG.origin.map(theirs.format)), homes[::-1]).costs.tolist()
        == COSTS[::-1].tolist()
    )


def test_ids_that_differ_only_in_zeros_stay_apart():
    homes = pd.DataFrame({"id": ["1", "01", "2"], "population": 1})
    assert load("id,A\n1,5\n2,6\n", homes, cost_absent="unreachable").costs.tolist() == [[5], [np.inf], [6]]


@pytest.mark.parametrize("costs", [KEYED[:5], LONG[LONG.origin < 6]])
def test_a_point_that_a_full_table_omits_is_asked_about(answers, costs):
    found = answers(costs)
    assert found["--cost-absent unreachable"].costs.tolist() == [*COSTS[:5].tolist(), [np.inf] * 3]
    skipped = found["--cost-absent skip"]
    assert skipped.costs.tolist() == COSTS[:5].tolist() and skipped.weights.tolist() == [
        100,
        250,
        300,
        120,
        80,
    ]
    assert skipped.summary.left_out.row.tolist() == [7]


def test_a_table_with_a_cutoff_may_omit_a_point():
    assert load(LONG[LONG.minutes < 9]).costs.tolist() == np.where(COSTS < 9, COSTS, np.inf).tolist()


def test_a_column_that_happens_to_hold_the_numbers_is_no_key(answers):
    homes = pd.DataFrame({"name": NAMES, "floors": IDS[::-1], "population": 1})
    found = answers(KEYED, homes)
    assert found["--cost-key="].costs.tolist() == COSTS.tolist()
    assert found["--cost-key floors"].costs.tolist() == COSTS[::-1].tolist()
    assert load(WIDE.set_axis(IDS).to_csv(), homes).costs.tolist() == COSTS.tolist()


def test_districts_named_like_the_sites_are_no_key(answers):
    homes = pd.DataFrame({"name": NAMES, "district": SITES * 2, "population": 1})
    assert load(WIDE, homes).costs.tolist() == COSTS.tolist()
    with pytest.raises(InputError, match="do not match"):
        load(WIDE.set_axis([f"H{i}" for i in IDS]).to_csv(), homes)
    by_district = "from,Hall,Mill\nNorth,1,2\nMid,3,4\nSouth,5,7\n"
    assert answers(by_district, homes)["--cost-key district"].costs[3].tolist() == [1, 2]


def test_two_ids_that_disagree(answers):
    homes = HOMES.assign(OBJECTID=IDS[::-1])
    assert load(KEYED, homes).costs.tolist() == COSTS.tolist()
    assert answers(LONG, homes)["--cost-key OBJECTID"].costs.tolist() == COSTS[::-1].tolist()


@pytest.mark.parametrize("column", ["id", "population", "rank"])
def test_a_list_of_pairs_without_costs_is_refused(column):
    with pytest.raises(InputError, match="--cost-columns"):
        load(LONG.rename(columns={"minutes": column}))


def test_what_describes_a_point_is_no_cost():
    with pytest.raises(InputError, match="--cost-columns"):
        load(LONG.drop(columns="minutes").assign(income=[3, 1, 4, 1, 5, 9] * 3))


def test_one_answer_does_not_settle_the_next_doubt():
    costs = with_cell(-1).replace(30, 9999)
    with pytest.raises(Question, match="--unreachable=-1,9999"):
        load(costs, unreachable=("-1",))
    assert load(costs, unreachable=("-1",), cost_keep=("9999",)).costs[0, 2] == 9999


def test_several_costs_are_asked_about(answers):
    assert answers(LONG.assign(km=2))["--cost-columns origin,site,minutes"].costs.tolist() == COSTS.tolist()


def test_trips_listed_from_the_sites():
    costs = pd.DataFrame({"from": np.repeat([1, 2, 3], 6), "to": IDS * 3, "km": COSTS.T.ravel()})
    with pytest.raises(Question, match='"to" names every point') as asked:
        load(costs)
    assert load(costs, **asked.value.answers[0].choices).costs.tolist() == COSTS.tolist()


@pytest.mark.parametrize("error", ["#REF!", "#DIV/0!", "#VALUE!", "#BEZUG!", "Err:502"])
def test_a_spreadsheet_error_is_not_unreachable(error):
    for costs in (with_cell(error), KEYED.assign(Mid=error), LONG.assign(minutes=[error] * 9 + [1] * 9)):
        with pytest.raises(InputError, match="spreadsheet's error"):
            load(costs)


@pytest.mark.parametrize("value", [-1, 9999, 2147483647, "#N/A", "?", "no route"])
def test_what_may_stand_for_no_route_is_asked_about(answers, value):
    costs = next(iter(answers(with_cell(value)).values())).costs
    assert costs.tolist() == np.where(COSTS == 18, np.inf, COSTS).tolist()


def test_zeros_in_place_of_missing_pairs(answers):
    filled = KEYED.assign(**WIDE.where(WIDE < 20, 0))
    assert answers(filled)["--unreachable 0"].costs.tolist() == np.where(COSTS < 20, COSTS, np.inf).tolist()
    assert load(with_cell(0)).costs[1, 1] == 0


def test_homes_and_sites_that_both_count_from_1(answers):
    costs = "from_id,to_id,travel_time\n1,3,3\n2,3,4\n3,2,3\n4,2,4\n5,1,3\n6,1,4\n"
    homes = HOMES.assign(x=[0, 1, 20, 21, 40, 41], y=0)
    places = load(costs, homes, text("id,x,y\n1,40,3\n2,20,3\n3,0,3\n"))
    assert places.costs.min(axis=1).tolist() == [3, 4] * 3
    found = answers(costs, homes)
    assert found["--cost-sites separate"].costs.min() == 3 and found["--cost-sites points"].costs.min() == 0
    assert load(labelled(SQUARE), homes).sites is None
    assert load(labelled(LINE), homes).sites.tolist() == places.points.tolist()


@pytest.mark.parametrize(
    "costs",
    [
        labelled(np.tril(LINE)),
        labelled(np.where(np.tri(6), np.nan, LINE)),
        headless(np.triu(LINE)),
        pairs(lambda i, j: i < j),
        pairs(lambda i, j: i >= j),
        pairs(lambda i, j: i != j and (i < j) == ((i + j) % 2 == 0)),
        pairs(lambda i, j: i < j, NAMES),
    ],
)
def test_half_a_table_holds_both_ways(costs):
    assert load(costs, HOMES.assign(name=NAMES)).costs.tolist() == LINE.tolist()


def test_some_pairs_one_way(answers):
    found = answers(pairs(lambda i, j: i < j and LINE[i, j] < 9, NAMES), HOMES.assign(name=NAMES))
    assert found["--cost-direction both"].costs.tolist() == np.where(LINE < 9, LINE, np.inf).tolist()


def test_which_side_of_a_square_holds_the_points(answers):
    for corner in ("id", "from\\to"):
        assert load(labelled(SQUARE, corner)).costs.tolist() == SQUARE.tolist()
    for corner in ("facility", "to\\from"):
        assert load(labelled(SQUARE, corner)).costs.tolist() == SQUARE.T.tolist()
    for costs in (labelled(SQUARE, ""), headless(SQUARE)):
        assert load(costs, cost_rows="sites").costs.tolist() == SQUARE.T.tolist()
        assert load(costs).costs.tolist() == SQUARE.tolist()
    assert answers(headless(COSTS.T))["--cost-rows sites"].costs.tolist() == COSTS.tolist()


def test_a_square_that_names_only_its_columns():
    places = load(pd.DataFrame(LINE, columns=NAMES), HOMES.assign(name=NAMES)[::-1])
    assert places.costs.tolist() == LINE[::-1].tolist()


def test_with_costs_nobody_needs_coordinates():
    places = load(KEYED, HOMES.assign(lat=[52.1, None, 52.2, 52.3, 52.4, 52.5], lon=13.4))
    assert places.n == 6 and places.points is None
    places = load(KEYED, pd.DataFrame({"id": IDS, "weight": 2, "income": [None, 1, 2, 3, 4, 5], "age": 3}))
    assert (places.n, places.points, places.weight_column) == (6, None, "weight")


def test_a_routers_json_and_a_workbook_with_an_error():
    homes, routed = csv(HOMES), np.where(COSTS == 18, None, COSTS).tolist()
    places = load_places(homes, costs=text(json.dumps({"code": "Ok", "durations": routed}), "c.json"))
    assert places.costs.tolist() == np.where(COSTS == 18, np.inf, COSTS).tolist()
    with pytest.raises(InputError, match="#REF!"):
        load_places(
            homes, costs=written("c.xlsx", lambda file: with_cell("#REF!").to_excel(file, index=False))
        )


def test_a_total_under_the_sites_is_no_site():
    sites = text("name,beds\nSouth,3\nNorth,4\nTotal,7\n")
    places = load_places(csv(HOMES), candidates=sites, existing=sites, costs=csv(KEYED))
    assert places.candidate_names.tolist() == ["South", "North"] and places.fixed == (0, 1)

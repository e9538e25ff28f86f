import html
import json
import shlex

import numpy as np
import pandas as pd
import pytest

import fairviz
from fairviz.cli import main
from fairviz.studies.siting.planning import at_factor, audit_plan, make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.studies.siting.sites import with_fixed


@pytest.fixture
def places(load, homes):
    return load(homes)


def test_json_agrees_with_the_library(run, places):
    status, result = run("points.csv", "-k", 4, "--method", "greedy", "--json")
    model = fairviz.GreedyCapture(4, metric="haversine").fit(places.points)
    assert (status, result["rows_used"], result["rows_dropped"]) == (0, 301, 0)
    assert result["centers"] == model.cluster_centers_.tolist()
    assert (result["rho"], result["cost"]) == (model.rho_, model.cost_)


def test_exported_sites_audit_to_the_same_figures(run, roads):
    for inputs in (roads.arguments, ("--example", "georgia"), ("--example", "town")):
        _, made = run(*inputs, "-k", 2, "--out-sites", "sites.csv", "--json")
        _, audited = run(*inputs, "--plan", "sites.csv", "--json")
        assert [audited[key] for key in ("k", "centers", "rho", "cost")] == [
            made[key] for key in ("k", "centers", "rho", "cost")
        ]


def test_the_replay_command_repeats_made_and_hand_edited_plans(run, places):
    fixed = with_fixed(places, [5])
    for outcome in (
        make_plan(fixed, Siting(3, "local", seed=4)),
        make_plan(places, Siting(3, "greedy", no_fill=True, sample=200)),
        at_factor(audit_plan(fixed, Siting(4), ((-48.15, 11.6), 7)), 1.5),
    ):
        _, result = run(*shlex.split(outcome.command("--json"))[2:])
        assert result["centers"] == outcome.plan.centers.tolist()
        assert (result["rho"], result["cost"], result["k"]) == (
            outcome.plan.rho,
            outcome.plan.cost,
            outcome.plan.k,
        )


def test_fail_above_and_an_infinite_rho(run, roads):
    status, result = run(*roads.arguments, "--center=#1", "--center=#2", "--fail-above", 1000, "--json")
    assert (status, result["rho"], result["unserved_weight"]) == (1, "inf", 30)
    assert run(*roads.arguments, "-k", 2, "--fail-above", 1)[0] == 0


def test_a_given_plan_is_held_to_the_k_asked_for(run, places):
    plan = ("points.csv", "--center=#1", "--center=#2", "--json")
    assert [run(*plan, *more)[1]["entitlement"] for more in ((), ("-k", 1), ("-k", 7))] == [150.5, 301, 43]
    assert "The plan opens 2, more than k" in run(*plan[:-1], "-k", 1)[1]


def test_named_degrees_are_measured_latitude_first(run, places):
    asked = ("points.csv", "-k", 2, "--json")
    assert run(*asked, "--columns", "lon,lat", "--metric", "haversine") == run(*asked)


def test_k_means_is_said_to_ignore_the_candidates(run, load, homes):
    places = load(homes, candidates={"lat": [48.0, 48.1, 48.3], "lon": [11.4, 11.6, 11.9]})
    assert "k-means puts its sites anywhere" in run(*places.arguments, "-k", 2, "--compare")[1]
    assert "k-means puts its sites anywhere" not in run("points.csv", "-k", 2, "--compare")[1]


def test_assignments_name_each_points_nearest_site(run, load, homes, folder):
    homes.loc[0, "name"] = "=1+1"
    load(homes)
    _, result = run("points.csv", "-k", 3, "--out", "plan.csv", "--json")
    run("points.csv", "-k", 3, "--out", "plan.geojson")
    table = pd.read_csv("plan.csv")
    assert table.name.tolist() == ["'=1+1", *homes.name[1:]]
    assert table.distance.sum() == pytest.approx(result["cost"])
    assert table[["site_lat", "site_lon"]].to_numpy() == pytest.approx(
        np.array(result["centers"])[table.site - 1]
    )
    features = json.loads((folder / "plan.geojson").read_bytes())["features"]
    assert [each["geometry"]["coordinates"][::-1] for each in features[:3]] == result["centers"]
    assert [each["properties"]["site"] for each in features[3:]] == table.site.tolist()


def test_the_summary_covers_comparison_sweep_and_makeup(run, places):
    status, text = run(
        "points.csv", "--center=#1", "-k", 3, "--compare", "--sweep", "2..3", "--describe", "tenure"
    )
    assert status == 0
    assert all(part in text for part in ("Your plan is unfair", "Price of fairness", "k-means", "“rent”"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "-k"),
        (["-k", 0], "at least 1"),
        (["-k", 999], "301 distinct"),
        (["-k", 2, "--out", "points.csv"], "one of the inputs"),
        (["-k", 2, "--out", "plan.txt"], ".geojson"),
        (["-k", 2, "--sweep", "9..2"], "2..10"),
        (["-k", 2, "--fix", "400"], "from 1 to 301"),
        (["-k", 2, "--describe", "nothing"], "tenure"),
        (["-k", 2, "--columns", "lat,pct_old", "--out", "plan.geojson"], "latitude and longitude"),
        (["--plan", "missing.csv"], "missing.csv"),
    ],
)
def test_bad_input_names_its_cause(run, places, folder, words, cause):
    status, text = run("points.csv", *words)
    assert status == 2 and cause in text
    assert [each.name for each in folder.iterdir()] == ["points.csv"]


def test_with_many_existing_sites_the_sweep_starts_from_them(run, load, homes):
    places = load(homes[:40], existing=homes[:12])
    _, result = run(*places.arguments, "-k", 12, "--method", "greedy", "--sweep", "--json")
    assert {each["k"] for each in result["sweep"]} == set(range(12, 21))
    assert "Every site is fixed" in run(*places.arguments, "-k", 12)[1]


def test_rows_left_out_stand_beside_the_finding(load, homes, folder, capsys):
    homes.loc[:6, "lat"] = np.nan
    load(homes)
    main(["cluster", "points.csv", "-k", "3", "--report", "report.html"])
    said = "7 of the file's 301 rows were left out."
    assert said in capsys.readouterr().out.splitlines()[1]
    assert said in html.unescape((folder / "report.html").read_text(encoding="utf-8"))


def test_candidates_left_out_stand_beside_the_finding(run, load, homes):
    places = load(homes, candidates={"lat": [48.0, 48.1, None], "lon": [11.4, 11.6, 11.9]})
    assert "leaves out 1 unreadable candidate site" in run(*places.arguments, "-k", 2)[1].splitlines()[1]


def test_a_fair_plan_names_those_with_no_route_in_its_headline(run, roads):
    headline = "fair: no large enough group would rather have another site. But 30 people can reach none of"
    assert headline in run(*roads.arguments, "-k", 1)[1]

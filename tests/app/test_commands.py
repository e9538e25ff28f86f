import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fairviz

ROLES = ("people.csv", "--label", "hired", "--attributes", "sex,age")


@pytest.fixture(autouse=True)
def table(command, people):
    people.to_csv("people.csv", index=False)


def test_audit_counts_as_pandas_does(command, people):
    result = command("audit", *ROLES, "--prediction", "score", "--json")
    found = people[people.hired == "yes"].assign(found=lambda rows: rows.score >= 0.5)
    assert (result["rows_used"], result["rows_dropped"], len(result["groups"])) == (len(people), 0, 8)
    for each in result["groups"]:
        members = found.loc[(found[list(each["group"])] == pd.Series(each["group"])).all(axis=1)]
        assert (each["positives"], each["tpr"]) == (len(members), pytest.approx(members.found.mean()))


def test_fail_above_sets_the_exit_status(command):
    audit = ("audit", *ROLES, "--prediction", "score")
    largest = command(*audit, "--json")["max_violation"]
    command(*audit, "--fail-above", largest)
    assert "is above" in command(*audit, "--fail-above", largest - 1e-6, status=1)


def test_a_group_without_positives_is_null(command, people):
    people.assign(sex=people.sex.mask(people.hired.eq("no") & (people.index < 20), "other")).to_csv(
        "people.csv"
    )
    groups = command("audit", *ROLES, "--prediction", "score", "--json")["groups"]
    assert next(each for each in groups if each["group"] == {"sex": "other"})["tpr"] is None


def test_scores_on_another_scale_need_a_threshold(command, people):
    people.assign(score=(people.score * 9).round() + 1).to_csv("people.csv", index=False)
    assert "--threshold" in command("audit", *ROLES, "--prediction", "score", status=2)
    result = command("audit", *ROLES, "--prediction", "score", "--threshold", 5, "--json")
    assert result["selection_rate"] == pytest.approx(((people.score * 9).round() >= 4).mean())


def test_the_replay_command_gives_the_same_result(command):
    first = command("audit", *ROLES, "--baseline", "--threshold", 0.3, "--rate", "fpr", "--json")
    assert command(*shlex.split(first["command"])[1:], "--json") == first


def test_inlp_steps_start_from_the_baseline(command):
    steps = command("debias", *ROLES, "--steps", 3, "--json")["steps"]
    assert [(each["step"], each["rank"]) for each in steps] == [(0, 5), (1, 4), (2, 3), (3, 2)]
    assert steps[0]["f1"] == command("audit", *ROLES, "--baseline", "--json")["f1"]


@pytest.mark.parametrize(
    "method", ["inlp --steps 2", "leace", "constrained --slack 0.07", "constrained --head mlp", "thresholds"]
)
def test_a_saved_model_repeats_its_predictions(command, people, method):
    command(
        "debias", *ROLES, "--method", *method.split(), "--save", "m", "--out", "a.csv", "--report", "r.html"
    )
    trained = pd.read_csv("a.csv", dtype={"id": str}).set_index("id")
    new = people.sample(300, random_state=1).drop(columns="hired").iloc[:, ::-1]
    new.to_csv("new.csv", index=False)
    command("apply", "m", "new.csv", "--out", "b.csv")
    for applied in (pd.read_csv("b.csv", dtype={"id": str}), fairviz.load_model("m").predict(new)):
        assert list(applied.id) == list(new.id)
        assert list(applied.prediction) == list(trained.prediction[new.id])
        np.testing.assert_allclose(applied.score, trained.score[new.id], rtol=1e-12)


@pytest.mark.parametrize("name", ["v.npz", "v.parquet"])
def test_debiased_vectors_keep_order_and_ids(command, people, name):
    np.save("x.npy", people[["skill", "club", "height"]].to_numpy())
    command("debias", *ROLES, "--vectors", "x.npy", "--steps", 1, "--vectors-out", name, "--save", "m")
    if name == "v.npz":
        ids, vectors = np.load(name)["ids"], np.load(name)["vectors"]
    else:
        ids, vectors = pd.read_parquet(name).id, np.stack(pd.read_parquet(name).vector)
    assert list(ids) == list(people.id)
    assert np.array_equal(vectors, fairviz.load_model("m").transform(np.load("x.npy")))
    assert np.linalg.matrix_rank(vectors - vectors.mean(axis=0), tol=0.1) == 2


def test_compare_chooses_within_each_budget(command):
    result = command("compare", *ROLES, "--json", "--report", "r.html", "--save", "m")
    baseline, selected = result["baseline"], result["selected"]
    assert {each["budget"] for each in selected} == {0.05, 0.1}
    assert all(each["dev"]["f1"] >= (1 - each["budget"]) * baseline["dev"]["f1"] for each in selected)
    best = next(each for each in selected if each["recommended"])
    assert not best["needs_attributes"] and best["avg_violation"] < baseline["avg_violation"]
    assert not fairviz.load_model("m").model.needs_attributes


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("audit", "nowhere.csv", "--label", "a", "--attributes", "b"), "nowhere.csv"),
        (("audit", "people.csv", "--label", "hird", "--attributes", "sex"), "hird"),
        (("debias", *ROLES, "--out", "people.csv"), "one of the inputs"),
        (("debias", *ROLES, "--out", "no/such.csv"), "folder that exists"),
        (("debias", *ROLES, "--out", "a.txt"), ".csv"),
        (("debias", *ROLES, "--slack", "0.1"), "--method constrained"),
        (("debias", *ROLES, "--steps", "-1"), "--steps"),
        (("debias", *ROLES, "--steps", "10", "--save", "model"), "fewer --steps"),
        (("audit", *ROLES, "--prediction", "score", "--threshold", "50"), "in that range"),
        (("apply", "people.csv", "people.csv", "--out", "a.csv"), "not a whole fairviz model"),
        (("--data", "people.csv"), "needs a folder"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(command, words, cause):
    before = Path("people.csv").read_bytes()
    assert cause in command(*words, status=2)
    assert [each.read_bytes() for each in Path().iterdir()] == [before]


def test_names_stay_text_on_the_terminal_and_in_cells(command, people):
    people.replace({"woman": "=1+1", "man": "\x1b[2Jman"}).rename(columns={"sex": "@sex"}).to_csv(
        "people.csv"
    )
    said = command("audit", *ROLES[:-1], "@sex", "--prediction", "score", "--groups-out", "g.csv")
    assert "\x1b" not in said and "=1+1" in said
    assert pd.read_csv("g.csv").group.str.startswith("'@sex = ").all()


def test_a_report_keeps_a_finding_whose_group_it_cannot_name(command):
    rows = pd.DataFrame({"race": ["Zanzibar"] * 4 + ["a", "b"] * 200, "y": [1] * 304 + [0] * 100})
    rows.assign(said=rows.y.mask(rows.index < 4, 0)).to_csv("rare.csv", index=False)
    audit = ("audit", "rare.csv", "--label", "y", "--attributes", "race", "--prediction", "said")
    command(*audit, "--report", "r.html")
    report = Path("r.html").read_text(encoding="utf-8")
    assert "finds 0% of the true positives among “race: (withheld)”" in report and "Zanzibar" not in report
    assert "already yes or no" in command(*audit, "--threshold", 5, "--fail-above", 0.1, status=2)


def test_a_report_on_a_tiny_table_has_no_group_charts(command, people):
    people.head(30).to_csv("people.csv", index=False)
    command("debias", *ROLES, "--steps", 1, "--report", "r.html")
    assert "<h2>Every group" not in Path("r.html").read_text(encoding="utf-8")

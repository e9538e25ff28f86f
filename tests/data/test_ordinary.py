"""Ordinary files load with no question and lose nothing, and their less usual kin are not misread."""

import numpy as np
import pandas as pd
import pytest

from fairviz import InputError, audit_predictions
from fairviz.data import PlacesChoices, load_places, read_table
from fairviz.errors import Question
from tests.data.samples import assert_same, csv, load, npy, people, reasons, text, vectors, written

FRAME, RANDOM = people(), np.random.default_rng(4)
Y = (FRAME.hired == "yes").to_numpy()
P = (0.3 * Y + 0.7 * RANDOM.random(len(Y))).round(4)
U = RANDOM.random((30, 3))
HOMES = pd.DataFrame({"name": [f"T{i}" for i in range(30)], "lat": 41 + U[:, 0], "lon": -88 + U[:, 1]}).round(
    4
)


@pytest.mark.parametrize(
    ("frame", "name"),
    [
        (FRAME.assign(engagement_score=P), "engagement_score"),
        (FRAME[["hired", "sex", "region"]].assign(gpa=P), "gpa"),
    ],
)
def test_what_only_could_be_a_prediction_is_asked_about_and_trained_on(frame, name):
    with pytest.raises(Question, match="may hold") as asked:
        load(frame)
    audit, learn = asked.value.answers
    np.testing.assert_array_equal(load(frame, **audit.choices).scores, P)
    assert learn.choices == {"prediction": ""} and name in load(frame, prediction="").feature_names


def test_a_score_for_the_label_is_no_feature_and_its_cause_is():
    frame = FRAME.assign(toxicity_score=P).rename(columns={"hired": "toxic"})
    assert "toxicity_score" not in load(frame, label="toxic", prediction="").feature_names
    frame = FRAME.assign(risk_factors=RANDOM.integers(9, size=len(Y))).rename(columns={"hired": "at_risk"})
    assert "risk_factors" in load(frame, label="at_risk").feature_names


@pytest.mark.parametrize(
    "columns",
    [
        {"Wahrscheinlichkeit": P},
        {"predicción": P},
        {"Scored Labels": P >= 0.5, "Scored Probabilities": P},
        {"class_no": 1 - P, "class_yes": P},
        {"confidence(yes)": P, "confidence(no)": 1 - P},
    ],
)
def test_predictions_as_other_tools_name_them(columns):
    np.testing.assert_allclose(load(FRAME.assign(**columns)).scores, P)


def test_a_list_of_probabilities_is_not_passed_over():
    frame = FRAME.assign(probability=[f"[{1 - each}, {each}]" for each in P])
    with pytest.raises(Question, match="list of scores"):
        load(frame)
    assert_same(load(frame, prediction=""), load(FRAME))


@pytest.mark.parametrize("kind", [int, bool])
def test_the_library_takes_no_yes_or_no_for_one_of_many_classes(kind):
    grades = np.arange(len(Y)) % 5
    with pytest.raises(InputError, match="y_true == 4"):
        audit_predictions(grades, (grades == 4).astype(kind), sensitive_features=FRAME.sex, pos_label=4)
    assert audit_predictions(grades, grades, sensitive_features=FRAME.sex, pos_label=4).tpr == 1


def test_ages_with_their_unit_are_binned_as_numbers_are():
    worded = FRAME.assign(age=FRAME.age.astype(str) + " years")
    assert_same(load(worded, attributes=("age",)), load(FRAME, attributes=("age",)))


def test_ids_saved_without_a_name():
    frame, X = FRAME.assign(id=FRAME.id.astype(int)), vectors()
    saved = written("v.npz", lambda file: np.savez(file, X[::-1], frame.id[::-1]))
    assert_same(load(frame, saved), load(frame, npy(X)))


@pytest.mark.parametrize("names", [["x"], ["pc1", "pc2", "pc3"], ["dim_0", "dim_1"]])
def test_named_rows_with_numbered_dimensions(names):
    frame = pd.DataFrame(U[:, : len(names)], columns=names).assign(name=HOMES.name)
    np.testing.assert_allclose(load_places(csv(frame)).points, U[:, : len(names)])


def test_a_made_up_square_is_no_part_of_the_globe():
    assert load_places(csv(pd.DataFrame(5 + 10 * U[:, :2], columns=["x", "y"]))).metric == "euclidean"


@pytest.mark.parametrize(
    "names", [("Lattitude", "Longtitude"), ("широта", "долгота"), ("纬度", "经度"), ("위도", "경도")]
)
def test_degrees_under_other_names(names):
    places = load_places(csv(HOMES.set_axis(["name", *names], axis=1)), PlacesChoices(columns=names[::-1]))
    assert places.geographic and places.points.tolist() == HOMES[["lat", "lon"]].to_numpy().tolist()


def twins(frame, name, first, second):
    return csv(pd.concat([frame, pd.Series(first, name=name), pd.Series(second, name=name)], axis=1))


def test_twins_matter_only_where_a_job_needs_one():
    assert_same(load(twins(FRAME, "weight", P, 1 - P), features=("age",)), load(FRAME, features=("age",)))
    assert load(twins(FRAME.drop(columns="id"), "id", FRAME.id, FRAME.id + "x")).n == len(FRAME)
    assert load_places(twins(HOMES, "score", U[:, 0], U[:, 1])).n == 30
    with pytest.raises(Question, match="disagree"):
        load(twins(FRAME, "risk_score", P, P[::-1]))
    for name in ("population", "lat"):
        with pytest.raises(InputError, match=f'more than one column called "{name}"'):
            load_places(twins(HOMES.drop(columns=name, errors="ignore"), name, U[:, 0], U[:, 1]))
    assert load_places(twins(HOMES, "population", U[:, 0], U[:, 1]), PlacesChoices(weight="")).weights is None


@pytest.mark.parametrize(
    ("closing", "left_out"),
    [
        (f",{HOMES.lat.mean():.3f},{HOMES.lon.mean():.3f},15.5", 1),
        (f"All,{HOMES.lat.mean():.3f},{HOMES.lon.mean():.3f},465", 1),
        (f",{HOMES.lat.mean():.3f},-87.1,15.5", 0),
        (f",{HOMES.lat.mean():.0f},{HOMES.lon.mean():.0f},16", 0),
    ],
)
def test_a_closing_row_with_no_name(closing, left_out):
    content = HOMES.assign(population=range(1, 31)).to_csv(index=False) + closing
    assert len(reasons(load_places(text(content)))) == left_out


def test_a_stray_quote_among_cells_of_prose():
    rows = [f'{i},"Dear Bob,\nthanks, and more, too",{"FM"[i % 2]},{i % 2}' for i in range(300)]
    assert read_table(text("\n".join(["id,text,sex,y", *rows]))).n == 300
    rows[250:253] = ['250,"so,F,0', "251,plain,M,1", '252,it ends",F,0']
    with pytest.raises(InputError, match="line 502: a quote"):
        read_table(text("\n".join(["id,text,sex,y", *rows])))

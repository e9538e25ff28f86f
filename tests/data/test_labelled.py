"""What the columns of a labelled table mean."""

import json

import numpy as np
import pandas as pd
import pytest

from fairviz import InputError
from fairviz.data import Attribute, LabelledChoices, propose_labelled, read_table
from tests.data.samples import csv, load, npy, people, reasons, vectors

FRAME = people()
Y = (FRAME.hired == "yes").to_numpy()


def test_bookkeeping_never_becomes_a_feature():
    frame = FRAME.assign(
        counter=range(1, 121),
        part=["train", "train", "test"] * 40,
        y_pred=Y[::-1],
        verdict=np.where(Y, "in", "out"),
        respondent=np.arange(120) // 2,
        comment=[f"remark number {i}" for i in range(120)],
    )
    chosen = propose_labelled(read_table(csv(frame)))
    assert (chosen.label, chosen.positive, chosen.prediction) == ("hired", "yes", "y_pred")
    assert (chosen.id, chosen.split, chosen.person) == ("id", "part", "respondent")
    assert [each.column for each in chosen.attributes] == ["sex", "age"]
    assert chosen.features == ("region", "job", "salary")
    assert LabelledChoices.from_dict(json.loads(json.dumps(chosen.to_dict()))) == chosen


def test_attributes_are_features_only_when_asked():
    assert load(FRAME).attributes_in_features == ()
    assert load(FRAME, features=("sex", "age")).attributes_in_features == ("sex",)


def test_features_are_fitted_on_train_alone():
    frame = FRAME.assign(split=["train"] * 60 + ["valid"] * 30 + ["Test"] * 30)
    frame.loc[100, ["job", "salary"]] = "pilot", 1e7
    frame.loc[101, "salary"] = np.nan
    data = load(frame, features=("salary", "job"))
    assert data.feature_names == ("salary", "job = clerk", "job = driver", "job = nurse")
    train = frame.salary[:60]
    np.testing.assert_allclose(
        data.X[:, 0], ((frame.salary - train.mean()) / train.std(ddof=0)).fillna(0), 1e-5
    )
    assert data.X[100, 1:].tolist() == [0, 0, 0]
    assert data.dev.tolist() == list(range(60, 90))


def test_a_random_split_is_stratified_and_keeps_people_together():
    data = load(people(1000))
    assert [len(rows) for rows in (data.train, data.dev, data.test)] == pytest.approx([600, 200, 200], abs=2)
    assert data.y[data.dev].mean() == pytest.approx(data.y.mean(), abs=0.01)
    assert data.people is None
    assert load(people(1000), split_seed=1).dev.tolist() != data.dev.tolist()
    data = load(people(1000).assign(person=np.arange(1000) // 4))
    assert data.people is not None
    assert sum(len(set(rows // 4)) for rows in (data.train, data.dev, data.test)) == 250


def test_a_missing_dev_is_cut_from_train():
    data = load(FRAME.assign(split=["train"] * 100 + ["test"] * 20))
    assert data.test.tolist() == list(range(100, 120)) and len(data.dev) == pytest.approx(20, abs=1)


@pytest.mark.parametrize(
    "pair", [(True, False), (1.0, 0.0), ("Toxic", "not toxic"), (">50K", "<=50K"), (1, -1)]
)
def test_an_evident_positive_class(pair):
    np.testing.assert_array_equal(load(FRAME.assign(hired=np.where(Y, *pair))).y, Y)


def test_one_class_of_many():
    with pytest.raises(InputError, match='"clerk", "driver", "nurse"'):
        load(FRAME, label="job")
    np.testing.assert_array_equal(load(FRAME, label="job", positive="NURSE").y, FRAME.job == "nurse")


def test_na_is_a_value_and_an_empty_cell_is_missing():
    frame = FRAME.copy()
    frame.loc[0, "region"], frame.loc[1, "hired"] = "", ""
    data = load(frame)
    assert {"NA", "None"} < set(data.Z.region.cat.categories)
    assert data.Z.region.isna().tolist() == [True] + [False] * 118
    assert reasons(data) == {3: 'the label "hired" is empty'}
    assert "None" not in load(frame, missing=("none",)).Z.region.cat.categories


def test_bins_and_pools():
    frame = FRAME.assign(job=["pilot", "judge", *FRAME.job[2:]])
    attributes = (
        Attribute("age", (40, 30)),
        Attribute("job", pool_below=5),
        Attribute("region", keep=("na",)),
    )
    Z = load(frame, attributes=attributes).Z
    bins = pd.cut(frame.age, [0, 30, 40, 99], labels=["30 or under", "over 30 to 40", "over 40"])
    assert Z.age.tolist() == bins.tolist()
    assert Z.job.tolist() == ["Other", "Other", *FRAME.job[2:]]
    assert Z.region.tolist() == np.where(frame.region == "NA", "NA", "Other").tolist()
    assert load(people(900), attributes=("age",)).Z.age.value_counts().between(260, 340).all()


def test_unknown_among_numbers_is_missing():
    data = load(FRAME.assign(age=FRAME.age.astype(str).where(FRAME.age > 30, "unknown")), attributes=("age",))
    assert data.Z.age.isna().tolist() == (FRAME.age <= 30).tolist() and data.Z.age.nunique() == 3


@pytest.mark.parametrize("said", [("yes", "no"), (1, 0), (True, False)])
def test_hard_predictions(said):
    data = load(FRAME.assign(guess=np.where(Y[::-1], *said)), prediction="guess", features=())
    assert data.X is None and data.hard_predictions
    np.testing.assert_array_equal(data.scores, Y[::-1])
    flipped = load(FRAME.assign(guess=np.where(Y[::-1], *said)), prediction="guess", positive="no")
    np.testing.assert_array_equal(flipped.scores, ~Y[::-1])


def test_scores():
    data = load(FRAME.assign(hired=Y.astype(int), score=FRAME.age // 8 - 2))
    assert not data.hard_predictions
    np.testing.assert_array_equal(data.scores, FRAME.age // 8 - 2)


def test_a_vector_that_is_not_finite_is_left_out():
    X = vectors().astype(float)
    X[4, 1], X[9, 0] = np.nan, 1e300
    data = load(FRAME, npy(X))
    assert list(reasons(data)) == [6, 11] and "v.npy" in reasons(data)[6]


def test_one_changed_value_changes_the_digest():
    assert load(FRAME).digest == load(FRAME.copy()).digest
    assert load(FRAME).digest != load(FRAME.assign(age=[17, *FRAME.age[1:]])).digest
    assert load(FRAME).digest != load(FRAME, positive="no").digest
    assert load(FRAME).digest != load(csv(FRAME, "other.csv")).digest


@pytest.mark.parametrize(
    ("changes", "choices", "message"),
    [
        ({"hired": "yes"}, {}, '"hired" holds only "yes"'),
        ({"hired": "yes"}, {"positive": "yes"}, "needs two classes"),
        ({}, {"positive": "maybe"}, 'No row has "maybe" in "hired"'),
        ({}, {"label": "hire"}, 'Did you mean "hired"'),
        ({}, {"features": ("hired", "age")}, "is the label"),
        ({}, {"attributes": ("id",)}, '"id" has 120 values and looks like an ID'),
        ({}, {"attributes": (Attribute("job", (3,)),)}, "does not hold numbers"),
        ({}, {"prediction": "job"}, 'predictions in "job"'),
        ({}, {"split": "job"}, "Row 2 has"),
        ({}, {"features": ()}, "nothing to learn from"),
        ({"age": [f"{i} kg" for i in range(120)]}, {"features": ("age",)}, 'such as "0 kg"'),
        ({"hired": ["yes"] + ["no"] * 119}, {}, "in the dev split"),
    ],
)
def test_messages(changes, choices, message):
    with pytest.raises(InputError, match=message):
        load(FRAME.assign(**changes), **choices)


def test_near_copies_of_the_label_or_an_attribute_are_no_features_unasked():
    frame = people(400)
    frame["band"] = np.where(frame.age < 40, "young", "old")
    frame["started"] = (frame.hired == "yes") & (frame.index % 20 > 0)
    for attribute, copy in (("band", "age"), ("age", "band")):
        data = load(frame, attributes=("sex", attribute))
        assert [each.column for each in data.encoding.features] == ["region", "job", "salary"]
        assert any(f'"{copy}" says much the same as "{attribute}"' in note for note in data.summary.notes)
    notes = load(frame, features=("started", "salary")).summary.notes
    assert '"started" says much the same as "hired", yet it is a feature.' in notes

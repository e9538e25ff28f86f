"""What the columns of a labelled table mean."""

import json

import msgspec
import numpy as np
import pandas as pd
import pytest

from fairviz import InputError
from fairviz.data import Attribute, LabelledChoices, propose_labelled, read_table
from fairviz.errors import Question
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
    assert msgspec.json.decode(json.dumps(chosen.to_dict()), type=LabelledChoices) == chosen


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


SHARES = FRAME.assign(hired=[0, 0.2, 0.4, 0.5, 0.8, 1] * 20)


@pytest.mark.parametrize(
    ("typed", "words", "values"),
    [
        (">=0.5", "0.5 or more", {0.5, 0.8, 1}),
        ("0.5 or more", "0.5 or more", {0.5, 0.8, 1}),
        ("> 0,5", "over 0.5", {0.8, 1}),
        ("<0.4", "under 0.4", {0, 0.2}),
        ("=1", "1", {1}),
    ],
)
def test_a_fractional_label_takes_a_cut(typed, words, values):
    data = load(SHARES, positive=typed)
    assert data.positive == words and data.y.tolist() == SHARES.hired.isin(values).tolist()


@pytest.mark.parametrize(
    ("positive", "offered"), [(None, [">=0.5"]), ("1", [">=0.5", "=1"]), ("0", ["<0.5", "=0"])]
)
def test_a_fractional_label_is_not_cut_unasked(positive, offered):
    with pytest.raises(Question) as asked:
        load(SHARES, positive=positive)
    assert [each.choices["positive"] for each in asked.value.answers] == offered


def test_whole_numbers_take_a_cut_and_a_class_may_look_like_one():
    np.testing.assert_array_equal(load(FRAME, label="age", positive="65+").y, FRAME.age >= 65)
    np.testing.assert_array_equal(load(FRAME.assign(hired=np.where(Y, ">50", "<=50")), positive=">50").y, Y)


def test_shares_of_an_identity_are_cut_at_a_half_or_more():
    frame = FRAME.assign(female=[0, 0, 0, 0.2, 0.5, 1] * 20)
    groups = np.where(frame.female >= 0.5, "0.5 or more", "under 0.5").tolist()
    for attribute in ("female", Attribute("female", (0.5,), cut_above=True)):
        assert load(frame, attributes=(attribute,)).Z.female.tolist() == groups
    assert load(frame, attributes=(Attribute("female", (0.5,)),)).Z.female[4] == "0.5 or under"


def test_a_worded_number_is_a_bin_or_a_group():
    low, middle, high = "30 or under", "over 30 to 50", "over 50"
    worded = {"70+": high, ">50": high, "80 or older": high, "<18": low, "Under 18": low, "18-24": low}
    worded |= {"35 to 44": middle, "40 years": middle, "25–34": "25–34", "50+": "50+", "refused": "refused"}
    frame = FRAME.assign(age=[*worded, *FRAME.age[len(worded) :]])
    data = load(frame, attributes=(Attribute("age", (30, 50)),))
    assert data.n == 120 and data.Z.age[: len(worded)].tolist() == list(worded.values())


@pytest.mark.parametrize(("word", "oldest", "groups"), [("70+", 70, 3), ("refused", 35, 4)])
def test_worded_ages_drop_nobody(word, oldest, groups):
    frame = people(600)
    data = load(frame.assign(age=frame.age.astype(str).where(frame.age < oldest, word)), attributes=("age",))
    assert data.n == 600 and data.Z.age.nunique() == groups and data.Z.age.notna().all()


def test_an_audit_keeps_the_rows_that_only_training_loses():
    frame = FRAME.astype({"salary": str}).assign(pred=Y, split=["train", "dev", "test"] * 40)
    frame.loc[3, "salary"], frame.loc[4, "split"], frame.loc[5, "split"] = "<1", "", "holdout"
    frame.loc[6, "hired"] = ""
    data, alone = (load(frame, attributes=("age",), split="split", features=each) for each in (None, ()))
    assert list(reasons(data)) == list(reasons(alone)) == [8] and data.Z.equals(alone.Z)
    assert sorted({*range(119)} - {*data.train, *data.dev, *data.test}) == [3, 4, 5]
    trained = data.for_training
    assert list(reasons(trained)) == [5, 6, 7, 8] and trained.n == len(trained.Z) == len(trained.rows) == 116
    np.testing.assert_array_equal(trained.X[trained.dev], data.X[data.dev])
    assert np.isfinite(trained.X).all()
    X = vectors()
    X[2] = np.nan
    assert load(FRAME.assign(pred=Y), npy(X)).n == 120


@pytest.mark.parametrize("changes", [{"hired": ["yes"] + ["no"] * 119}, {"split": ["dev", "test"] * 60}])
def test_a_split_that_cannot_train_stops_no_audit(changes):
    data = load(FRAME.assign(pred=Y, **changes))
    assert data.n == 120 and data.X is None
    with pytest.raises(InputError, match=r"No model can be trained.*split"):
        _ = data.for_training


def test_the_embedding_among_several_columns_of_lists():
    X = vectors()
    frame = FRAME.assign(attention_mask=[[1] * 6] * 120, embedding=X.tolist())
    np.testing.assert_array_equal(load(frame).X, X)
    frame = FRAME.assign(first=X.tolist(), second=(-X).tolist())
    with pytest.raises(Question) as asked:
        load(frame)
    np.testing.assert_array_equal(load(frame, **asked.value.answers[1].choices).X, -X)

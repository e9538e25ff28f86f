"""Which column is audited, how it is read, and when loading asks."""

import shlex
from argparse import ArgumentParser

import numpy as np
import pandas as pd
import pytest

from fairviz.cli import labelled_inputs
from fairviz.data import LabelledChoices, load_labelled, propose_labelled, read_table
from fairviz.errors import Question
from tests.data.samples import csv, load, people, reasons

N = 300
RANDOM = np.random.default_rng(3)
FRAME = people(N)
Y = (FRAME.hired == "yes").to_numpy()
P, OTHER = (1 / (1 + np.exp(1 - 2 * Y - RANDOM.normal(size=(2, N))))).round(4)
SAID = (P >= 0.5).astype(int)
GRADES = np.where(Y, 4, RANDOM.integers(4, size=N))
CONFIDENCE = np.maximum(P, 1 - P).round(4)


def third(values, word):
    return [word] * 12 + list(values[12:])


@pytest.fixture
def answers(tmp_path):
    """The question's cause, and what each answer loads. Its flag must load the same as its choices."""

    def answers(columns, **choices):
        FRAME.assign(**columns).to_csv(path := tmp_path / "t.csv", index=False)
        with pytest.raises(Question) as asked:
            load(csv(FRAME.assign(**columns)), **choices)
        labelled_inputs.add_audit_inputs(parser := ArgumentParser())
        words = [str(path), "--label=hired", "--attributes=sex,region"]
        words += [f"--{name}={value}" for name, value in choices.items()]
        loaded = {}
        for answer in asked.value.answers:
            try:
                data = load(csv(FRAME.assign(**columns)), **choices | dict(answer.choices))
            except Question as further:
                assert further.cause != asked.value.cause
                continue
            again = labelled_inputs.labelled_from(parser.parse_args(words + shlex.split(answer.flag)))
            np.testing.assert_array_equal(again.scores, data.scores)
            assert again.low_is_positive == data.low_is_positive
            loaded[answer.flag] = data
        return asked.value.cause, loaded

    return answers


@pytest.mark.parametrize("name", ["xgb_score", "p_hat", "model_output", "y_hat", "RFScore", "proba", "p1"])
def test_a_models_column_is_audited_and_is_no_feature(name):
    data = load(FRAME.assign(**{name: P}))
    np.testing.assert_array_equal(data.scores, P)
    assert name not in data.feature_names + load(FRAME.assign(**{name: P}), prediction="").feature_names


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("risk", P),
        ("risk", (P * 9).round() + 1),
        ("hired_score", P * 900),
        ("gpt4", SAID),
    ],
)
def test_a_doubtful_column_is_asked_about(answers, name, values):
    _, loaded = answers({name: values})
    audited, refused, learnt = loaded.values()
    np.testing.assert_allclose(audited.scores, values)
    assert refused.scores is None and name not in refused.feature_names
    assert learnt.scores is None and name in learnt.feature_names


def test_the_only_spare_column_is_asked_about():
    with pytest.raises(Question, match='"m1" may hold'):
        load(FRAME[["hired", "sex", "region"]].assign(m1=P))


def test_scores_of_the_person_and_dimensions_stay_features():
    columns = {"credit_score": P * 500 + 300, "test_score": P, "loyalty_score": OTHER * 100, "debt_ratio": P}
    data = load(FRAME.assign(**columns))
    assert data.scores is None and set(columns) < set(data.feature_names)
    for stem in ("p", "output_", "bert_"):
        data = load(pd.concat([FRAME, pd.DataFrame(RANDOM.random((N, 20))).add_prefix(stem)], axis=1))
        assert data.scores is None and data.X.shape[1] == 20


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (("prob_0", "prob_1"), ("0", "1")),
        (("prob_0", "prob_1"), ("no", "yes")),
        (("prob_no", "prob_yes"), ("no", "yes")),
        (("p_none", "p_hate"), ("none", "hate")),
        (("not toxic prob", "toxic prob"), ("not toxic", "toxic")),
        ((".pred_1", ".pred_2"), ("1", "2")),
        (("score_0", "score_1"), ("0", "1")),
        (("prob_not_hired", "prob_hired"), ("0", "1")),
        (("none", "hate"), ("none", "hate")),
    ],
)
def test_the_column_of_the_positive_class_is_audited(names, classes):
    frame = FRAME.assign(hired=np.where(Y, classes[1], classes[0]), **{names[0]: 1 - P, names[1]: P})
    for positive, expected in zip(classes, (1 - P, P), strict=True):
        data = load(frame, positive=positive)
        np.testing.assert_allclose(data.scores, expected)
        assert not data.low_is_positive and not set(names) & set(data.feature_names)


def test_the_probability_of_the_other_class_runs_backwards_unasked():
    data = load(FRAME.assign(hired=Y.astype(int), prob_1=P), positive="0")
    assert data.low_is_positive and data.scores.tolist() == P.tolist()


def test_columns_that_agree_need_no_question():
    np.testing.assert_array_equal(load(FRAME.assign(pred=SAID, logit=np.log(P / (1 - P)), prob=P)).scores, P)
    np.testing.assert_array_equal(load(FRAME.assign(prob=P, pred=P > 0.3)).scores, P > 0.3)


@pytest.mark.parametrize("names", [("xgb_score", "rf_score"), ("pred_0", "pred_1")])
def test_columns_that_disagree_are_asked_about(answers, names):
    cause, loaded = answers(dict(zip(names, (P, OTHER), strict=True)))
    assert "disagree" in cause
    np.testing.assert_array_equal(loaded[f"--prediction {names[1]}"].scores, OTHER)


@pytest.mark.parametrize("words", [("LABEL_1", "LABEL_0"), ("POSITIVE", "NEGATIVE")])
def test_a_pipelines_label_is_audited_and_its_confidence_is_not(words):
    frame = FRAME.assign(label=np.where(SAID, *words), score=CONFIDENCE, y=Y.astype(int)).drop(
        columns="hired"
    )
    chosen = propose_labelled(read_table(csv(frame)))
    assert (chosen.label, chosen.prediction) == ("y", "label")
    np.testing.assert_array_equal(load_labelled(csv(frame), LabelledChoices()).scores, SAID)
    with pytest.raises(Question, match="how sure"):
        load(frame, label="y", prediction="score")


@pytest.mark.parametrize(("label", "positive"), [(GRADES, "4"), (Y + 1, "2"), (2 - Y, "1"), (GRADES, ">=4")])
def test_0_and_1_against_numbered_classes(label, positive):
    np.testing.assert_array_equal(load(FRAME.assign(hired=label, pred=SAID), positive=positive).scores, SAID)
    score = (P * 9).round() + 1
    np.testing.assert_array_equal(
        load(FRAME.assign(hired=label, pred=score), positive=positive).scores, score
    )
    np.testing.assert_array_equal(load(FRAME.assign(hired=label, pred=label), positive=positive).scores, Y)


def test_0_and_1_that_may_be_classes_are_asked_about(answers):
    _, loaded = answers({"hired": GRADES, "pred": np.minimum(GRADES, 1)}, positive="4")
    np.testing.assert_array_equal(loaded["--predicted-positive 1"].scores, GRADES > 0)
    assert not loaded["--predicted-positive 4 --allow-constant"].scores.any()


def test_classes_counted_from_0_against_labels_from_1(answers):
    _, loaded = answers({"hired": GRADES + 1, "pred": GRADES}, positive="5")
    np.testing.assert_array_equal(loaded["--predicted-positive 4"].scores, Y)


@pytest.mark.parametrize("value", [0, "yes", 0.37])
def test_constant_predictions(answers, value):
    assert answers({"pred": value})[1]["--allow-constant"].n == N


def test_backward_predictions(answers):
    _, loaded = answers({"pred": 1 - SAID})
    np.testing.assert_array_equal(loaded["--flip"].scores, SAID)
    np.testing.assert_array_equal(loaded["--no-flip"].scores, 1 - SAID)
    _, loaded = answers({"score": -P})
    assert loaded["--flip"].low_is_positive and not loaded["--no-flip"].low_is_positive
    np.testing.assert_array_equal(loaded["--flip"].scores, -P)


@pytest.mark.parametrize("word", [2, -1, "abstain", "unknown"])
def test_a_third_value(answers, word):
    cause, loaded = answers({"pred": third(SAID, word)})
    assert f'"{word}" in 12 rows' in cause
    assert loaded["--predicted-positive 1"].scores.tolist() == third(SAID, 0)
    assert list(reasons(loaded["--skip-unclear"])) == list(range(2, 14))


@pytest.mark.parametrize("word", ["error", -1, 999])
def test_a_word_or_code_among_scores(answers, word):
    np.testing.assert_array_equal(answers({"score": third(P, word)})[1]["--skip-unclear"].scores, P[12:])


@pytest.mark.parametrize("values", [SAID, P])
@pytest.mark.parametrize("blank", ["", "NA"])
def test_a_row_without_a_prediction_is_listed(values, blank):
    assert list(reasons(load(FRAME.assign(pred=third(values, blank))))) == list(range(2, 14))


def test_predictions_in_other_words(answers):
    _, loaded = answers({"prediction": np.where(SAID, "approve", "deny")})
    np.testing.assert_array_equal(loaded["--predicted-positive approve"].scores, SAID)

import json
import pickle

import numpy as np
import pytest
import torch
from sklearn.metrics import f1_score

from fairviz import InputError
from fairviz.debias import FAMILIES, METHODS, Model, choose, compare_methods
from fairviz.debias.compare.candidates import pareto
from tests.debias import samples
from tests.debias.test_estimators import degenerate


@pytest.fixture(scope="module")
def selection(comparison, data):
    return choose(comparison, data.test, 0.1)


@pytest.fixture(params=METHODS)
def candidate(request, comparison):
    found = comparison.of(request.param) or [comparison.baseline]
    return found[len(found) // 2]


def test_every_method_runs_on_every_family(comparison):
    by_family = set(METHODS) - {"baseline", "threshold_only", "thresholds"}
    expected = {(method, family) for method in by_family for family in FAMILIES}
    expected |= {("threshold_only", None), ("thresholds", "inter")}
    assert {(each.method, each.groups) for each in comparison.candidates} == expected
    assert {each.method for each in comparison.candidates if each.needs_attributes} == {"thresholds"}
    assert [each.setting for each in comparison.curve("inlp")[:3]] == ["no debiasing", "step 1", "step 2"]
    assert b"torch" not in pickle.dumps(comparison)


def test_dev_figures_are_the_models_own(candidate, data):
    predicted = candidate.model.predict(data.dev.X, data.dev.Z)
    assert candidate.dev.f1 == pytest.approx(f1_score(data.dev.y, predicted, average="macro"))
    assert candidate.dev.avg_violation == pytest.approx(samples.average_violation(data.dev, predicted))


def test_a_row_gets_the_same_bits_in_any_batch(candidate, data):
    model, X = candidate.model, data.test.X[:600]
    for method in (model.scores, model.transform):
        whole = method(X)
        assert (method(np.asfortranarray(X[::-1]))[::-1] == whole).all()
        assert all(
            (method(X[i : i + size]) == whole[i : i + size]).all() for i, size in [(0, 1), (599, 1), (7, 3)]
        )


def test_a_model_survives_its_round_trip(candidate, data):
    arrays, rest = candidate.model.to_parts()
    again = Model.from_parts(arrays, json.loads(json.dumps(rest, allow_nan=False)))
    X, Z = data.test.X, data.test.Z
    assert (again.scores(X) == candidate.model.scores(X)).all()
    assert (again.transform(X) == candidate.model.transform(X)).all()
    assert (again.predict(X, Z) == candidate.model.predict(X, Z)).all()


def test_a_model_refuses_rows_that_it_cannot_score(comparison, data):
    X = data.test.X.copy()
    X[300, 2] = np.nan
    for bad, message in ((X, "Row 300"), (X[:, :3], "12 features")):
        with pytest.raises(InputError, match=message):
            comparison.baseline.model.predict(bad)


def test_the_frontier_is_what_nothing_beats(comparison):
    points = {
        (each.dev.f1, -each.dev.avg_violation) for each in (comparison.baseline, *comparison.candidates)
    }
    unbeaten = [p for p in points if not any(q != p and q[0] >= p[0] and q[1] >= p[1] for q in points)]
    frontier = pareto([comparison.baseline, *comparison.candidates])
    found = [(each.dev.f1, -each.dev.avg_violation) for each in frontier]
    assert found == sorted(unbeaten, reverse=True)
    assert not any(each.needs_attributes for each in comparison.frontier())


def test_choices_are_the_fairest_on_dev_within_the_budget(comparison, selection):
    within = [each for each in comparison.candidates if each.dev.f1 >= 0.9 * comparison.baseline.dev.f1]
    chosen = {(each.candidate.method, each.candidate.groups): each.candidate for each in selection.choices}
    assert set(chosen) == {(each.method, each.groups) for each in within}
    assert not set(chosen) & set(selection.over_budget)
    for each in within:
        assert chosen[each.method, each.groups].dev.avg_violation <= each.dev.avg_violation
    least = min(each.dev.avg_violation for each in within if not each.needs_attributes)
    assert selection.recommended.candidate.dev.avg_violation == least


def test_the_test_rows_change_no_choice(comparison, selection, data):
    other = choose(comparison, data.train, 0.1)
    assert [each.candidate for each in other.choices] == [each.candidate for each in selection.choices]


@pytest.mark.parametrize(
    "method", ["constrained", "constrained_mlp", "penalty", "guessed_groups", "thresholds"]
)
def test_each_trained_method_cuts_the_violation_on_test(selection, method):
    (choice,) = [
        c for c in selection.choices if (c.candidate.method, c.candidate.groups) == (method, "inter")
    ]
    assert choice.cut.low > 0.3


def test_intervals_match_resampling_the_rows(selection, data):
    y, held, rng = data.test.y, samples.one_hot(data.test.Z), np.random.default_rng(0)
    weights = (
        np.array([np.bincount(rng.integers(len(y), size=len(y)), minlength=len(y)) for _ in range(1000)]) * y
    )

    def violation(predicted):
        overall = weights @ predicted / weights.sum(axis=1)
        return np.abs(
            (weights * predicted) @ (held * 1.0) / (weights @ (held * 1.0)) - overall[:, None]
        ).mean(axis=1)

    choice, before = selection.recommended, selection.baseline
    cuts = 1 - violation(choice.predictions) / violation(before.predictions)
    for interval, values in ((choice.cut, cuts), (before.avg_violation, violation(before.predictions))):
        assert interval.high - interval.low == pytest.approx(
            np.ptp(np.quantile(values, [0.025, 0.975])), rel=0.2
        )
        assert interval.low < interval.value < interval.high
    assert choice.cut.value == pytest.approx(1 - choice.audit.avg_violation / before.audit.avg_violation)
    assert (before.cut.low, before.cut.high) == (0, 0)


def test_the_margin_is_over_the_fairest_threshold_that_is_as_accurate(comparison, selection, data):
    choice = min(selection.choices, key=lambda each: each.f1.value)
    moved = [
        each.model.predict(data.test.X) for each in (comparison.baseline, *comparison.of("threshold_only"))
    ]
    accurate = [
        each for each in moved if f1_score(data.test.y, each, average="macro") >= choice.f1.value - 1e-12
    ]
    held = samples.one_hot(data.test.Z)[data.test.y]
    hits = np.array(accurate)[:, data.test.y] * 1.0
    least = np.abs(hits @ held / held.sum(axis=0) - hits.mean(axis=1, keepdims=True)).mean(axis=1).min()
    assert choice.margin.value == pytest.approx(least - choice.avg_violation.value)


def test_a_budget_is_a_share(comparison, data):
    with pytest.raises(InputError, match="budget"):
        choose(comparison, data.test, 5)


def test_progress_can_cancel_from_inside_a_task(data):
    class Cancelled(Exception):
        pass

    seen, threads = [], torch.get_num_threads()

    def progress(share, doing):
        seen.append(share)
        if max(seen) > 0.15:
            raise Cancelled

    with pytest.raises(Cancelled):
        compare_methods(data.train.take(np.arange(300)), data.dev, progress=progress)
    assert max(seen) < 0.6
    assert torch.get_num_threads() == threads


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [0, 2, 5])
def test_on_degenerate_rows_every_model_has_the_figures_claimed_for_it(seed):
    rows = degenerate(seed)
    comparison = compare_methods(rows, rows)
    assert {each.method for each in comparison.candidates} >= {"constrained", "penalty", "thresholds"}
    for each in (comparison.baseline, *comparison.candidates):
        scores, predicted = each.model.scores(rows.X), each.model.predict(rows.X, rows.Z)
        assert np.isfinite(scores).all()
        assert each.dev.f1 == pytest.approx(f1_score(rows.y, predicted, average="macro"))
        if not np.ptp(rows.X):  # nothing tells these rows apart
            assert not np.ptp(scores)
    selection = choose(comparison, rows)
    for choice in (selection.baseline, *selection.choices):
        assert choice.f1.value == pytest.approx(choice.candidate.dev.f1)
        assert choice.tpr.value == pytest.approx(choice.predictions[rows.y].mean())

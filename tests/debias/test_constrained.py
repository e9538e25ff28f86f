import pickle

import numpy as np
import pandas as pd
import pytest

from fairviz import GroupThresholds, InputError
from fairviz.debias import Rows, choose, compare_methods, constrained_grid, fit_baseline, fit_group_thresholds
from tests.debias import samples


@pytest.fixture(scope="module", params=["linear", "mlp"])
def grid(request, data):
    return constrained_grid(data.train, data.dev, [1, 0.2, 0.05, 0], head=request.param)


def test_reported_slack_is_what_the_model_reaches(grid, data):
    gamma = {key: len(rows) / data.train.y[rows].sum() for key, rows in samples.members(data.train.Z).items()}
    for result in (grid.baseline, *grid.results):
        assert (result.model.predict(data.dev.X) == result.dev_predictions).all()
        assert result.model.predict(data.train.X).mean() == result.train_audit.selection_rate
        for rows, reached in ((data.train, result.train_reached), (data.dev, result.dev_reached)):
            gaps = samples.gaps(rows.y, result.model.predict(rows.X), rows.Z)
            assert reached == pytest.approx(max(gamma[key] * abs(gap) for key, gap in gaps.items()))
        table = result.table
        assert (table.train_inside == (table.train_gap.abs() <= table.allowed)).all()
        assert result.met == table.train_inside.all()


def test_a_tighter_slack_closes_the_gaps_without_collapse(grid):
    loose, _, tight, impossible = grid.results
    assert [each.met for each in grid.results] == [True, True, True, False]
    assert loose.dev_audit.f1 == pytest.approx(grid.baseline.dev_audit.f1, abs=0.005)
    assert tight.dev_audit.avg_violation < grid.baseline.dev_audit.avg_violation / 2
    assert impossible.train_audit.f1 >= 0.9 * grid.baseline.train_audit.f1
    assert impossible.train_reached <= tight.train_reached


def test_a_hopeless_tiny_group_does_not_drag_everyone_down():
    rng = np.random.default_rng(0)
    y, tiny = rng.random(3000) < 0.25, np.arange(3000) < 80
    y[tiny] = np.arange(80) == 0
    X = rng.normal(size=(3000, 4)).astype(np.float32)
    X[:, 0] += 1.6 * y
    X[0] = [-6, 0, 0, 0]  # the group's one positive looks like the plainest negative
    rows = Rows(X, y, pd.DataFrame({"group": np.where(tiny, "tiny", "rest")}))
    grid = constrained_grid(rows, rows)
    assert not any(each.met for each in grid.results)
    assert min(each.train_audit.tpr for each in grid.results) >= 0.89 * grid.baseline.train_audit.tpr


def test_multipliers_start_at_zero_and_pull_against_the_gap(grid):
    tight = grid.results[2]
    assert tight.multipliers.shape == (len(tight.rounds), len(tight.names))
    assert not tight.multipliers[0].any() and not grid.baseline.multipliers.any()
    widest = np.abs(grid.baseline.train_gaps).argmax()
    assert tight.multipliers[-1, widest] * grid.baseline.train_gaps[widest] < 0
    assert b"torch" not in pickle.dumps(grid)


def test_indep_is_met_while_the_intersections_stay_unfair(data):
    grid = constrained_grid(data.train, data.dev, [0.05], "indep", use_gamma=False)
    (result,) = grid.results
    assert result.met and (result.table.allowed == 0.05).all() and len(result.keys) == 4
    assert result.dev_audit.max_violation > 0.8 * grid.baseline.dev_audit.max_violation > 0.08


def test_groups_without_positives_are_unconstrained_and_those_absent_from_dev_are_unknown(data):
    train = data.train.take(~(data.train.y & (data.train.Z.a == "no") & (data.train.Z.b == 0)).to_numpy())
    dev = data.dev.take(((data.dev.Z.a == "no") | (data.dev.Z.b == 0)).to_numpy())
    table = constrained_grid(train, dev, [0.1]).results[0].table.set_index("name")
    assert "a = no, b = 0" not in table.index
    assert table.index[table.dev_gap.isna()].tolist() == ["a = yes, b = 1"]


def test_tiny_groups_do_not_collapse_the_model(data):
    rare = np.random.default_rng(0).choice(6, len(data.train), p=[0.97, 0.01, 0.01, 0.004, 0.003, 0.003])
    train = Rows(data.train.X, data.train.y, data.train.Z.assign(rare=rare))
    grid = constrained_grid(train, train)
    assert min(each.train_audit.f1 for each in grid.results) >= 0.85 * grid.baseline.train_audit.f1


@pytest.mark.parametrize(
    "options", [{"slacks": [-1]}, {"slacks": [np.nan]}, {"slacks": []}, {"head": "tree"}]
)
def test_bad_settings_are_refused(data, options):
    with pytest.raises(InputError, match=r"slack|head"):
        constrained_grid(data.train, data.dev, **options)


@pytest.mark.parametrize("target", [0.3, 0.8])
def test_group_thresholds_reach_the_target_in_every_group_even_with_missing_attributes(data, target):
    train = Rows(data.train.X, data.train.y, data.train.Z.mask(np.arange(3000)[:, None] % [4, 5] == 0))
    predicted = fit_group_thresholds(fit_baseline(train), train, target).predict(train.X, train.Z)
    assert predicted[train.y].mean() == pytest.approx(target, abs=0.01)
    assert np.abs(list(samples.gaps(train.y, predicted, train.Z).values())).max() < 0.02


def test_group_thresholds_carry_over_to_new_rows(data):
    fitted = GroupThresholds().fit(data.train.X, data.train.y, data.train.Z)
    before = samples.average_violation(data.dev, fit_baseline(data.train).predict(data.dev.X))
    assert samples.average_violation(data.dev, fitted.predict(data.dev.X, data.dev.Z)) < before / 2


def test_a_new_combination_gets_the_common_threshold_and_no_attributes_get_a_message(data):
    train = data.train.take(((data.train.Z.a == "yes") | (data.train.Z.b == 0)).to_numpy())
    model = fit_group_thresholds(fit_baseline(train), train)
    own = dict(model.group_thresholds)[("a", "yes"), ("b", 1)]
    Z = pd.DataFrame({"b": [1.0, 1.0, None], "a": ["yes", "no", None]})
    assert model.thresholds(Z).tolist() == [own, model.threshold, model.threshold]
    for attributes in (None, Z[["a"]]):
        with pytest.raises(InputError, match="a, b"):
            model.predict(data.dev.X[:3], attributes)


@pytest.mark.parametrize("dtype", [object, "category"])
@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        (["Y", "N"], [0, 1], "'a' holds 'N', 'Y', .* knows 'no', 'yes'"),
        (["yes", "no "], [0, 1], "'a' holds 'no ',"),
        (["yes", "no"], ["0", "1"], "'b' holds '0', '1', .* knows 0, 1"),
        (["yes", None], [0, 2], "'b' holds 2,"),
    ],
)
def test_values_never_seen_are_refused_by_name(data, a, b, message, dtype):
    fitted = GroupThresholds().fit(data.train.X, data.train.y, data.train.Z)
    with pytest.raises(InputError, match=message):
        fitted.predict(data.dev.X[:2], pd.DataFrame({"a": a, "b": b}, dtype=dtype))


def test_a_category_that_only_held_out_rows_have_gets_the_common_threshold():
    rows = samples.gerrymandered(300)
    rows = Rows(rows.X, rows.y, rows.Z.assign(a=pd.Categorical([*rows.Z.a[:-1], "rare"])))
    train, dev = rows.take(np.arange(200)), rows.take(np.arange(200, 300))
    model = fit_group_thresholds(fit_baseline(train), train)
    assert model.thresholds(dev.Z)[-1] == model.threshold
    comparison = compare_methods(train, dev, inlp_steps=1)
    assert any(each.model.needs_attributes for each in comparison.candidates)
    assert choose(comparison, dev).recommended

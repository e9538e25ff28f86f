import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import f1_score

from fairviz import InputError, audit_predictions
from fairviz.debias import FAMILIES, MAX_GROUPS, RATES, changes, find_groups
from tests.debias import samples


def binary_attributes(n, count, rng):
    return pd.DataFrame(rng.random((n, count)) < np.linspace(0.15, 0.5, count)).add_prefix("z")


@pytest.mark.parametrize("seed", range(36))
def test_matches_brute_force(seed):
    y, predicted, Z = samples.awkward(seed)
    family, rate = FAMILIES[seed % 3], RATES[seed // 3 % 3]
    result = audit_predictions(y, predicted, Z, family, rate=rate)
    counted = {"tpr": y, "fpr": ~y, "selection_rate": y | ~y}[rate]
    members, gaps = samples.members(Z, family), samples.gaps(counted, predicted, Z, family)

    known = result.table[result.groups.is_known]
    assert sorted(tuple(group.items()) for group in known.group) == sorted(members)
    lacking = {name: np.flatnonzero(Z[name].isna()).tolist() for name in Z if Z[name].isna().any()}
    assert result.table.group[len(known) :].tolist() == [{name: None} for name in lacking]
    assert [result.members(i).tolist() for i in result.table.index[len(known) :]] == list(lacking.values())
    for i, row in known.iterrows():
        key = tuple(row.group.items())
        assert result.members(i).tolist() == members[key]
        assert (row["size"], row.positives, row.depth) == (len(members[key]), y[members[key]].sum(), len(key))
        assert row.gap == pytest.approx(gaps.get(key, np.nan), nan_ok=True)
        assert row[rate] == pytest.approx(row.gap + predicted[counted].mean(), nan_ok=True)
        assert key in gaps or not row.finding
    assert result.avg_violation == pytest.approx(np.abs(list(gaps.values())).mean())
    assert result.max_violation == pytest.approx(np.abs(list(gaps.values())).max())
    assert result.f1 == pytest.approx(f1_score(y, predicted, average="macro"))
    assert (result.tpr, result.fpr) == pytest.approx((predicted[y].mean(), predicted[~y].mean()))


def test_intervals_are_wilsons():
    for row in audit_predictions(*samples.awkward(3)).table.query("count > 0").itertuples():
        assert (row.low, row.high) == pytest.approx(
            binomtest(row.hits, row.count).proportion_ci(method="wilson")
        )


def test_groups_whose_names_read_the_same_stay_apart():
    Z = pd.DataFrame({"a": ["x, b = y", "x"], "b": [None, "y"]})
    table = audit_predictions([1, 1], [1, 0], Z).table
    assert table[table.name == "a = x, b = y"].tpr.tolist() == [1, 0]


def test_gerrymandering_is_found_in_the_intersections_alone():
    rng = np.random.default_rng(2)
    Z = pd.DataFrame(rng.random((4000, 2)) < 0.5, columns=["a", "b"])
    table = audit_predictions(np.ones(4000), rng.random(4000) < np.where(Z.a == Z.b, 0.5, 0.8), Z).table
    assert (table.finding == (table.depth == 2)).all()


@pytest.mark.parametrize("answer", [0, 1])
def test_a_constant_model_is_flagged_and_has_no_findings(answer):
    y, _, Z = samples.awkward(0)
    result = audit_predictions(y, np.full(len(y), answer), Z)
    assert (result.near_constant, result.findings, result.max_violation) == (True, 0, 0)
    assert not audit_predictions(y, y, Z).near_constant


def test_classes_may_be_words_or_one_of_many():
    y, predicted, Z = samples.awkward(5)
    words = np.where(y, "hate", np.where(np.arange(len(y)) % 2, "none", "spam"))
    result = audit_predictions(pd.Series(words), np.where(predicted, "hate", "none"), Z, pos_label="hate")
    pd.testing.assert_frame_equal(result.table, audit_predictions(y * 1.0, predicted, Z).table)


@pytest.mark.parametrize(
    ("y", "predicted", "Z", "options", "message"),
    [
        (["a", "b"], ["a", "b"], [0, 1], {}, "pos_label"),
        (["a", "b"], ["a", "b"], [0, 1], {"pos_label": "c"}, "no class"),
        ([0, 1], [0.2, 0.9], [0, 1], {}, "threshold"),
        ([0, 1], [0, 1, 1], [0, 1], {}, "3 of y_pred"),
        ([0, None], [0, 1], [0, 1], {}, "row 1"),
        ([0, 0], [0, 1], [0, 1], {}, "any positives"),
        ([], [], [], {}, "empty"),
        ([0, 1], [0, 1], [None, None], {}, "No row belongs"),
        ([0, 1], [0, 1], pd.DataFrame([[0, 1], [1, 0]], columns=["a", "a"]), {}, "named 'a'"),
        ([0, 1], [0, 1], [0, 1], {"groups": "all"}, "indep, inter, gerry"),
        ([0, 1], [0, 1], [0, 1], {"rate": "f1"}, "tpr, fpr"),
        ([0, 1], [0, 1], np.zeros((2, 40)), {}, "40 attributes"),
    ],
)
def test_bad_input_is_named(y, predicted, Z, options, message):
    with pytest.raises(InputError, match=message):
        audit_predictions(y, predicted, Z, **options)


def test_an_id_column_is_refused_by_name():
    with pytest.raises(InputError, match=r"'id' has 5,001 values"):
        find_groups(pd.DataFrame({"sex": 0, "id": range(MAX_GROUPS + 1)}))


def test_audits_and_result_types_load_neither_torch_nor_scikit_learn():
    script = (
        "import sys, fairviz; fairviz.audit_predictions([0, 1], [0, 1], ['a', 'b']).table;"
        "from fairviz.debias import Comparison, Grid, Model, InlpStep, changes, choose;"
        "print({'torch', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("seed", range(6))
def test_changes_match_brute_force(seed):
    y, before, Z = samples.awkward(seed)
    after = np.random.default_rng(seed).random(len(y)) < 0.5
    old, new = samples.gaps(y, before, Z), samples.gaps(y, after, Z)
    for row in changes(y, before, after, find_groups(Z)).table.itertuples():
        key = tuple(row.group.items())
        if key in old:
            assert row.violation_change == pytest.approx(abs(new[key]) - abs(old[key]))
            assert row.tpr_change == pytest.approx(new[key] - old[key] + after[y].mean() - before[y].mean())
        else:
            assert np.isnan(row.tpr_change) and not row.tpr_real and not row.violation_real


def test_noise_is_called_a_change_one_time_in_twenty():
    rng = np.random.default_rng(3)
    Z = binary_attributes(1000, 2, rng)
    groups, y, chances = find_groups(Z), np.ones(1000, bool), np.where(Z.z1, 0.3, 0.8)
    tables = [changes(y, *(rng.random((2, 1000)) < chances), groups, seed).table for seed in range(200)]
    for column in ("tpr_real", "violation_real"):
        assert 0.01 <= np.mean([table[column].any() for table in tables]) <= 0.09


def test_closing_a_gap_from_above_is_levelling_down_and_from_below_is_not():
    rng = np.random.default_rng(4)
    Z, luck, y = pd.DataFrame({"ahead": np.arange(2000) % 2}), rng.random(2000), np.ones(2000, bool)
    before, groups = luck < np.where(Z.ahead, 0.9, 0.5), find_groups(Z)
    down, up = changes(y, before, luck < 0.5, groups), changes(y, before, luck < 0.9, groups)
    assert (down.levelling_down, up.levelling_down) == (True, False)
    assert (down.table.tpr_real.tolist(), up.table.tpr_real.tolist()) == ([False, True], [True, False])
    assert down.table.violation_real.all()
    assert not changes(y, before, before, groups).table[["tpr_real", "violation_real"]].any(axis=None)

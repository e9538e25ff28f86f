import pickle

import numpy as np
import pandas as pd
import pytest
import torch
from concept_erasure import LeaceEraser
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from fairviz import INLP, LEACE
from fairviz.debias import FAMILIES, Rows, fit_baseline, fit_leace, inlp_steps
from fairviz.debias.audit.leakage import auc
from tests.debias import samples


def exact(X, target, C=1.0):
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10).fit(X, target)


def scaled(X, train):
    mean = train.X.mean(axis=0, dtype=float)
    return (X - mean) / (train.X - mean).std()


def test_the_baseline_is_scikit_learns_logistic_regression(data):
    expected = exact(scaled(data.train.X, data.train), data.train.y).decision_function(
        scaled(data.dev.X, data.train)
    )
    assert fit_baseline(data.train).scores(data.dev.X) == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("C", "positives_only"), [(1.0, False), (0.001, False), (1.0, True)])
def test_directions_match_projecting_and_refitting_scikit_learn_probes(family, C, positives_only):
    train = samples.gerrymandered(800)
    train = Rows(train.X, train.y, train.Z.mask(np.random.default_rng(0).random((800, 2)) < 0.1))
    fitted = INLP(3, family, C=C, positives_only=positives_only).fit(train.X, train.y, train.Z)
    rows = train.y if positives_only else slice(None)
    X, targets = scaled(train.X, train)[rows], samples.one_hot(train.Z, family)[rows]
    for direction in fitted.directions_:
        expected = np.linalg.svd([exact(X, target, C).coef_[0] for target in targets.T]).Vh[0]
        assert abs(direction @ expected) > 0.999
        X = X - np.outer(X @ direction, direction)


def test_probes_converge_when_a_group_is_a_feature():
    train = samples.gerrymandered(800)
    train = Rows(np.c_[train.X, 10 * train.Z.b.astype(float)], train.y, train.Z)
    W = [exact(scaled(train.X, train), target).coef_[0] for target in samples.one_hot(train.Z).T]
    assert abs(INLP(1).fit(train.X, None, train.Z).directions_[0] @ np.linalg.svd(W).Vh[0]) > 0.999


def test_transform_projects_about_the_mean_in_the_inputs_units(data):
    fitted = INLP(4).fit(data.train.X, sensitive_features=data.train.Z)
    V, X = fitted.directions_, data.dev.X
    assert np.allclose(V @ V.T, np.eye(4), atol=1e-10)
    assert (V[range(4), np.abs(V).argmax(axis=1)] > 0).all()
    assert np.allclose(fitted.transform(X), X - (X - data.train.X.mean(axis=0)) @ V.T @ V, atol=1e-4)


def test_naive_loses_the_rank_of_w_and_principal_loses_one():
    rows = samples.gerrymandered(1500, 15)
    naive = list(inlp_steps(rows, rows, 10, variant="naive"))
    assert [step.rank for step in naive] == [15, 9, 3, 0]  # 8 groups, two pairs of them complementary
    assert [len(step.removed) for step in naive] == [0, 6, 6, 3]
    assert [bool(step.stopped) for step in naive] == [False, False, False, True]
    assert naive[-1].audit.near_constant
    assert [step.rank for step in inlp_steps(rows, rows, 3)] == [15, 14, 13, 12]


def test_rank_starts_at_the_span_of_the_rows_and_directions_stay_in_it(data):
    one_hot = pd.get_dummies(data.train.Z.a).to_numpy()
    X = np.c_[data.train.X[:, :3], one_hot, data.train.X[:, 0], np.full(len(one_hot), 0.1)].astype(np.float32)
    with pytest.warns(UserWarning, match="4 steps are enough to leave nothing"):
        fitted = INLP(10).fit(X, sensitive_features=data.train.Z)
    assert fitted.ranks_ == [4, 3, 2, 1, 0]
    unused = [[0, 0, 0, 1, 1, 0, 0], [1, 0, 0, 0, 0, -1, 0], [0, 0, 0, 0, 0, 0, 1]]
    assert np.abs(fitted.directions_ @ np.transpose(unused)).max() < 1e-5


def test_one_group_leaves_nothing_to_remove(data):
    fitted = INLP(3).fit(data.train.X, sensitive_features=np.zeros(len(data.train)))
    assert len(fitted.directions_) == 0
    assert "no probe" in fitted.stopped_


@pytest.mark.parametrize(
    "form",
    [lambda y: y, lambda y: np.where(y, "hate", "none"), lambda y: 1e9 + 1e3 * y, lambda y: np.c_[y, ~y]],
    ids=["booleans", "words", "quantity", "two targets"],
)
def test_with_no_count_inlp_stops_before_the_task_is_ruined(data, form):
    train, dev = data.train, data.dev

    def accuracy(see):
        return exact(see(train.X).astype(float), train.y).score(see(dev.X), dev.y)

    fitted = INLP().fit(train.X, form(train.y), train.Z)
    assert fitted.ranks_ == [12, 11, 10, 9] and "the next step would lose" in fitted.stopped_
    with pytest.warns(UserWarning, match="4 steps are enough to lose"):
        further = INLP(4).fit(train.X, form(train.y), train.Z)
    assert further.ranks_[-1] == 8 and further.stopped_ is None
    assert accuracy(further.transform) < 0.85 * accuracy(np.asarray) < 0.9 * accuracy(fitted.transform)


def test_with_no_count_inlp_spares_a_task_of_many_classes(data):
    task = np.digitize(data.train.X[:, 2], [4, 7, 10])  # the feature that gives away a
    fitted = INLP().fit(data.train.X, task, data.train.Z)
    assert "would lose" in fitted.stopped_
    assert np.corrcoef(fitted.transform(data.dev.X)[:, 2], data.dev.X[:, 2])[0, 1] > 0.85


def test_with_no_count_the_steps_end_where_the_estimator_does(data):
    *_, last = inlp_steps(data.train, data.dev)
    assert last.stopped == INLP().fit(data.train.X, data.train.y, data.train.Z).stopped_
    assert [bool(each.ruined) for each in inlp_steps(data.train, data.dev, 5)] == [False] * 4 + [True] * 2


def test_with_no_count_inlp_stops_once_the_groups_are_hidden():
    rng = np.random.default_rng(0)
    z = rng.integers(2, size=2000)
    fitted = INLP().fit(rng.normal(size=(2000, 30)) + 2 * np.eye(30)[z], None, z)
    assert len(fitted.directions_) in (1, 2) and "beyond chance" in fitted.stopped_


def test_with_no_count_and_no_label_half_of_the_dimensions_stay(data):
    X = data.train.X[:, :3]
    assert INLP().fit(X, None, data.train.Z).ranks_ == [3, 2]
    for estimator, columns in ((INLP(variant="naive"), X), (INLP(), X[:, 2:])):
        with pytest.warns(UserWarning, match="removed nothing.*leave nothing"):
            assert (estimator.fit(columns, None, data.train.Z).transform(columns) == columns).all()


@pytest.mark.parametrize("options", [{}, {"groups": "indep"}, {"positives_only": True}])
def test_a_step_reports_fresh_probes_and_a_retrained_head(data, options):
    *_, step = inlp_steps(data.train, data.dev, 1, **options)
    train, dev = (scaled(step.model.transform(rows.X), data.train) for rows in (data.train, data.dev))
    on_dev, leaks = samples.members(data.dev.Z), {}
    for key, rows in samples.members(data.train.Z).items():
        scores = exact(train, np.isin(range(len(train)), rows)).decision_function(dev)
        leaks[key] = roc_auc_score(np.isin(range(len(dev)), on_dev[key]), scores)
    for leak, depth in ((step.single_leak, 1), (step.intersection_leak, 2)):
        assert leak.auc == pytest.approx(max(v for key, v in leaks.items() if len(key) == depth), abs=2e-3)
        assert leak.auc == pytest.approx(leaks[leak.group], abs=2e-3)
    assert np.allclose(
        step.model.scores(data.dev.X), exact(train, data.train.y).decision_function(dev), atol=0.01
    )
    assert step.audit.avg_violation == pytest.approx(samples.average_violation(data.dev, step.predictions))


def test_indep_leaves_the_intersections_and_gerry_hides_them(data):
    first, *_, indep = inlp_steps(data.train, data.dev, 2, "indep")
    *_, gerry = inlp_steps(data.train, data.dev, 4, "gerry")
    assert first.single_leak.auc > 0.8 and indep.single_leak.auc < 0.55
    assert indep.intersection_leak.auc > 0.7 and gerry.intersection_leak.auc < 0.56
    assert gerry.audit.avg_violation < 0.7 * indep.audit.avg_violation


def test_leakage_needs_thirty_dev_members(data):
    (step,) = inlp_steps(data.train, data.dev.take(np.arange(80)), 0)
    assert step.single_leak is not None and step.intersection_leak is None


def test_steps_share_one_basis_and_hold_no_tensors(data):
    steps = list(inlp_steps(data.train, data.dev, 3))
    assert np.shares_memory(steps[1].model.eraser.read, steps[3].model.eraser.read)
    assert b"torch" not in pickle.dumps(steps)


def test_auc_counts_ties_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    scores, member = rng.integers(5, size=200), rng.random(200) < 0.3
    assert auc(scores, np.flatnonzero(member)) == pytest.approx(roc_auc_score(member, scores))


@pytest.mark.parametrize("family", FAMILIES)
def test_leace_matches_concept_erasure(data, family):
    X, Z = data.train.X.astype(float), data.train.Z.mask(np.arange(len(data.train))[:, None] % [7, 11] == 0)
    groups = torch.tensor(samples.one_hot(Z, family), dtype=torch.float64)
    oracle = LeaceEraser.fit(torch.tensor(X), groups, svd_tol=1e-8)  # by default it leaves weak traces in
    ours = LEACE(family).fit(X, sensitive_features=Z).transform(data.dev.X)
    assert np.allclose(ours, oracle(torch.tensor(data.dev.X).double()).numpy(), atol=1e-3)


@pytest.mark.parametrize("n", [60, 129, 130, 200, 2000])
@pytest.mark.parametrize("decay", [0, 1])
def test_leace_moves_new_rows_as_far_as_concept_erasure_does_and_still_erases_exactly(n, decay):
    rng = np.random.default_rng(0)
    z = rng.integers(3, size=n + 300)
    rows = (rng.normal(size=(n + 300, 128)) + 2 * np.eye(128)[z]) / np.arange(1, 129) ** decay
    X, new, z = rows[:n], rows[n:], z[:n]
    fitted, oracle = LEACE().fit(X, None, z), LeaceEraser.fit(torch.tensor(X), torch.tensor(np.eye(3)[z]))
    ours, theirs = fitted.transform(new) - new, oracle(torch.tensor(new)).numpy() - new
    assert np.linalg.norm(ours - theirs) < 0.1 * np.linalg.norm(theirs)
    erased = fitted.transform(X)
    assert np.ptp([erased[z == each].mean(axis=0) for each in range(3)], axis=0).max() < 1e-6
    assert erased.var(axis=0).sum() <= X.var(axis=0).sum()


def test_a_probe_succeeds_before_leace_and_fails_after(data):
    model, train, dev = fit_leace(data.train), data.train, data.dev

    def leak(see):
        probe = exact(see(train.X).astype(float), train.Z.b)
        return roc_auc_score(dev.Z.b, probe.decision_function(see(dev.X))), np.abs(probe.coef_).max()

    assert leak(np.asarray)[0] > 0.7
    assert leak(model.transform)[1] < 1e-5
    assert np.allclose(model.scores(dev.X), model.scores(model.transform(dev.X)), atol=1e-4)

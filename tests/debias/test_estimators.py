import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
import sklearn
import torch
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import estimator_checks_generator

from fairviz import INLP, LEACE, ConstrainedClassifier, GroupThresholds, InputError
from fairviz.debias import Rows, compare_methods, estimators, inlp_steps
from fairviz.debias.methods import penalty
from fairviz.debias.training import game, logistic, network
from tests.debias import samples

ESTIMATORS = [
    INLP(2),
    INLP(2, variant="naive", positives_only=True),
    LEACE(),
    ConstrainedClassifier(),
    GroupThresholds(),
]
each_estimator = pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
pytestmark = pytest.mark.filterwarnings("ignore:The slack of", "ignore:.* enough to l")


@pytest.fixture(autouse=True)
def short_games(monkeypatch):
    """Nothing here depends on how well a game converges."""
    monkeypatch.setattr(game, "ROUNDS", 8)


class Alternating:
    """scikit-learn's checks pass no attributes, so this makes some up."""

    def fit(self, X, y):
        rows = X.shape[0] if hasattr(X, "shape") else len(np.asarray(X))
        return super().fit(X, y, sensitive_features=np.arange(max(rows, 1)) % 2)


class CheckedINLP(Alternating, INLP):
    pass


class CheckedLEACE(Alternating, LEACE):
    pass


class CheckedConstrained(Alternating, ConstrainedClassifier):
    pass


class CheckedThresholds(Alternating, GroupThresholds):
    def predict(self, X, sensitive_features=None):
        return super().predict(X, np.zeros(len(self._features(X)), int))

    def score(self, X, y):
        return super().score(X, y, sensitive_features=np.zeros(len(self._features(X)), int))


@pytest.mark.parametrize(
    "estimator", [CheckedINLP(1), CheckedLEACE(), CheckedConstrained(), CheckedThresholds()], ids=repr
)
def test_scikit_learns_contract(estimator, monkeypatch):
    # The checks use classes of every kind and never name a positive one, so the last is named for them.
    monkeypatch.setattr(estimators, "positive_class", lambda classes, _: max(classes))
    for instance, check in estimator_checks_generator(estimator):
        if "array_api" not in repr(check):  # it runs only where an environment variable asks for it
            check(instance)


def output(estimator, X, y, Z):
    fitted = clone(estimator).fit(X, y, sensitive_features=Z)
    if hasattr(fitted, "transform"):
        return fitted.transform(X)
    return fitted.predict(X, Z) if isinstance(fitted, GroupThresholds) else fitted.predict(X)


@each_estimator
def test_words_and_frames_give_what_booleans_and_arrays_give(estimator):
    rows = samples.gerrymandered(400)
    expected = output(estimator, rows.X, rows.y, rows.Z)
    named = clone(estimator).set_params(**{"pos_label": "hate"} if hasattr(estimator, "pos_label") else {})
    frame = pd.DataFrame(rows.X, index=np.arange(400)[::-1] * 2).add_prefix("x")
    found = output(named, frame, pd.Series(np.where(rows.y, "hate", "none")), rows.Z.astype(object))
    assert np.allclose(found if found.ndim == 2 else found == "hate", expected, atol=1e-4)


def test_pipelines_pass_the_attributes_on():
    rows = samples.gerrymandered(400)
    erasing = make_pipeline(StandardScaler(), LEACE(), LogisticRegression())
    assert erasing.fit(rows.X, rows.y, leace__sensitive_features=rows.Z).score(rows.X, rows.y) > 0.7
    with sklearn.config_context(enable_metadata_routing=True):
        for steps in ([INLP(1), ConstrainedClassifier()], [GroupThresholds()]):
            pipeline = make_pipeline(StandardScaler(), *steps)
            scores = cross_val_score(pipeline, rows.X, rows.y, cv=2, params={"sensitive_features": rows.Z})
            assert scores.min() > 0.7


@each_estimator
@pytest.mark.parametrize(("scale", "shift"), [(1e30, 0), (1e-30, 0), (1e200, 0), (1, 1e9)])
def test_units_change_nothing(estimator, scale, shift):
    rows = samples.gerrymandered(300)
    X = rows.X.astype(float)
    expected, found = (output(estimator, each, rows.y, rows.Z) for each in (X, X * scale + shift))
    if found.ndim == 2:
        assert np.allclose((found - shift) / scale, expected, atol=0.05)
    else:
        assert (found == expected).mean() > 0.99


@pytest.mark.parametrize(
    "estimator", [ConstrainedClassifier(9), ConstrainedClassifier(9, head="mlp"), GroupThresholds()], ids=repr
)
def test_one_column_in_large_units_does_not_mute_the_rest(estimator):
    rows = samples.gerrymandered(600)
    X = rows.X * np.r_[np.ones(11), 1e4]
    assert (output(estimator, X, rows.y, rows.Z) == rows.y).mean() > 0.82


def degenerate(seed):
    """Tiny or wide rows that are constant, duplicated, separable or wildly scaled."""
    rng = np.random.default_rng(seed)
    y, _, Z = samples.awkward(seed)
    n = [2, 3, len(y)][seed % 3]
    X = rng.normal(size=(n, [1, 4, 40, 3][seed % 4]))
    X = [
        X * 0 + 0.1,
        X[rng.integers(2, size=n)],
        X * 10.0 ** rng.integers(-15, 15, X.shape[1]),
        X + 50 * y[:n, None],
        X,
    ]
    return Rows(X[seed % 5].astype(np.float32), y[:n], Z[:n])


@pytest.mark.filterwarnings("error::RuntimeWarning", "error:A logistic regression")
@each_estimator
def test_degenerate_rows_get_a_sound_answer(estimator):
    for rows in map(degenerate, range(20)):
        found = output(estimator, rows.X, rows.y, rows.Z)
        assert len(found) == len(rows) and np.isfinite(found).all()
        if found.ndim == 2 and not np.ptp(rows.X):
            assert (found == rows.X).all()
        if isinstance(estimator, LEACE):
            held = samples.one_hot(rows.Z)
            means = held.T @ found.astype(float) / held.sum(axis=0)[:, None]
            assert np.ptp(means, axis=0).max() <= 1e-4 * np.abs(rows.X).max()


@pytest.mark.parametrize(
    ("estimator", "y", "Z", "message"),
    [
        (INLP(), [0, 1, 0], None, "sensitive_features"),
        (LEACE(), [0, 1, 0], [0, 1], "2 of sensitive_features"),
        (INLP(-1), [0, 1, 0], [0, 1, 1], "steps"),
        (INLP(C=0), [0, 1, 0], [0, 0, 1], "C must"),
        (INLP(variant="all"), [0, 1, 0], [0, 1, 1], "principal, naive"),
        (ConstrainedClassifier(), [1, 1, 1], [0, 1, 1], "one class"),
        (ConstrainedClassifier(pos_label=2), [0, 1, 1], [0, 1, 1], "pos_label"),
        (ConstrainedClassifier(), [0, 1, 1], [0, None, None], "No group has any positives"),
        (ConstrainedClassifier(), ["hate", "none", "hate"], [0, 1, 1], "pos_label.*'hate', 'none'"),
        (GroupThresholds(), [1, 2, 2], [0, 1, 1], "pos_label"),
        (INLP(positives_only=True), ["no", "yes", "yes"], [0, 1, 1], "pos_label"),
        (LEACE(), [0, 1, 1], [0.1, 0.7, 0.3], "Bin a measurement"),
        (GroupThresholds(), [0, 1, 2], [0, 1, 1], "3 classes"),
        (GroupThresholds(target_tpr=80), [0, 1, 1], [0, 1, 1], "between 0 and 1"),
    ],
)
def test_bad_input_is_named(estimator, y, Z, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(np.eye(3), y, sensitive_features=Z)


@each_estimator
def test_an_index_in_another_order_is_refused(estimator):
    rows = samples.gerrymandered(100)
    with pytest.raises(InputError, match="another order"):
        clone(estimator).fit(pd.DataFrame(rows.X), rows.y, rows.Z.iloc[::-1])


def test_an_index_in_another_order_is_refused_after_fitting():
    rows = samples.gerrymandered(100)
    X, y = pd.DataFrame(rows.X), pd.Series(rows.y)
    fitted = GroupThresholds().fit(X, y, rows.Z)
    with pytest.raises(InputError, match="X and sensitive_features"):
        fitted.predict(X.iloc[::-1], rows.Z)
    with pytest.raises(InputError, match="X and y"):
        fitted.score(X, y.iloc[::-1], sensitive_features=rows.Z)


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(("routing", "scoring"), [(False, None), (False, "f1"), (True, "f1")])
def test_a_search_that_cannot_pass_attributes_stops_with_the_mend(piped, routing, scoring):
    rows, step = samples.gerrymandered(200), "groupthresholds__" * piped
    estimator = make_pipeline(StandardScaler(), GroupThresholds()) if piped else GroupThresholds()
    given = {f"{'' if routing else step}sensitive_features": rows.Z}
    search = GridSearchCV(estimator, {f"{step}target_tpr": [0.5]}, scoring=scoring, cv=2)
    with sklearn.config_context(enable_metadata_routing=routing):
        with pytest.raises(UserWarning, match="enable_metadata_routing"):
            search.fit(rows.X, rows.y, **given)
        with pytest.raises(UserWarning, match="enable_metadata_routing"):
            cross_val_score(estimator, rows.X, rows.y, scoring=scoring, cv=2, params=given)


def test_a_search_finds_the_better_setting_even_with_a_value_that_one_row_holds():
    rows = samples.gerrymandered(400)
    Z = rows.Z.assign(a=["rare", *rows.Z.a[1:]])
    search = GridSearchCV(GroupThresholds(), {"target_tpr": [0.05, 0.8]}, cv=3)
    with sklearn.config_context(enable_metadata_routing=True):
        with pytest.warns(UserWarning, match="'rare'"):
            search.fit(rows.X, rows.y, sensitive_features=Z)
        with pytest.raises(InputError, match="'NO', 'RARE', 'YES'"):
            search.score(rows.X, rows.y, sensitive_features=Z.assign(a=Z.a.str.upper()))
    assert search.best_params_ == {"target_tpr": 0.8} and search.best_score_ > 0.75


def test_an_unmet_slack_and_an_unconverged_fit_warn(monkeypatch):
    rows = samples.gerrymandered(400)
    with pytest.warns(ConvergenceWarning, match="slack of 0 was not met"):
        ConstrainedClassifier(0).fit(rows.X, rows.y, rows.Z)
    with warnings.catch_warnings(action="error"):
        assert ConstrainedClassifier(9).fit(rows.X, rows.y, rows.Z).met_
    monkeypatch.setattr(logistic, "_MAX_ITERATIONS", 1)
    for estimator in (INLP(1), GroupThresholds()):
        with pytest.warns(ConvergenceWarning, match="did not converge"):
            estimator.fit(rows.X, rows.y, rows.Z)


def test_a_numpy_seed_is_the_same_seed(monkeypatch):
    monkeypatch.setattr(network, "_STEPS", (10, 10))
    rows = samples.gerrymandered(200)
    three, same, other = (
        ConstrainedClassifier(head="mlp", random_state=seed).fit(rows.X, rows.y, rows.Z).predict_proba(rows.X)
        for seed in (3, np.int64(3), 4)
    )
    assert (three == same).all() and (three != other).any()


@contextmanager
def float64_default():
    torch.set_default_dtype(torch.float64)
    try:
        yield
        assert torch.get_default_dtype() == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)


def test_the_callers_torch_mode_changes_nothing(monkeypatch):
    monkeypatch.setattr(network, "_STEPS", (10, 10))
    monkeypatch.setattr(penalty, "STRENGTHS", (1.0,))
    rows = samples.gerrymandered(200)

    def results():
        fitted = [output(each, rows.X, rows.y, rows.Z) for each in [*ESTIMATORS, INLP()]]
        fitted_network = network.fit_network(rows)
        models = penalty.penalised_models(rows, "indep") + penalty.guessing_models(
            rows, "indep", fitted_network
        )
        leak = next(inlp_steps(rows, rows)).single_leak.auc
        return [*fitted, leak, fitted_network.units(rows.X), *(each.scores(rows.X) for each in models)]

    expected = results()
    for mode in (torch.no_grad(), torch.inference_mode(), float64_default(), torch.autocast("cpu")):
        with mode:
            assert all(np.array_equal(*pair) for pair in zip(results(), expected, strict=True)), mode


def test_comparisons_at_once_leave_every_threads_count_alone():
    def in_a_new_thread(function, *arguments):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(function, *arguments).result()

    rows, before = samples.gerrymandered(100), torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        with ThreadPoolExecutor(2) as pool:
            later = []

            def start_another(share, _):
                if share > 0.5 and not later:
                    later.append(pool.submit(compare_methods, rows, rows, inlp_steps=1))

            pool.submit(compare_methods, rows, rows, 0, start_another, 1).result()
            later[0].result()
        assert torch.get_num_threads() == in_a_new_thread(torch.get_num_threads) == 3
    finally:
        torch.set_num_threads(before)

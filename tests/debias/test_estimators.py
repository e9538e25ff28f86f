import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import estimator_checks_generator

from fairviz import INLP, LEACE, ConstrainedClassifier, GroupThresholds, InputError
from fairviz.debias import Rows, choose, compare, game
from tests.debias import samples

ESTIMATORS = [
    INLP(2),
    INLP(2, variant="naive", positives_only=True),
    LEACE(),
    ConstrainedClassifier(),
    GroupThresholds(),
]
each_estimator = pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)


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


@pytest.mark.parametrize(
    "estimator", [CheckedINLP(1), CheckedLEACE(), CheckedConstrained(), CheckedThresholds()], ids=repr
)
def test_scikit_learns_contract(estimator):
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
    frame = pd.DataFrame(rows.X, index=np.arange(400)[::-1]).add_prefix("x")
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


@pytest.mark.filterwarnings("error")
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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [0, 2, 5])
def test_degenerate_rows_can_be_compared(seed):
    rows = degenerate(seed)
    selection = choose(compare(rows, rows), rows)
    assert selection.recommended.avg_violation.value <= selection.baseline.avg_violation.value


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
        (GroupThresholds(), [0, 1, 2], [0, 1, 1], "3 classes"),
        (GroupThresholds(target_tpr=80), [0, 1, 1], [0, 1, 1], "between 0 and 1"),
    ],
)
def test_bad_input_is_named(estimator, y, Z, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(np.eye(3), y, sensitive_features=Z)

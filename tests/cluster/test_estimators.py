"""One contract for every estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import fairviz
from tests.cluster.brute import distance_matrix

NAMES = "GreedyCapture LocalCapture ExpandingApprovals ProportionalKMedian MinimumRho KMedian ProportionalClustering"
X = np.random.default_rng(0).normal(size=(30, 2)) * [10, 40]


@pytest.fixture(params=NAMES.split())
def model(request):
    return getattr(fairviz, request.param)(n_clusters=3)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "haversine"])
def test_fitted_state_agrees_with_the_audit(model, metric):
    weights, sites = np.arange(30) % 4, X[::2] + 1
    assert model.set_params(metric=metric).fit(X, sample_weight=weights, candidates=sites, fixed=[7]) is model
    distances = distance_matrix(X, model.cluster_centers_, metric)
    assert model.center_indices_[0] == 7 and model.plan_.is_fixed.tolist() == [True, False, False]
    assert (model.cluster_centers_ == sites[model.center_indices_]).all()
    assert (model.labels_ == distances.argmin(axis=1)).all() and (model.predict(X) == model.labels_).all()
    assert model.cost_ == pytest.approx(weights @ distances.min(axis=1))
    assert model.rho_ == fairviz.audit_clustering(X, model.cluster_centers_, 3, sites, weights, metric).rho


def test_scikit_learn_conventions(model):
    with pytest.raises(NotFittedError):
        model.predict(X)
    frame = pd.DataFrame(X, columns=["east", "north"])
    labels = model.fit_predict(frame)
    assert clone(model).get_params() == model.get_params()
    assert (clone(model).fit(X.tolist()).labels_ == labels).all()
    assert (pickle.loads(pickle.dumps(model)).predict(frame) == labels).all()
    assert (model.predict(frame[["north", "east"]]) == labels).all()
    pipeline = make_pipeline(StandardScaler(), clone(model).set_params(random_state=None)).fit(X)
    assert set(pipeline.predict(X)) == {0, 1, 2}


def test_scikit_learns_own_checks(model):
    numbered = {
        "check_sample_weight_equivalence_on_dense_data": "Centers are numbered by row, which it shuffles."
    }
    check_estimator(model, expected_failed_checks=numbered, on_skip=None)


def test_a_weight_counts_as_that_many_rows(model):
    weights = np.arange(30) % 4
    weighted = clone(model).fit(X, sample_weight=weights, candidates=X)
    repeated = model.fit(X.repeat(weights, axis=0), candidates=X)
    assert (weighted.rho_, weighted.cost_) == pytest.approx((repeated.rho_, repeated.cost_))


@pytest.mark.parametrize("weights", [np.arange(30) % 2, np.linspace(1, 9, 30), pd.Series(range(30))])
def test_weights_in_the_place_of_y_are_not_dropped(model, weights):
    for call in (model.fit, model.fit_predict, lambda X, w: model.fit(X, w, X[:9])):
        with pytest.raises(fairviz.InputError, match="sample_weight=w"):
            call(X, weights)


def test_pipelines_and_searches_may_pass_their_y():
    y, plain = X[:, 1] > 0, fairviz.KMedian(2).fit(X)
    assert make_pipeline(fairviz.KMedian(2)).fit(X, y)[-1].cost_ == plain.cost_
    assert (make_pipeline(fairviz.KMedian(2)).fit_predict(X, y) == plain.labels_).all()
    search = GridSearchCV(fairviz.KMedian(), {"n_clusters": [2, 9]}, scoring="adjusted_rand_score", cv=2)
    assert search.fit(X, y).best_estimator_.cost_ == plain.cost_


def test_a_numpy_integer_seeds_like_a_plain_one():
    plans = [fairviz.LocalCapture(3, random_state=seed).fit(X).plan_ for seed in (3, np.int64(3), 4)]
    assert plans[0].history.start == plans[1].history.start != plans[2].history.start
    audits = [fairviz.audit_clustering(X, X[:3], sample_size=9, random_state=s) for s in (3, np.int64(3))]
    assert audits[0].rho == audits[1].rho


def test_cost_matrices(model):
    costs = distance_matrix(X, X[:8], "manhattan")
    costs[0] = np.inf
    model.set_params(metric="precomputed")
    if isinstance(model, fairviz.ProportionalKMedian):
        with pytest.raises(fairviz.InputError, match="triangle inequality"):
            model.fit(costs)
        return
    model.fit(costs)
    assert model.labels_[0] == -1 and (model.predict(costs) == model.labels_).all()
    assert model.plan_.unserved_weight == 1
    assert model.cost_ == pytest.approx(costs[1:, model.center_indices_].min(axis=1).sum())


def test_options_reach_the_method():
    line = [[0], [1], [2], [3], [4], [60], [61]]
    assert len(fairviz.GreedyCapture(2, fill=False).fit(line).center_indices_) == 1
    assert fairviz.ProportionalKMedian(2, target_rho=3).fit(line).plan_.target_rho == 3
    assert fairviz.MinimumRho(2).fit(line).proved_
    assert fairviz.KMedian(2, sample_size=20).fit(line).plan_.sample.size == 20

"""One contract for every estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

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
    with pytest.raises(fairviz.InputError, match="feature names"):
        model.predict(frame[["north", "east"]])
    pipeline = make_pipeline(StandardScaler(), clone(model).set_params(random_state=None)).fit(X)
    assert set(pipeline.predict(X)) == {0, 1, 2}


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

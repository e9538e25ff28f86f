"""DataFrames and Series give the result of arrays in the right order, or an error that names the cause."""

import numpy as np
import pandas as pd
import pytest

from fairviz import InputError, KMedian, audit_clustering
from fairviz.cluster import Problem, evaluate, solve
from tests.cluster.brute import distance_matrix

RANDOM = np.random.default_rng(0)
PLANE = pd.DataFrame(RANDOM.normal(size=(40, 2)) + np.array([0, 30]), columns=["x", "y"])
OSLO = pd.DataFrame(RANDOM.normal(size=(40, 2)) / 9 + [60, 10], columns=["lat", "lon"])
COSTS = pd.DataFrame(
    distance_matrix(PLANE.to_numpy(), PLANE.to_numpy()[:6], "manhattan"), columns=[*"abcdef"]
)
WEIGHTS = pd.Series(RANDOM.integers(1, 99, 40))


def test_centers_and_candidates_are_matched_by_name():
    right, turned = audit_clustering(PLANE.to_numpy(), PLANE.to_numpy()[:3]).rho, PLANE[["y", "x"]]
    assert audit_clustering(PLANE, turned[:3], candidates=turned).rho == right
    assert audit_clustering(PLANE, pd.DataFrame(PLANE.to_numpy()[:3])).rho == right
    assert KMedian(3).fit(PLANE, candidates=turned).cost_ == KMedian(3).fit(PLANE).cost_


@pytest.mark.parametrize("names", [["x", "z"], ["east", "north"], ["x", "x"]])
def test_other_names_are_refused(names):
    other = PLANE.set_axis(names, axis=1)
    for call in (
        lambda: audit_clustering(PLANE, other[:3]),
        lambda: KMedian(3).fit(PLANE, candidates=other),
        lambda: KMedian(3).fit(PLANE).predict(other),
    ):
        with pytest.raises(InputError, match="'x', 'y' are expected"):
            call()


@pytest.mark.parametrize(
    "names", [("lon", "lat"), ("homeLng", "homeLat"), ("LONGITUDE", "y"), ("x", "lat_1")]
)
def test_named_degrees_are_read_by_name_and_come_back_in_the_same_order(names):
    frame = OSLO[["lon", "lat"]].set_axis(names, axis=1)
    right, model = KMedian(3, "haversine").fit(OSLO), KMedian(3, "haversine").fit(frame)
    assert model.cost_ == right.cost_
    assert (model.cluster_centers_ == frame.to_numpy()[model.center_indices_]).all()
    assert (model.predict(frame) == right.labels_).all() and (model.predict(OSLO) == right.labels_).all()
    for centers in (model.cluster_centers_, OSLO.iloc[model.center_indices_]):
        assert (evaluate(Problem(frame, metric="haversine"), centers).labels == right.labels_).all()
        assert audit_clustering(frame, centers, metric="haversine").rho == right.rho_
    assert KMedian(3, "haversine").fit(OSLO.to_numpy(), candidates=frame).cost_ == right.cost_


@pytest.mark.parametrize("method", ["kmeans", "greedy"])
def test_a_sampled_plan_comes_back_in_the_same_order(method):
    plans = [
        solve(Problem(each, metric="haversine"), 3, method, sample=30)
        for each in (OSLO, OSLO[["lon", "lat"]])
    ]
    assert (plans[0].centers == plans[1].centers[:, ::-1]).all()


def test_degrees_that_are_unclear_or_impossible_are_refused():
    turned = OSLO[["lon", "lat"]]
    for points, centers, cause in (
        (turned, OSLO.to_numpy()[:3], "only if read latitude first"),
        (turned.set_axis(["x", "y"], axis=1), OSLO[:3], "Name them lat and lon"),
        (turned.assign(lat=120), OSLO[:3], "latitude beyond 90"),
        (OSLO, turned[:3].assign(lat=-91), "latitude beyond 90"),
    ):
        with pytest.raises(InputError, match=cause):
            audit_clustering(points, centers, metric="haversine")


def test_degrees_on_a_plane_are_pointed_out():
    with pytest.warns(UserWarning, match="haversine"):
        KMedian(3).fit(OSLO)


def test_weights_follow_their_index():
    right = KMedian(3).fit(PLANE, sample_weight=WEIGHTS.to_numpy()).cost_
    for weights in (WEIGHTS.sort_values(), WEIGHTS.set_axis(range(100, 140))):
        assert KMedian(3).fit(PLANE, sample_weight=weights).cost_ == right
    assert Problem(COSTS, WEIGHTS[::-1], metric="precomputed").weights.tolist() == WEIGHTS.tolist()
    with pytest.raises(InputError, match="index of the weights"):
        audit_clustering(
            PLANE.set_axis(range(1, 41)), PLANE[:3], sample_weight=WEIGHTS.set_axis(range(2, 42))
        )


def test_the_columns_of_costs_are_matched_by_label():
    model = KMedian(2, "precomputed").fit(COSTS, fixed=["e"])
    assert model.center_indices_[0] == 4
    assert (model.predict(COSTS[[*"fedcba"]]) == model.labels_).all()
    for labels, centers in (
        ([*"abcdef"], ["b", "e"]),
        ([*"abcdef"], [1, 4]),
        ([*"123456"], ["2", "5"]),
        (range(101, 107), [102, 105]),
        (range(101, 107), [1, 4]),
        (range(1, 7), pd.Index([2, 5])),
    ):
        problem = Problem(COSTS.set_axis(labels, axis=1), metric="precomputed")
        assert evaluate(problem, centers).centers.tolist() == [1, 4]
    for labels, centers, cause in (
        ([*"abcdef"], ["b", "z"], "name 'z'"),
        ([*"abcdeb"], ["b"], "exactly one"),
        (range(1, 7), [2, 5], "labels of the costs' columns or their numbers"),
    ):
        with pytest.raises(InputError, match=cause):
            audit_clustering(COSTS.set_axis(labels, axis=1), centers, metric="precomputed")


def test_fixed_sites_are_rows_unless_given_as_labels():
    kept = PLANE[5:]
    assert Problem(kept, fixed=[7]).fixed == (7,)
    assert Problem(kept, fixed=kept.index[[7]]).fixed == (7,)
    assert Problem(PLANE, candidates=PLANE[:3].set_axis([*"abc"]), fixed=["c"]).fixed == (2,)


@pytest.mark.parametrize("mask", [[0, 0, 0, 0, 0, 1], [1.0, 0, 1, 0, 0, 0], [0] * 6, [1] * 6, [0, 0, 1]])
def test_a_mask_is_not_taken_for_candidate_numbers(mask):
    with pytest.raises(InputError, match="flatnonzero"):
        KMedian(3).fit(PLANE, candidates=PLANE[:6], fixed=mask)
    with pytest.raises(InputError, match="flatnonzero"):
        audit_clustering(COSTS, mask, metric="precomputed")


def test_masked_cells_are_missing():
    with pytest.raises(InputError, match="Row 1 of the points"):
        KMedian(1).fit(np.ma.masked_equal([[1, 2], [-999, 3]], -999))

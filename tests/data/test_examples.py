"""Each example shows its lesson."""

import numpy as np
import pytest

import fairviz
from fairviz import InputError
from fairviz.cluster import Problem, solve
from fairviz.data import labelled_example, places_example
from fairviz.data.places.outlines import BUNDLED
from fairviz.debias import Rows, fit_baseline, inlp_steps
from fairviz.views.credit import CREDITS


def train_and_dev(key):
    data = labelled_example(key)
    return [Rows(data.X[rows], data.y[rows], data.Z.iloc[rows]) for rows in (data.train, data.dev)]


def audit(model, dev):
    return fairviz.audit_predictions(dev.y, model.predict(dev.X), sensitive_features=dev.Z)


def constrained(train, groups, slack):
    return fairviz.ConstrainedClassifier(slack, groups).fit(train.X, train.y, sensitive_features=train.Z)


def plans(key, *methods):
    places = places_example(key)
    problem = Problem(places.points, places.weights, metric=places.metric)
    return [solve(problem, places.suggested_k, method) for method in methods]


def test_applicants_look_fair_on_each_attribute_only():
    train, dev = train_and_dev("synthetic")
    table = audit(fit_baseline(train), dev).table
    beyond = table.gap.abs() / table.band
    assert beyond[table.depth == 1].max() < 1
    assert beyond[table.depth == 2].max() > 2
    assert labelled_example().about.startswith("Synthetic") and places_example().about.startswith("Synthetic")


def test_inlp_closes_the_gap_only_with_intersections():
    train, dev = train_and_dev("synthetic")
    indep, gerry = (list(inlp_steps(train, dev, 8, groups)) for groups in ("indep", "gerry"))
    before = gerry[0].audit
    assert all(step.audit.avg_violation > 0.9 * before.avg_violation for step in indep + gerry[:3])
    assert all(step.audit.findings == 0 and step.audit.f1 > before.f1 - 0.03 for step in gerry[4:])
    naive = [step.rank for step in inlp_steps(train, dev, 8, variant="naive")]
    assert naive[-1] == 0 and len(naive) <= 5


def test_constraints_close_the_gap_only_with_intersections():
    train, dev = train_and_dev("synthetic")
    before = audit(fit_baseline(train), dev)
    indep, gerry = (audit(constrained(train, groups, 0.05), dev) for groups in ("indep", "gerry"))
    assert indep.findings > 4 and indep.avg_violation > 0.9 * before.avg_violation
    assert gerry.avg_violation < 0.4 * before.avg_violation and gerry.f1 > before.f1 - 0.03


def test_adult_misses_some_groups_beyond_chance():
    data = labelled_example("adult")
    assert (data.n, len(data.test), data.y.sum()) == (48_842, 16_281, 11_687)
    assert [len(data.Z[name].cat.categories) for name in data.Z] == [2, 2, 2, 2]
    assert data.attributes_in_features == ("sex", "race", "age", "native_country")
    train, dev = train_and_dev("adult")
    before = audit(fit_baseline(train), dev)
    assert before.f1 > 0.76 and before.findings > 0


@pytest.mark.parametrize(("key", "complaint"), [("town", 2), ("georgia", 1.3)])
def test_k_means_is_blocked_and_greedy_capture_is_not(key, complaint):
    kmeans, greedy = plans(key, "kmeans", "greedy")
    assert kmeans.rho > complaint and greedy.rho == 1


def test_the_pacific_spans_the_180th_meridian():
    longitude = places_example("pacific").points[:, 1]
    assert (longitude > 170).any() and (longitude < -170).any() and np.abs(longitude).min() > 160
    kmeans, fair = plans("pacific", "kmeans", "proportional")
    assert kmeans.rho > 2 and fair.rho == 1


def test_the_examples_are_small_and_known_by_key():
    assert sum(each.stat().st_size for each in BUNDLED.iterdir()) < 3_000_000
    with pytest.raises(InputError, match="synthetic, adult"):
        labelled_example("town")


def test_every_bundled_file_has_its_credit():
    assert {path.name.split(".")[0] for path in BUNDLED.glob("*.gz")} == set(CREDITS)

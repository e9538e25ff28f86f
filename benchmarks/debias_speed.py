"""Debiasing jobs beside their peers, with the answers checked."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame, true_positive_rate
from fairlearn.reductions import ExponentiatedGradient, TruePositiveRateParity
from joblib import Parallel, delayed, parallel_config
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benchmarks.debias_data import Splits, hate_speech, synthetic
from benchmarks.debias_growth import cost
from benchmarks.timing import Row, best_of
from fairviz.debias import (
    INLP,
    Metrics,
    Rows,
    audit_predictions,
    constrained_grid,
    find_groups,
    fit_baseline,
    measure,
)

STEPS = 20
BOUNDS = (0.3, 0.25, 0.2, 0.15, 0.12, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.001)
FRONTIER_BUDGETS = np.linspace(0.01, 0.1, 10)


def rows(data: Path | None) -> Iterator[Row]:
    """On the hate-speech rows in `data`, or on synthetic rows of the same shape."""
    splits = hate_speech(data) if data else synthetic()
    yield audit_row()
    yield inlp_row(splits.train)
    yield slacks_row(splits)
    yield memory_row()


def audit_row(n: int = 50_000) -> Row:
    train = synthetic(n, 8).train
    y, Z, predicted = train.y, train.Z, fit_baseline(train).predict(train.X)
    subsets = [list(subset) for size in range(1, 5) for subset in combinations(Z.columns, size)]

    def peer() -> list[pd.Series]:
        return Parallel(-1)(delayed(_metric_frame)(y, predicted, Z[subset].astype(int)) for subset in subsets)

    ours, table = best_of(lambda: audit_predictions(y, predicted, Z).table)
    theirs, rates = best_of(peer)
    agrees = np.allclose(table.tpr, np.concatenate(rates))
    job = f"Audit of {len(table)} groups, {n:,} rows, with chance band"
    return Row(job, "Fairlearn MetricFrame, a process a core", ours, theirs, 20, agrees)


def _metric_frame(y: np.ndarray, predicted: np.ndarray, Z: pd.DataFrame) -> pd.Series:
    return MetricFrame(metrics=true_positive_rate, y_true=y, y_pred=predicted, sensitive_features=Z).by_group


def inlp_row(train: Rows, steps: int = STEPS) -> Row:
    ours, fitted = best_of(lambda: INLP(steps).fit(train.X, sensitive_features=train.Z))
    theirs, directions = best_of(lambda: _peer_inlp(train, steps, np.float32, tol=1e-4), 1)
    exact = _peer_inlp(train, 1, np.float64, tol=1e-8)[0]
    cosine, peer_cosine = abs(fitted.directions_[0] @ exact), abs(directions[0] @ exact)
    return Row(
        f"{steps} INLP steps, GERRY, {len(train):,} x {train.X.shape[1]}",
        "scikit-learn probes, float32, warm starts, a thread a core",
        ours,
        theirs,
        15,
        bool(cosine >= 0.999),
        f"first direction's cosine with exact: {cosine:.5f}, and the peer's {peer_cosine:.5f}",
    )


def _peer_inlp(train: Rows, steps: int, dtype: type, tol: float) -> list[np.ndarray]:
    """Complementary groups are fitted once."""
    X, groups = _scaled(train, train).astype(dtype), find_groups(train.Z)
    members = [np.isin(np.arange(len(X)), groups.members(g)) for g in range(len(groups))]
    targets, repeats = np.unique([each ^ each[0] for each in members], axis=0, return_counts=True)
    probes = [LogisticRegression(tol=tol, max_iter=1_000, warm_start=True) for _ in targets]
    directions = []
    for _ in range(steps):
        with threadpool_limits(1):
            Parallel(-1, prefer="threads")(delayed(p.fit)(X, t) for p, t in zip(probes, targets, strict=True))
        W = np.repeat([probe.coef_[0] for probe in probes], repeats, axis=0)
        direction = np.linalg.svd(W, full_matrices=False).Vh[0].astype(dtype)
        X = X - np.outer(X @ direction, direction)
        for probe in probes:
            probe.coef_ -= np.outer(probe.coef_ @ direction, direction)
        directions.append(direction)
    return directions


def slacks_row(splits: Splits, bounds: tuple[float, ...] = BOUNDS) -> Row:
    """The peer constrains the 16 intersections: it cannot take groups that overlap."""
    train, dev, groups = splits.train, splits.dev, find_groups(splits.dev.Z)
    X, dev_X = _scaled(train, train), _scaled(dev, train)

    def peer() -> list[np.ndarray]:
        with parallel_config("loky", inner_max_num_threads=1):
            return Parallel(-1)(delayed(_reduction)(X, train.y, train.Z, dev_X, bound) for bound in bounds)

    ours, grid = best_of(lambda: constrained_grid(train, dev))
    theirs, predictions = best_of(peer, 1)
    baseline = grid.baseline.dev_audit
    our_frontier = _frontier([each.dev_audit for each in grid.results], baseline)
    their_frontier = _frontier([measure(dev.y, each, groups) for each in predictions], baseline)
    return Row(
        f"{len(grid.results)} slacks, {len(train):,} x {X.shape[1]}",
        f"Fairlearn ExponentiatedGradient at {len(bounds)} bounds, a process a core",
        ours,
        theirs,
        10,
        our_frontier <= their_frontier,
        f"least dev violation, averaged over F1 budgets of 1% to 10%: {our_frontier:.3f} against {their_frontier:.3f}",
    )


def _reduction(X: np.ndarray, y: np.ndarray, Z: pd.DataFrame, dev_X: np.ndarray, bound: float) -> np.ndarray:
    model = ExponentiatedGradient(LogisticRegression(), TruePositiveRateParity(difference_bound=bound))
    return model.fit(X, y.astype(int), sensitive_features=Z).predict(dev_X, random_state=0).astype(bool)


def _frontier(models: list[Metrics], baseline: Metrics) -> float:
    floors = (1 - FRONTIER_BUDGETS) * baseline.f1
    return float(np.mean([min(m.avg_violation for m in [baseline, *models] if m.f1 >= f1) for f1 in floors]))


def _scaled(rows: Rows, train: Rows) -> np.ndarray:
    mean = train.X.mean(axis=0)
    return (rows.X - mean) / (train.X - mean).std()


def memory_row(n: int = 50_000, d: int = 768) -> Row:
    _, added = cost("20 INLP steps", n, d)
    return Row(
        f"Memory added by INLP, {n:,} x {d}", "The matrix", added / 1e6, 4 * n * d / 1e6, 1 / 4, unit="MB"
    )

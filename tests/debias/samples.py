"""Small seeded inputs, and slow but plain answers to check against."""

from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd

from fairviz.debias import Rows


def gerrymandered(n=3000, d=12, seed=0):
    """Positives are harder to spot where a == b, so each attribute looks fair and their intersections do not."""
    rng = np.random.default_rng(seed)
    a, b, y = rng.random((3, n)) < [[0.5], [0.5], [0.4]]
    X = rng.normal(size=(n, d))
    X[:, 0] += 2.5 * y - 1.3 * (a == b)
    X[:, 1] += 2.0 * (a == b) * (0.3 + y)
    X[:, 1] -= 1.6 * y
    X[:, 2] += 1.5 * a
    X[:, 3] += 1.0 * b
    X[:, 4] += 1.2 * y * (a != b)
    Z = pd.DataFrame({"a": np.where(a, "yes", "no"), "b": b.astype(int)}).astype("category")
    return Rows((3 * X + 5).astype(np.float32), y, Z)


def splits(n=3000, d=12):
    train, dev, test = (gerrymandered(n, d, seed) for seed in range(3))
    return SimpleNamespace(train=train, dev=dev, test=test)


def awkward(seed):
    """Labels, predictions and attributes with missing values, tiny groups and groups without positives."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(8, 120))
    columns = {f"z{i}": rng.choice(list("pqrs")[: rng.integers(1, 5)], n) for i in range(rng.integers(1, 4))}
    Z = pd.DataFrame(columns)
    missing = rng.random(Z.shape) < rng.choice([0, 0.25])
    y, predicted = rng.random((2, n)) < rng.uniform(0.1, 0.9, (2, 1))
    y[:2], missing[:2] = (True, False), False
    return y, predicted, Z.mask(missing)


def members(Z, family="gerry"):
    """{group key: row numbers}, a row at a time."""
    count = len(Z.columns)
    sizes = {"indep": [1], "inter": [count], "gerry": range(1, count + 1)}[family]
    found = {}
    for i, row in enumerate(Z.to_dict("records")):
        for size in sizes:
            for key in combinations(row.items(), size):
                if not any(pd.isna(value) for _, value in key):
                    found.setdefault(key, []).append(i)
    return found


def one_hot(Z, family="gerry"):
    return np.array([np.isin(np.arange(len(Z)), rows) for rows in members(Z, family).values()]).T


def gaps(counted, predicted, Z, family="gerry"):
    """{group key: its rate among the counted rows minus everyone's}, for groups that have any."""
    own = {key: [i for i in rows if counted[i]] for key, rows in members(Z, family).items()}
    return {key: predicted[rows].mean() - predicted[counted].mean() for key, rows in own.items() if rows}


def average_violation(rows, predicted):
    return np.abs(list(gaps(rows.y, predicted, rows.Z).values())).mean()

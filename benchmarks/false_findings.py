"""How often a fair model is accused: `python -m benchmarks.false_findings`."""

import numpy as np
import pandas as pd

from fairviz.debias import audit_groups, find_groups

RUNS = 1_000
SHARES = {"a": [0.6, 0.3, 0.08, 0.012, 0.005, 0.003], "b": [0.5, 0.5], "c": [0.8, 0.18, 0.02]}
ROWS_EACH = {
    "3,000 people, a row each": lambda rng: np.ones(3_000, int),
    "300 people, six rows each": lambda rng: np.full(300, 6),
    "300 people, 1 to 200 rows each": lambda rng: np.minimum(rng.zipf(1.8, 300), 200),
}


def accused(rows_each: np.ndarray, rate: float, rng: np.random.Generator) -> bool:
    """The model ignores the attributes, and treats each person's rows alike."""
    people = len(rows_each)
    who = np.repeat(np.arange(people), rows_each)
    Z = pd.DataFrame({name: rng.choice(len(p), people, p=p)[who] for name, p in SHARES.items()})
    found = rng.random(len(who)) < rng.beta(rate, 1 - rate, people)[who]
    groups = find_groups(Z, people=who)
    return audit_groups(np.ones(len(who), bool), found, groups, seed=int(rng.integers(2**31))).findings > 0


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for name, rows_each in ROWS_EACH.items():
        shares = [np.mean([accused(rows_each(rng), p, rng) for _ in range(RUNS)]) for p in (0.03, 0.5, 0.92)]
        print(f"| {name} |", " | ".join(f"{each:.1%}" for each in shares), "|", flush=True)

"""Sampled computing and auditing (Chen et al. 2019).

A set of 1 + eps entitlements shows up as less than one among s points drawn by weight with probability at
most exp(-s eps^2 / (2k(1 + eps))), by Chernoff's bound. Over m candidates, delta is m times that.
"""

import numpy as np

from fairviz.cluster import checks
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Sample
from fairviz.errors import InputError


def guarantee(problem: Problem, k: int, size: int, delta: float) -> Sample:
    """The eps that holds for an audit of `size` points, drawn afresh."""
    size = checks.count(size, "The sample size")
    if not 0 < delta < 1:
        raise InputError(f"delta is a chance of failure, so it must lie between 0 and 1, not {delta!r}.")
    rate = k * np.log(len(problem.sites) / delta) / size
    return Sample(size, float(rate + np.sqrt(rate * rate + 2 * rate)), delta)


def draw(problem: Problem, size: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Rows drawn by weight with replacement, and how often each came up."""
    rows = np.flatnonzero(problem.demand)
    counts = rng.multinomial(size, problem.demand[rows] / problem.demand.sum())
    return rows[counts > 0], counts[counts > 0]


def sampled_problem(
    problem: Problem, k: int, size: int, rng: np.random.Generator
) -> tuple[Problem, np.ndarray]:
    """A sample to compute on, and the rows of its candidates: the sampled points, or the separate sites."""
    rows, counts = draw(problem, size, rng)
    sites = np.arange(problem.n_candidates)
    if problem.candidates is problem.points:
        sites = np.union1d(rows, np.array(problem.fixed, np.intp))
    small = problem.subset(rows, counts, sites)
    if small.max_k < k:
        raise InputError(
            f"A sample of {size:,} holds only {small.max_k} distinct sites, and k is {k}. Draw more."
        )
    return small, sites

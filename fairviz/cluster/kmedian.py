"""K-median by swaps."""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.additions import addition_bounds, best_addition, fill_up
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Choice
from fairviz.progress import Progress, silent


def kmedian(problem: Problem, k: int, rng: np.random.Generator, progress: Progress = silent) -> Choice:
    search = problem.search(progress)
    centers = [*problem.fixed, *fill_up(problem, list(problem.fixed), k)]
    moved = True
    while moved:
        moved = False
        for slot in range(len(problem.fixed), k):
            progress(0.5, "Swapping centers")
            rest = centers[:slot] + centers[slot + 1 :]
            present, among = search.present(rest), problem.unopened(rest)
            new = best_addition(problem, among, present, addition_bounds(problem, among, present))
            prices = [
                rules.price(search.present([*rest, each]), problem.demand) for each in (new, centers[slot])
            ]
            if rules.cheaper(*prices):
                centers[slot], moved = new, True
    return Choice(centers)

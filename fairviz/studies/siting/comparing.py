"""Many plans at once: methods side by side, and each method over a range of k."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fairviz import cluster
from fairviz.cluster import Plan, Sample
from fairviz.data import Places
from fairviz.errors import InputError
from fairviz.progress import Progress, part, silent
from fairviz.studies.siting.settings import METHODS, SOLVERS, Siting
from fairviz.studies.siting.sites import problem_of

SWEPT = 9  # values of k: the paper's 2 to 10


@dataclass(frozen=True)
class Score:
    """A plan's figures without its points. A method that refused has only its `refusal`."""

    method: str
    k: int
    rho: float = math.nan
    cost: float = math.nan
    mean_distance: float = math.nan
    worst_distance: float = math.nan
    unserved_weight: float = math.nan
    sample: Sample | None = None
    refusal: str = ""

    @classmethod
    def of(cls, plan: Plan) -> "Score":
        figures = plan.rho, plan.cost, plan.mean_distance, plan.worst_distance, plan.unserved_weight
        return cls(plan.method, plan.k, *figures, plan.sample)

    @property
    def title(self) -> str:
        return METHODS.get(self.method, "Your plan")

    def price(self, scores: Sequence["Score"]) -> float:
        """The price of fairness: the cost as a share above k-median's. NaN unless both serve as many."""
        for other in scores:
            if (other.method, other.k) == ("kmedian", self.k) and math.isclose(
                other.unserved_weight, self.unserved_weight
            ):
                return self.cost / other.cost - 1 if other.cost else math.nan if self.cost else 0.0
        return math.nan


def baseline(places: Places) -> str:
    """The usual method that ignores fairness. k-means needs coordinates."""
    return "kmeans" if places.costs is None else "kmedian"


def rivals(places: Places) -> tuple[str, ...]:
    """The methods that are quick enough to run unasked, k-median first because prices need it."""
    return tuple(dict.fromkeys(("kmedian", "proportional", baseline(places), "greedy", "local", "approvals")))


def compare(
    places: Places,
    settings: Siting,
    methods: tuple[str, ...],
    ks: tuple[int, ...],
    progress: Progress = silent,
) -> Iterator[Score]:
    """Score each method at each k. The k and the method of `settings` are not used."""
    problem, options = problem_of(places), settings.for_solver()
    quick = [(k, method) for k in ks for method in methods if method not in SOLVERS]
    slow = [(k, method) for k in ks for method in methods if method in SOLVERS]
    total = len(quick) + len(slow) or 1
    stage = part(progress, 0, len(quick) / total)
    plans = cluster.solve_many(problem, quick, progress=stage, **options) if quick else ()
    for (k, method), plan in zip(quick, plans, strict=True):
        yield Score(method, k, refusal=str(plan)) if isinstance(plan, InputError) else Score.of(plan)
    for done, (k, method) in enumerate(slow, len(quick)):  # one by one, so that progress can stop them
        stage = part(progress, done / total, (done + 1) / total)
        try:
            yield Score.of(cluster.solve(problem, k, method, **options, progress=stage))
        except InputError as error:
            yield Score(method, k, refusal=str(error))


def usual_ks(places: Places) -> tuple[int, ...]:
    """From 2 sites, or from the fixed ones if they are more."""
    first = max(2, len(places.fixed))
    return tuple(range(first, first + SWEPT))


def sweep(
    places: Places, settings: Siting, ks: tuple[int, ...] = (), progress: Progress = silent
) -> Iterator[Score]:
    """The chosen method, Greedy Capture and the baselines, at each of `ks` that the sites allow."""
    methods = tuple(dict.fromkeys((settings.method, "greedy", "kmedian", baseline(places))))
    possible = tuple(k for k in ks or usual_ks(places) if len(places.fixed) <= k <= problem_of(places).max_k)
    return compare(places, settings, methods, possible, progress)


def beside(plan: Plan, scores: Sequence[Score]) -> list[Score]:
    """The plan's own score, then those of the other methods in their usual order."""
    others = [each for each in scores if each.method != plan.method]
    return [Score.of(plan), *sorted(others, key=lambda each: list(METHODS).index(each.method))]

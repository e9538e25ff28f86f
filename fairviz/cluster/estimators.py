"""The methods as scikit-learn estimators: thin wrappers over `solve`."""

import traceback
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from fairviz.cluster.audit.evaluation import assign, nearest
from fairviz.cluster.docstrings import documented, documented_clusterer
from fairviz.cluster.frames import names_of
from fairviz.cluster.metrics import Geometry
from fairviz.cluster.problem import Problem
from fairviz.cluster.solving import solve
from fairviz.errors import InputError
from fairviz.progress import Progress, silent


def _refuse_lost_weights(y: ArrayLike | None, sample_weight: ArrayLike | None) -> None:
    """Refuse `fit(X, weights)`, which would silently drop the weights.

    Pipelines and searches hand every estimator their `y`, and class labels look just like head counts.
    Only the caller tells the two apart, so `y` is accepted when scikit-learn is on the call stack.
    """
    if y is None or (sample_weight is not None and np.asarray(sample_weight).ndim == 1):
        return
    callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
    if not any(caller.startswith("sklearn.") for caller in callers):
        raise InputError(
            "The second argument of fit is scikit-learn's y, which clustering does not use. "
            "Pass weights by name, as in fit(X, sample_weight=w), and leave labels out."
        )


@dataclass(repr=False, eq=False)
class _Clusterer(ClusterMixin, BaseEstimator):
    """What every method shares. A subclass names its method in `solve`, and adds its options as fields."""

    _method: ClassVar[str]
    n_clusters: int = 5
    metric: str = "euclidean"
    _: KW_ONLY
    sample_size: int | None = None
    random_state: int | np.random.RandomState | None = 0

    @documented
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        candidates: ArrayLike | None = None,
        fixed: ArrayLike | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Choose the centers and audit them. DataFrames and Series are matched to `X` by their labels.

        Parameters
        ----------
        {X, y, sample_weight, candidates, fixed, progress}
        """
        _refuse_lost_weights(y, sample_weight)
        self._check_features(X, reset=True)
        problem = Problem(X, sample_weight, candidates, fixed, self.metric)
        state: Any = self.random_state
        seed = state if isinstance(state, Integral) else check_random_state(state).randint(2**31 - 1)
        options = {
            name: value
            for name, value in self.get_params().items()
            if name in ("fill", "target_rho", "time_limit")
        }
        self.plan_ = plan = solve(
            problem,
            self.n_clusters,
            self._method,
            sample=self.sample_size,
            seed=int(seed),
            progress=progress,
            **options,
        )
        self.center_indices_, self.cluster_centers_ = plan.center_indices, plan.centers
        self.labels_, self.rho_, self.cost_ = plan.labels, plan.rho, plan.cost
        self._columns = problem.columns
        return self

    @documented
    def fit_predict(self, X: ArrayLike, y: ArrayLike | None = None, **kwargs: Any) -> np.ndarray:
        """Call `fit`, passing on any other arguments, and return `labels_`.

        Parameters
        ----------
        {X, y}
        """
        return self.fit(X, y, **kwargs).labels_

    @documented
    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the position of each point's nearest center, or -1 if it has no route to any.

        Parameters
        ----------
        {X}
        """
        check_is_fitted(self)
        if names_of(X) is None or self._columns.names is None:
            self._check_features(X, reset=False)
        if self.metric == "precomputed":
            costs = self._columns.read(X, "points", np.empty((0, self.n_features_in_)))
            return nearest(costs.T[self.cluster_centers_], len(costs))[0]
        centers = self._columns.as_given(self.cluster_centers_)  # turned back, as the points are read
        points = self._columns.read(X, "points", centers)
        geometry = Geometry.around(self.metric, points, centers)
        return assign(geometry, geometry.embed(centers), geometry.embed(points))[0]

    def _check_features(self, X: ArrayLike, reset: bool) -> None:
        try:
            validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite=False)
        except ValueError as error:
            raise InputError(str(error)) from None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = self.metric == "precomputed"
        return tags


@documented_clusterer
class ProportionalClustering(_Clusterer):
    """The recommended method: k centers at the lowest rho it can find, then the lowest cost at that rho."""

    _method = "proportional"


@documented_clusterer
class KMedian(_Clusterer):
    """The k centers with the lowest cost that a local search finds, with no regard to fairness."""

    _method = "kmedian"


@documented_clusterer
class ExpandingApprovals(_Clusterer):
    """Exactly k centers, each paid for by its nearest points. Every person starts with the same budget."""

    _method = "approvals"


@documented_clusterer
@dataclass(repr=False, eq=False)
class GreedyCapture(_Clusterer):
    """Grow a ball around every candidate, and open it once it holds an entitled group that has no center.

    On coordinates, with no fixed centers and no sampling, rho is at most 1 + sqrt(2) (Chen et al. 2019).
    """

    _method = "greedy"
    fill: bool = True


@documented_clusterer
@dataclass(repr=False, eq=False)
class LocalCapture(_Clusterer):
    """Start from random centers, and swap in the site that an entitled group prefers (Chen et al. 2019).

    It stops once rho is down to `target_rho`, which is 1 by default, or after a limited number of swaps.
    """

    _method = "local"
    target_rho: float = field(default=1.0, kw_only=True)


@documented_clusterer
@dataclass(repr=False, eq=False)
class ProportionalKMedian(_Clusterer):
    """Solve k-median under proportionality constraints as a linear program, and round it (Chen et al. 2019).

    Without `target_rho`, it tries targets from 1 upward. It takes only small problems, and no travel costs.
    """

    _method = "lp"
    fill: bool = True
    target_rho: float | None = field(default=None, kw_only=True)

    @property
    def lp_value_(self) -> float | None:
        """The program's optimum: no plan that meets the target costs less. None after sampling."""
        return self.plan_.lp_value


@documented_clusterer
@dataclass(repr=False, eq=False)
class MinimumRho(_Clusterer):
    """Search for the lowest rho of any plan, with an integer program. It takes only small problems."""

    _method = "exact"
    time_limit: float = field(default=60.0, kw_only=True)

    @property
    def proved_(self) -> bool | None:
        """Whether it is proved that no plan has a lower rho. False after sampling, or if time ran out."""
        return self.plan_.proved

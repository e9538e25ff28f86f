"""The methods as scikit-learn estimators: thin wrappers over `solve`."""

import traceback
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from fairviz.cluster.audit.evaluation import assign, nearest
from fairviz.cluster.frames import names_of
from fairviz.cluster.metrics import Geometry
from fairviz.cluster.problem import Problem
from fairviz.cluster.solving import solve
from fairviz.errors import InputError
from fairviz.progress import Progress, silent

Seed = int | np.random.RandomState | None


def _refuse_lost_weights(y: ArrayLike | None, sample_weight: ArrayLike | None) -> None:
    """Head counts and class labels look alike, so only the caller tells `fit(X, w)` from `fit(X, y)`.

    Pipelines, searches and checks hand every estimator their `y`. From anyone else it may be weights.
    """
    if y is None or (sample_weight is not None and np.asarray(sample_weight).ndim == 1):
        return
    callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
    if not any(caller.startswith("sklearn.") for caller in callers):
        raise InputError(
            "The second argument of fit is scikit-learn's y, which clustering does not use. "
            "Pass weights by name, as in fit(X, sample_weight=w), and leave labels out."
        )


class _Siting(ClusterMixin, BaseEstimator):
    """What every method shares.

    `metric` is "euclidean", "manhattan", "haversine" or "precomputed". With `sample_size`, the plan is
    computed on that many points and audited on as many others, and `plan_.sample` gives eps and delta.
    Fitting sets `center_indices_` (rows of the candidates), `cluster_centers_` (their coordinates; for a cost
    matrix, column numbers), `labels_`, `rho_`, `cost_` (the weighted sum of distances) and the whole `plan_`.
    """

    _method: ClassVar[str]

    def __init__(
        self,
        n_clusters: int = 5,
        metric: str = "euclidean",
        *,
        sample_size: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.sample_size = sample_size
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        candidates: ArrayLike | None = None,
        fixed: ArrayLike | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Choose centers among `candidates` (by default X), keeping the rows `fixed` open.

        Pass `sample_weight` by name: the second place is scikit-learn's `y`, which is not used.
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

    def fit_predict(self, X: ArrayLike, y: ArrayLike | None = None, **kwargs: Any) -> np.ndarray:
        return self.fit(X, y, **kwargs).labels_

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The position of each row's nearest center; -1 if a row of costs can reach none."""
        check_is_fitted(self)
        if names_of(X) is None or self._columns.names is None:
            self._check_features(X, reset=False)
        if self.metric == "precomputed":
            costs = self._columns.read(X, "points", np.empty((0, self.n_features_in_)))
            return nearest(costs.T[self.cluster_centers_], len(costs))[0]
        centers = self._columns.as_given(self.cluster_centers_)  # turned back, as the points are read
        points = self._columns.read(X, "points", centers)
        space = Geometry.around(self.metric, points, centers)
        return assign(space, space.embed(centers), space.embed(points))[0]

    def _check_features(self, X: ArrayLike, reset: bool) -> None:
        try:
            validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite=False)
        except ValueError as error:
            raise InputError(str(error)) from None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = self.metric == "precomputed"
        return tags


class ProportionalClustering(_Siting):
    """The default: exactly k centers, at the lowest rho it can find, then the lowest cost at that rho."""

    _method = "proportional"


class KMedian(_Siting):
    """The cheapest plan it can find, with no regard to fairness."""

    _method = "kmedian"


class ExpandingApprovals(_Siting):
    """Exactly k centers, each paid for by its nearest points out of equal budgets."""

    _method = "approvals"


class GreedyCapture(_Siting):
    """Growing balls, with rho <= 1 + sqrt 2. `fill` adds centers by k-median gain until there are k."""

    _method = "greedy"

    def __init__(
        self,
        n_clusters: int = 5,
        metric: str = "euclidean",
        fill: bool = True,
        *,
        sample_size: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        super().__init__(n_clusters, metric, sample_size=sample_size, random_state=random_state)
        self.fill = fill


class LocalCapture(_Siting):
    """From random centers, swap in the sites of blocking coalitions until none blocks at `target_rho`."""

    _method = "local"

    def __init__(
        self,
        n_clusters: int = 5,
        metric: str = "euclidean",
        *,
        target_rho: float = 1.0,
        sample_size: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        super().__init__(n_clusters, metric, sample_size=sample_size, random_state=random_state)
        self.target_rho = target_rho


class ProportionalKMedian(_Siting):
    """LP rounding, at a cost of at most 8 times `lp_value_`. With no target, it tries 1 and upward."""

    _method = "lp"

    def __init__(
        self,
        n_clusters: int = 5,
        metric: str = "euclidean",
        fill: bool = True,
        *,
        target_rho: float | None = None,
        sample_size: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        super().__init__(n_clusters, metric, sample_size=sample_size, random_state=random_state)
        self.fill = fill
        self.target_rho = target_rho

    @property
    def lp_value_(self) -> float | None:
        return self.plan_.lp_value


class MinimumRho(_Siting):
    """The least rho of any plan. `proved_` is False if `time_limit` seconds ran out first."""

    _method = "exact"

    def __init__(
        self,
        n_clusters: int = 5,
        metric: str = "euclidean",
        *,
        time_limit: float = 60.0,
        sample_size: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        super().__init__(n_clusters, metric, sample_size=sample_size, random_state=random_state)
        self.time_limit = time_limit

    @property
    def proved_(self) -> bool | None:
        return self.plan_.proved

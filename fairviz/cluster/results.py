"""The frozen results. Distances and weights are in the user's units; rows count from 0."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Sample:
    """How far a sampled audit can be trusted. It drew `size` points by weight, with replacement.

    With probability at least 1 - `delta`, no group that is 1 + `eps` times as large as an entitled one
    would gain more than the rho reported.
    """

    size: int
    eps: float
    delta: float


@dataclass(frozen=True, eq=False)
class PlanAudit:
    """How unfair a plan is, and to whom. `audit_clustering` returns one, and every `Plan` holds one.

    Attributes
    ----------
    rho : float
        The largest factor by which an entitled group could all be nearer to one candidate. 1 is proportional.
    candidate : int or None
        The first row of the candidates that offers that gain, or None if rho is 1.
    coalition : ndarray of int
        The rows of the points, of positive weight, that would gain that much. It is empty if rho is 1.
    coalition_weight : float
        Their total weight. Only after sampling can a coalition weigh less than `entitlement`.
    entitlement : float
        The weight that is entitled to a center: the total weight divided by `k`.
    k : int
        The number of centers that the audit assumed.
    sample : Sample or None
        The `size`, `eps` and `delta` of a sampled audit, or None if the audit is exact.

    Examples
    --------
    >>> import fairviz
    >>> audit = fairviz.audit_clustering([[0], [1], [9], [10]], centers=[[0], [1]])
    >>> audit.coalition_weight, audit.entitlement
    (2.0, 2.0)
    """

    rho: float
    candidate: int | None
    coalition: np.ndarray
    coalition_weight: float
    entitlement: float
    k: int
    sample: Sample | None = None


@dataclass(frozen=True, eq=False)
class Coalition:
    """The points of positive weight that would be more than `factor` times nearer to `candidate`."""

    candidate: int
    factor: float
    members: np.ndarray
    weight: float
    share: float  # weight / entitlement
    blocks: bool


@dataclass(frozen=True)
class Opening:
    """A candidate opens when the balls reach `radius`, and captures `weight` at that moment."""

    candidate: int
    radius: float
    weight: float
    fixed: bool = False


@dataclass(frozen=True, eq=False)
class CaptureHistory:
    """Greedy Capture from start to end. Opening j is the plan's center j; the fill comes after them."""

    openings: tuple[Opening, ...]
    capture_radius: np.ndarray  # for each point; infinite if no ball ever reaches it
    captured_by: np.ndarray  # for each point, a position in `openings`, or -1


@dataclass(frozen=True)
class Swap:
    """A coalition that gains the factor `rho` at candidate `opened` takes the place of candidate `closed`."""

    opened: int
    closed: int
    coalition_size: int
    coalition_weight: float
    rho: float
    rho_after: float


@dataclass(frozen=True)
class SwapHistory:
    """Local Capture from start to end: `swaps`, applied in place to `start`, give the plan's centers."""

    start: tuple[int, ...]
    swaps: tuple[Swap, ...]


@dataclass(frozen=True, eq=False)
class Solution:
    """What an algorithm returns to be measured: rows of the candidates, and how it chose them."""

    centers: list[int]
    filled: int = 0  # how many of the last centers the fill added
    radii: tuple[float, ...] | None = None  # Greedy Capture: the radius at which each center opened
    swaps: SwapHistory | None = None
    proved: bool | None = None
    lp_value: float | None = None
    target_rho: float | None = None


@dataclass(frozen=True, eq=False)
class Plan:
    """A set of centers with its cost and its audit. A fitted clusterer holds one as `plan_`.

    Attributes
    ----------
    method : str
        The method that chose the centers, such as "greedy", or "given" for a plan made elsewhere.
    k : int
        The number of centers asked for, which sets the entitlement.
    centers : ndarray
        A row of coordinates for each center, in the points' own columns. For travel costs, column numbers.
    center_indices : ndarray or None
        The centers as rows of the candidates, or None if they may lie anywhere.
    is_fixed, is_filled : ndarray of bool
        For each center, whether it had to stay open, and whether it was only added to reach `k`.
    labels, distances : ndarray
        For each point, the position of its nearest center and the distance to it. With no route, -1 and inf.
    cost, mean_distance, worst_distance : float
        The weighted sum, weighted mean and maximum of the distances of the people who have a route.
    unserved_weight : float
        The weight of the points that have no route to any center.
    audit : PlanAudit
        How unfair the plan is, and to whom.
    rho, sample
        The same as `audit.rho` and `audit.sample`.
    history : CaptureHistory, SwapHistory or None
        The openings of Greedy Capture or the swaps of Local Capture.
    proved : bool or None
        For the exact method, whether it is proved that no plan has a lower rho.
    lp_value, target_rho : float or None
        For LP rounding, a lower bound on the cost of any plan that meets the target, and that target.

    Examples
    --------
    >>> import fairviz
    >>> plan = fairviz.KMedian(2).fit([[0], [1], [2], [20], [21], [23]]).plan_
    >>> plan.cost, plan.worst_distance, plan.rho
    (5.0, 2.0, 1.0)
    """

    method: str
    k: int
    centers: np.ndarray
    center_indices: np.ndarray | None
    is_fixed: np.ndarray
    is_filled: np.ndarray
    labels: np.ndarray
    distances: np.ndarray
    cost: float
    mean_distance: float
    worst_distance: float
    unserved_weight: float
    audit: PlanAudit
    history: CaptureHistory | SwapHistory | None = None
    proved: bool | None = None
    lp_value: float | None = None
    target_rho: float | None = None

    @property
    def rho(self) -> float:
        return self.audit.rho

    @property
    def sample(self) -> Sample | None:
        return self.audit.sample

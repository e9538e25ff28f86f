"""The frozen results. Distances and weights are in the user's units; rows count from 0."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Sample:
    """The mark of a sampled figure: `size` points were drawn by weight, with replacement.

    With probability 1 - `delta`, no set of 1 + `eps` entitlements blocks at the rho reported.
    """

    size: int
    eps: float
    delta: float


@dataclass(frozen=True, eq=False)
class PlanAudit:
    """The least factor `rho`, at least 1, at which no entitled set blocks a plan.

    `candidate` is the lowest row of the candidates that reaches rho, and `coalition` lists every point of
    positive weight that would be at least rho times nearer to it. Together they weigh `entitlement` or
    more (in a sampled audit, about that). When nobody blocks, they are None and empty.
    """

    rho: float
    candidate: int | None
    coalition: np.ndarray
    coalition_weight: float
    entitlement: float  # total weight / k
    k: int
    sample: Sample | None = None  # None: exact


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
    """What an algorithm hands over to be measured: rows of the candidates, and how it came by them."""

    centers: list[int]
    filled: int = 0  # how many of the last centers the fill added
    radii: tuple[float, ...] | None = None  # Greedy Capture: the radius at which each center opened
    swaps: SwapHistory | None = None
    proved: bool | None = None
    lp_value: float | None = None
    target_rho: float | None = None


@dataclass(frozen=True, eq=False)
class Plan:
    """Open centers, whom they serve at what cost, and their audit."""

    method: str  # a key of METHODS, or "given"
    k: int  # the number asked for, which sets the entitlement
    centers: np.ndarray  # a row each, in the points' own columns; for a cost matrix, column numbers
    center_indices: np.ndarray | None  # rows of the candidates; None when centers lie anywhere
    is_fixed: np.ndarray  # for each center: an existing site
    is_filled: np.ndarray  # for each center: added by the fill
    labels: np.ndarray  # for each point, the position of its nearest center; -1 if it can reach none
    distances: np.ndarray  # for each point, to that center; infinite if it can reach none
    cost: float  # weighted sum of distances over the served points
    mean_distance: float  # weighted, over the served points; NaN if nobody is served
    worst_distance: float  # over the served points of positive weight; NaN if nobody is served
    unserved_weight: float
    audit: PlanAudit
    history: CaptureHistory | SwapHistory | None = None
    proved: bool | None = None  # exact method: whether no plan has a lower rho
    lp_value: float | None = None  # LP method: no plan that meets the target rho costs less
    target_rho: float | None = None  # LP method: the target it was solved for

    @property
    def rho(self) -> float:
        return self.audit.rho

    @property
    def sample(self) -> Sample | None:
        return self.audit.sample

"""Iterative nullspace projection (Ravfogel et al., ACL 2020; Subramanian et al., EMNLP 2021).

Each step fits a probe for every group, stacks their weights as W, and projects the rows away from
W's whole row space ("naive") or from its first right singular vector alone ("principal"). This
hides groups from linear probes only.

The rows are never rewritten: fitting on projected rows is the same as keeping the weights at right
angles to what was removed.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from numbers import Integral

import numpy as np
import torch

from fairviz.debias.audit.predictions import audit_groups
from fairviz.debias.groups import Family, Groups, find_groups
from fairviz.debias.methods.inlp_results import VARIANTS, InlpStep, Variant
from fairviz.debias.model import Eraser, Model
from fairviz.debias.rows import Rows, need_both_classes
from fairviz.debias.training.explained import Signal
from fairviz.debias.training.features import Features, Subspace, array, standardise, tensor
from fairviz.debias.training.logistic import fit_head
from fairviz.debias.training.probes import Leakage, Probes
from fairviz.errors import InputError, check_option
from fairviz.progress import Progress, silent

_MOST_STEPS = 10  # when no number is given
_NAIVE_CUT = 1e-7  # of W's largest singular value: its rank as far as float32 can tell
_KEPT = 0.8  # of what the features explain of the label; with less, the task counts as ruined


class Projector:
    """INLP under way. With a mask of `positives`, the probes see only those rows.

    Without `n_steps` it stops once the groups are hidden, and before the task of predicting `y` is ruined.
    """

    def __init__(
        self,
        X: np.ndarray,
        groups: Groups,
        n_steps: int | None,
        variant: Variant,
        C: float = 1.0,
        positives: np.ndarray | None = None,
        y: np.ndarray | None = None,
    ) -> None:
        check_option("variant", variant, VARIANTS)
        if n_steps is not None and (not isinstance(n_steps, Integral) or n_steps < 0):
            raise InputError(f"The number of steps must be a whole number, 0 or more, not {n_steps!r}.")
        if not 0 < C < float("inf"):
            raise InputError(f"C must be a positive number, not {C!r}.")
        self.features: Features = standardise(X)
        self.space: Subspace = self.features.space  # what is left
        if positives is None:
            self._probes: Probes = Probes(self.features, groups, C)
        else:
            self._probes = Probes(standardise(X[positives], self.features.scale), groups.take(positives), C)
        self._probe_space: Subspace = self._probes.features.space
        self._naive: bool = variant == "naive"
        self._last: int = _MOST_STEPS if n_steps is None else n_steps
        self._basis: np.ndarray = np.empty(
            (self.space.rank if self._naive else min(self.space.rank, self._last), X.shape[1])
        )
        self._head: torch.Tensor | None = None
        task = None if y is None else Signal.of_task(self.features, y)
        self._task = task if task and task.beyond_chance(self.space) else None
        self._explained = self._task.explained(self.space) if self._task else 0.0
        self._groups = (
            Signal.of_groups(self._probes.features, self._probes.groups) if n_steps is None else None
        )
        self.step, self.removed = 0, self.eraser.read
        self.heartbeat: Callable[[], None] = lambda: None

    def steps(self, progress: Progress = silent) -> Iterator[int]:
        """Advance, pausing at each step from 0."""
        while True:
            self.heartbeat = partial(
                progress, self.step / (self._last + 1), f"Fitting probes for step {self.step}"
            )
            self.heartbeat()
            yield self.step
            if self.step == self._last or self.stopped:
                return
            self._advance()

    @property
    def eraser(self) -> Eraser:
        """Every direction removed so far. All steps' erasers are views of one basis."""
        removed = self._basis[: self.features.space.rank - self.space.rank]
        return Eraser(removed, removed)

    @cached_property
    def W(self) -> torch.Tensor:
        """The probes' weights, on what is left."""
        return self._probes.fit(self._probe_space, self.heartbeat)

    @property
    def stopped(self) -> str | None:
        """Why no step follows this one, unless it is that the number asked for is reached."""
        if self.space.rank == 0:
            return "No dimension is left: every row now looks the same."
        if self._groups and not self._groups.beyond_chance(self._probe_space):
            return "On the training rows, no probe finds a group beyond chance."
        if self._groups and self.step == self._last:
            return f"Probes still find groups, but {_MOST_STEPS} steps is the most taken unless a number is given."
        if self.step == self._last:
            return None
        if not self.W.any():
            return "Nothing is left to remove: no probe finds any direction that sets a group apart."
        if self._groups and (harm := self._next_harm()):
            return f"Probes still find groups, but the next step would {harm}."
        return None

    @property
    def ruined(self) -> str | None:
        """What the steps so far have done to the task, if they have ruined it."""
        if self.step and (harm := self._harm(self.space)):
            return f"{'One step is' if self.step == 1 else f'{self.step} steps are'} enough to {harm}."
        return None

    def model(self, y: np.ndarray) -> Model:
        """The eraser, with the task's head retrained on what is left."""
        self._head = fit_head(self.features, tensor(y), self.space, self._head)
        return self.features.model(self._head, self.eraser)

    def _harm(self, left: Subspace) -> str | None:
        if left.rank == 0:
            return "leave nothing of the features"
        if self._task and (kept := self._task.explained(left) / self._explained) < _KEPT:
            return f"lose {1 - kept:.0%} of what the features tell about the label"
        return None

    def _next_harm(self) -> str | None:
        _, left = self._next
        if not self._task and 0 < left.rank < self.features.space.rank / 2:
            return (
                "leave under half of the dimensions, at a cost that there is no predictable label to measure"
            )
        return self._harm(left)

    @cached_property
    def _next(self) -> tuple[torch.Tensor, Subspace]:
        """The next step's directions, each signed so that its largest entry is positive, and what it leaves."""
        axes = self._probe_space.axes
        _, sizes, right = torch.linalg.svd(self.W.double() @ axes.T, full_matrices=False)
        directions = (right[sizes > _NAIVE_CUT * sizes[0]] if self._naive else right[:1]) @ axes
        directions *= directions.gather(1, directions.abs().argmax(1, keepdim=True)).sign()
        return directions, self.space.without(directions)

    def _advance(self) -> None:
        (directions, left), done = self._next, len(self.eraser.read)
        self._basis[done : done + len(directions)] = array(directions)
        self._probe_space = left if self._probe_space is self.space else self._probe_space.without(directions)
        self.space, self.step = left, self.step + 1
        self.removed = self.eraser.read[done:]
        del self.W, self._next


def inlp_steps(
    train: Rows,
    dev: Rows,
    n_steps: int | None = None,
    groups: Family = "gerry",
    variant: Variant = "principal",
    C: float = 1.0,
    positives_only: bool = False,
    progress: Progress = silent,
) -> Iterator[InlpStep]:
    """Yield each step from 0 as soon as it is ready, measured on dev. `C` regularises the probes."""
    need_both_classes(train.y, "training")
    need_both_classes(dev.y, "dev")
    gerry, dev_groups = train.groups, dev.groups
    positives = train.y if positives_only else None
    run = Projector(train.X, find_groups(train.Z, groups), n_steps, variant, C, positives, train.y)
    leakage = Leakage(run.features, gerry, dev.X, dev_groups)
    fresh = Probes(run.features, leakage.groups, C) if positives_only or groups != "gerry" else None
    for step in run.steps(progress):
        model = run.model(train.y)
        single, intersection = leakage.worst(
            fresh.fit(run.space, run.heartbeat) if fresh else run.W[leakage.measured]
        )
        predictions = model.predict(dev.X)
        yield InlpStep(
            step=step,
            rank=run.space.rank,
            removed=run.removed,
            single_leak=single,
            intersection_leak=intersection,
            model=model,
            predictions=predictions,
            audit=audit_groups(dev.y, predictions, dev_groups),
            stopped=run.stopped,
            ruined=run.ruined,
        )

"""Iterative nullspace projection (Ravfogel et al., ACL 2020; Subramanian et al., EMNLP 2021).

Each step fits a probe for every group, stacks their weights as W, and projects the rows away from
W's whole row space ("naive") or from its first right singular vector alone ("principal"). This
hides groups from linear probes only.

The rows are never rewritten: fitting on projected rows is the same as keeping the weights at right
angles to what was removed.
"""

from collections.abc import Callable, Iterator
from functools import partial
from numbers import Integral

import numpy as np
import torch

from fairviz.debias.auditing import audit
from fairviz.debias.features import Features, Space, array, standardise, tensor
from fairviz.debias.groups import Family, Groups, find_groups
from fairviz.debias.logistic import fit_head
from fairviz.debias.model import Eraser, Model
from fairviz.debias.probes import Leakage, Probes
from fairviz.debias.rows import Rows, need_both_classes
from fairviz.debias.steps import VARIANTS, Step, Variant
from fairviz.errors import InputError
from fairviz.progress import Progress, silent

_NAIVE_CUT = 1e-7  # of W's largest singular value: its rank as far as float32 can tell


class Projector:
    """INLP under way. With a mask of `positives`, the probes see only those rows."""

    def __init__(
        self,
        X: np.ndarray,
        groups: Groups,
        n_steps: int,
        variant: Variant,
        C: float = 1.0,
        positives: np.ndarray | None = None,
    ) -> None:
        if variant not in VARIANTS:
            raise InputError(f"variant must be one of {', '.join(VARIANTS)}, not {variant!r}.")
        if not isinstance(n_steps, Integral) or n_steps < 0:
            raise InputError(f"The number of steps must be a whole number, 0 or more, not {n_steps!r}.")
        self.features: Features = standardise(X)
        self.space: Space = self.features.space  # what is left
        if positives is None:
            self._probes: Probes = Probes(self.features, groups, C)
        else:
            self._probes = Probes(standardise(X[positives], self.features.scale), groups.take(positives), C)
        self._probe_space: Space = self._probes.features.space
        self._naive: bool = variant == "naive"
        self._basis: np.ndarray = np.empty(
            (self.space.rank if self._naive else min(self.space.rank, n_steps), X.shape[1])
        )
        self._head: torch.Tensor | None = None

    @property
    def eraser(self) -> Eraser:
        """Every direction removed so far. All steps' erasers are views of one basis."""
        removed = self._basis[: self.features.space.rank - self.space.rank]
        return Eraser(removed, removed)

    def probe(self, heartbeat: Callable[[], None] = lambda: None) -> torch.Tensor:
        """W, on what is left."""
        return self._probes.fit(self._probe_space, heartbeat)

    def reason_to_stop(self, W: torch.Tensor) -> str | None:
        if self.space.rank == 0:
            return "No dimension is left: every row now looks the same."
        if not W.any():
            return "Nothing is left to remove: no probe finds any direction that sets a group apart."
        return None

    def remove(self, W: torch.Tensor) -> np.ndarray:
        """Take one step. Gives its directions, each signed so that its largest entry is positive."""
        axes, done = self._probe_space.axes, len(self.eraser.read)
        _, sizes, right = torch.linalg.svd(W.double() @ axes.T, full_matrices=False)
        directions = (right[sizes > _NAIVE_CUT * sizes[0]] if self._naive else right[:1]) @ axes
        directions *= directions.gather(1, directions.abs().argmax(1, keepdim=True)).sign()
        self._basis[done : done + len(directions)] = array(directions)
        shared = self._probe_space is self.space
        self.space = self.space.without(directions)
        self._probe_space = self.space if shared else self._probe_space.without(directions)
        return self.eraser.read[done:]

    def model(self, y: np.ndarray) -> Model:
        """The eraser, with the task's head retrained on what is left."""
        self._head = fit_head(self.features, tensor(y), self.space, self._head)
        return self.features.model(self._head, self.eraser)


def inlp_steps(
    train: Rows,
    dev: Rows,
    n_steps: int = 10,
    groups: Family = "gerry",
    variant: Variant = "principal",
    C: float = 1.0,
    positives_only: bool = False,
    progress: Progress = silent,
) -> Iterator[Step]:
    """Yield each step from 0 as soon as it is ready, measured on dev. `C` regularises the probes."""
    need_both_classes(train.y, "training")
    need_both_classes(dev.y, "dev")
    gerry, dev_groups = find_groups(train.Z), find_groups(dev.Z)
    run = Projector(
        train.X, find_groups(train.Z, groups), n_steps, variant, C, train.y if positives_only else None
    )
    leakage = Leakage(run.features, gerry, dev.X, dev_groups)
    fresh = Probes(run.features, leakage.groups, C) if positives_only or groups != "gerry" else None
    removed = run.eraser.read
    for step in range(n_steps + 1):
        heartbeat = partial(progress, step / (n_steps + 1), f"Fitting probes for step {step}")
        heartbeat()
        model, W = run.model(train.y), run.probe(heartbeat)
        single, intersection = leakage.worst(
            fresh.fit(run.space, heartbeat) if fresh else W[leakage.measured]
        )
        predictions, stopped = model.predict(dev.X), run.reason_to_stop(W)
        yield Step(
            step=step,
            rank=run.space.rank,
            removed=removed,
            single_leak=single,
            intersection_leak=intersection,
            model=model,
            predictions=predictions,
            audit=audit(dev.y, predictions, dev_groups),
            stopped=stopped,
        )
        if stopped or step == n_steps:
            return
        removed = run.remove(W)

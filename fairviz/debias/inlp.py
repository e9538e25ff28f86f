"""Iterative nullspace projection (Ravfogel et al., ACL 2020; Subramanian et al., EMNLP 2021).

Each step fits a probe for every group, stacks their weights as W, and projects the rows away from
W's whole row space ("naive") or from its first right singular vector alone ("principal"). This
hides groups from linear probes only.

The rows are never rewritten: fitting on projected rows is the same as keeping the weights at right
angles to what was removed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Integral

import numpy as np
import torch

from fairviz.debias.auditing import audit
from fairviz.debias.features import Features, Space, array, standardise, tensor
from fairviz.debias.groups import Family, find_groups
from fairviz.debias.logistic import fit_head
from fairviz.debias.model import Eraser, Model
from fairviz.debias.probes import Leakage, Probes
from fairviz.debias.rows import Rows, need_both_classes
from fairviz.debias.steps import VARIANTS, Step, Variant
from fairviz.errors import InputError
from fairviz.progress import Progress, silent

_NAIVE_CUT = 1e-4  # of W's largest singular value


@dataclass(frozen=True, eq=False)
class Projection:
    """One step, before anything is measured on dev."""

    space: Space  # what is left
    removed: np.ndarray
    model: Model
    probes: torch.Tensor  # fitted on what is left
    stopped: str | None
    heartbeat: Callable[[], None]


def projections(
    train: Rows,
    features: Features,
    n_steps: int,
    groups: Family,
    variant: Variant,
    C: float = 1.0,
    positives_only: bool = False,
    progress: Progress = silent,
) -> Iterator[Projection]:
    """Step 0, then each of `n_steps` projections, or fewer if nothing is left to remove."""
    if variant not in VARIANTS:
        raise InputError(f"variant must be one of {', '.join(VARIANTS)}, not {variant!r}.")
    if not isinstance(n_steps, Integral) or n_steps < 0:
        raise InputError(f"The number of steps must be a whole number, 0 or more, not {n_steps!r}.")
    need_both_classes(train.y, "training")
    space, y, found = features.space, tensor(train.y), find_groups(train.Z, groups)
    if positives_only:
        probes = Probes(standardise(train.X[train.y], features.scale), found.take(train.y), C)
    else:
        probes = Probes(features, found, C)
    probe_space = probes.features.space

    # Every step's eraser is a view of this one basis.
    basis = np.empty((space.rank if variant == "naive" else min(space.rank, n_steps), train.X.shape[1]))
    before = done = 0
    for step in range(n_steps + 1):
        heartbeat = partial(progress, step / (n_steps + 1), f"Fitting probes for step {step}")
        weights = probes.fit(probe_space, heartbeat)
        model = features.model(fit_head(features, y, space), Eraser(basis[:done], basis[:done]))
        stopped = _reason_to_stop(space, weights)
        yield Projection(space, basis[before:done], model, weights, stopped, heartbeat)
        if stopped or step == n_steps:
            return
        directions = _directions(weights, probe_space, variant)
        before, done = done, done + len(directions)
        basis[before:done] = array(directions)
        space = space.without(directions)
        probe_space = probe_space.without(directions) if positives_only else space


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
    need_both_classes(dev.y, "dev")
    gerry, dev_groups = find_groups(train.Z), find_groups(dev.Z)
    features = standardise(train.X)
    leakage = Leakage(features, gerry, dev.X, dev_groups)
    fresh = Probes(features, gerry, C) if positives_only or groups != "gerry" else None
    for step, each in enumerate(
        projections(train, features, n_steps, groups, variant, C, positives_only, progress)
    ):
        single, intersection = leakage.worst(fresh.fit(each.space, each.heartbeat) if fresh else each.probes)
        predictions = each.model.predict(dev.X)
        yield Step(
            step=step,
            rank=each.space.rank,
            removed=each.removed,
            single_leak=single,
            intersection_leak=intersection,
            model=each.model,
            predictions=predictions,
            audit=audit(dev.y, predictions, dev_groups),
            stopped=each.stopped,
        )


def _reason_to_stop(space: Space, weights: torch.Tensor) -> str | None:
    if space.rank == 0:
        return "No dimension is left: every row now looks the same."
    if not weights.any():
        return "Nothing is left to remove: no probe finds any direction that sets a group apart."
    return None


def _directions(weights: torch.Tensor, space: Space, variant: Variant) -> torch.Tensor:
    """The directions to remove, each signed so that its largest entry is positive."""
    _, sizes, right = torch.linalg.svd(weights.double() @ space.axes.T, full_matrices=False)
    directions = (right[:1] if variant == "principal" else right[sizes > _NAIVE_CUT * sizes[0]]) @ space.axes
    return directions * directions.gather(1, directions.abs().argmax(1, keepdim=True)).sign()

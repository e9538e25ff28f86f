"""Many logistic regressions on the same rows, solved as one matrix problem.

Each minimises sum_i logloss(w'x_i + b, t_i) + |w|^2 / 2C, as scikit-learn does, by its own L-BFGS.
They share the two matrix products of an iteration. The Hessian is close to mean(p(1-p)) X'X + I/C,
which is diagonal along the axes of a `Subspace`, and that preconditions them at no cost.
"""

import warnings
from collections.abc import Callable

import torch
from torch import Tensor
from torch.linalg import vecdot

from fairviz.debias.model import Model
from fairviz.debias.rows import Rows, need_both_classes
from fairviz.debias.training.features import Features, Subspace, standardise, tensor
from fairviz.debias.training.torch_state import default_modes

TOLERANCE = 1e-2  # error left in the weights, relative to their size
_MEMORY = 12
_MAX_ITERATIONS = 300


class Coordinates:
    """Weights along the axes of a space, then an intercept: a row for each model."""

    def __init__(self, X: Tensor, space: Subspace, C: float = 1.0) -> None:
        self.X = X
        self.axes = torch.block_diag(space.axes.float(), X.new_ones(1, 1))
        self.ridge = torch.cat([X.new_full((space.rank,), 1 / C), X.new_zeros(1)])
        self._scatter = torch.cat([space.scatter.float(), X.new_full((1,), len(X))])

    def logits(self, weights: Tensor) -> Tensor:
        full = weights @ self.axes
        return torch.addmm(full[:, -1:], full[:, :-1], self.X.T)

    def gradient(self, weights: Tensor, errors: Tensor) -> Tensor:
        """From the loss's derivative in each logit."""
        return (
            torch.cat([errors @ self.X, errors.sum(1, keepdim=True)], 1) @ self.axes.T + self.ridge * weights
        )

    def hessian(self, curvature: Tensor) -> Tensor:
        """Its diagonal, were the loss to bend by this much at every row."""
        return curvature * self._scatter + self.ridge


@default_modes()
def fit_logistic(
    features: Features,
    space: Subspace,
    targets: Tensor,
    C: float = 1.0,
    start: Tensor | None = None,
    tolerance: float = TOLERANCE,
    heartbeat: Callable[[], None] = lambda: None,
) -> Tensor:
    """For each row of 0/1 `targets`, weights within `space` followed by an intercept.

    Each target has both values. `start` is an earlier answer, in this or a wider space.
    """
    X, rate = features.X, targets.mean(1, keepdim=True)
    at = Coordinates(X, space, C)
    if start is None:
        weights = X.new_zeros(len(targets), space.rank + 1)
        weights[:, -1:] = rate.logit()
    else:
        # What the start loses in this space, the directions correlated with it partly make up.
        whole, weights, bend = Coordinates(X, features.space, C), start @ at.axes.T, 0.7 * rate * (1 - rate)
        lost = (start - weights @ at.axes) @ whole.axes.T
        weights += (lost * whole.hessian(bend)) @ whole.axes @ at.axes.T / at.hessian(bend)
    logits = at.logits(weights)
    p = logits.sigmoid()
    gradient = at.gradient(weights, p - targets)

    answer, active = weights.clone(), torch.arange(len(targets), device=X.device)
    history: list[tuple[Tensor, Tensor]] = []
    for _ in range(_MAX_ITERATIONS):
        heartbeat()
        variance = p.addcmul_(p, p, value=-1)
        hessian = at.hessian(variance.mean(1, keepdim=True).clamp(min=1e-9))
        if history:  # the last step tells how far the guess's scale is out
            moved, turned = history[-1]
            out_by = vecdot(turned, turned / hessian) / vecdot(moved, turned).clamp(min=1e-20)
            hessian *= out_by.clamp(0.1, 10)[:, None]
        direction = -_solve(gradient, hessian, history)
        slope = vecdot(gradient, direction)
        far = direction[:, :-1].norm(dim=1) > tolerance * weights[:, :-1].norm(dim=1)
        going = (far | (direction[:, -1].abs() > tolerance)) & (-slope > 1e-7)
        answer[active] = weights + direction * ~going[:, None]  # a last small step needs no checking
        if not going.any():
            break
        if going.sum() <= 0.9 * len(going):  # dropping the finished ones copies, so wait for a few
            active, weights, gradient, direction, slope, logits, variance, targets = (
                each[going]
                for each in (active, weights, gradient, direction, slope, logits, variance, targets)
            )
            history = [(moved[going], turned[going]) for moved, turned in history]

        along = at.logits(direction)
        curvature = variance.mul_(along).mul_(along).sum(1) + vecdot(at.ridge * direction, direction)
        step = (-slope / curvature.clamp(min=1e-30)).clamp(0, 4)[:, None]  # one Newton step along the line
        logits.addcmul_(along, step)
        for _ in range(30):
            p = torch.sigmoid(logits, out=variance)
            moved = step * direction
            new_gradient = at.gradient(weights + moved, p - targets)
            overshot = (vecdot(new_gradient, direction) > 0.9 * slope.abs() + 1e-7)[:, None]
            if not overshot.any():
                break
            logits.addcmul_(along, -0.5 * step * overshot)
            step = torch.where(overshot, step / 2, step)
        history = [*history[1 - _MEMORY :], (moved, new_gradient - gradient)]
        weights, gradient = weights + moved, new_gradient
    else:
        warn_unconverged(
            f"A logistic regression did not converge in {_MAX_ITERATIONS} iterations, so its weights are "
            "approximate. Bring the features to similar scales, or lower C."
        )
    return answer @ at.axes


def warn_unconverged(message: str) -> None:
    from sklearn.exceptions import ConvergenceWarning  # slow to import, and seldom needed

    warnings.warn(message, ConvergenceWarning, stacklevel=3)


def _solve(gradient: Tensor, hessian: Tensor, history: list[tuple[Tensor, Tensor]]) -> Tensor:
    """L-BFGS's two-loop recursion, for every row at once, from a diagonal Hessian."""
    if not history:
        return gradient / hessian
    moved, turned = history[-1]
    curvature = vecdot(moved, turned)[:, None]
    inverse = torch.where(curvature > 1e-20, 1 / curvature, 0)
    share = inverse * vecdot(moved, gradient)[:, None]
    inner = _solve(gradient - share * turned, hessian, history[:-1])
    return inner + moved * (share - inverse * vecdot(turned, inner)[:, None])


def fit_head(
    features: Features,
    y: Tensor,
    space: Subspace | None = None,
    start: Tensor | None = None,
    C: float | None = None,
) -> Tensor:
    """The task's own logistic regression."""
    starts = None if start is None else start[None]
    return fit_logistic(
        features, space or features.space, y[None], C or features.head_C, starts, TOLERANCE / 20
    )[0]


def fit_baseline(train: Rows) -> Model:
    """Logistic regression with no regard to fairness: what every method is measured against."""
    need_both_classes(train.y, "training")
    features = standardise(train.X)
    return features.model(fit_head(features, tensor(train.y)))

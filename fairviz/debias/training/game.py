"""Bias-constrained training as a two-player game (Cotter et al., JMLR 2019).

    minimise the log loss, subject to gamma_g |TPR_g - TPR| <= slack for every group g

The model descends the Lagrangian, with a sigmoid standing in for each 0/1 prediction. The
multipliers ascend on the true rates and stay non-negative. Each slack is one row of a weight
matrix, so a whole grid shares the two matrix products of a round.

Three things keep the game from diverging: the model's step is preconditioned by the rows'
covariance; a group's dual step is in proportion to its positives; and the model answers to
multipliers that look some rounds ahead (an augmented Lagrangian).
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import softplus

from fairviz.debias.audit.metrics import gaps, macro_f1, near_constant
from fairviz.debias.groups import Groups
from fairviz.debias.training.features import Features, array, indices, tensor
from fairviz.debias.training.logistic import Coordinates, fit_head
from fairviz.debias.training.torch_state import default_modes
from fairviz.progress import Progress

ROUNDS = 200
RECORDED = np.arange(0, ROUNDS + 1, 4)  # the rounds whose multipliers are kept
FLOOR = 0.9  # of the unconstrained model's F1 and TPR on train, for an iterate that misses the slack
LEAST_F1 = 0.8  # below this share, meeting the slack does not count
_SHARPNESS = 4.0
_MOMENTUM = 0.6
_DUAL_STEP = 1.0
_LOOK_AHEAD = 3.0
_AIM = 0.9  # multipliers near their answer from outside, so they aim a little inside the band
_GROW, _SHRINK, _MOST = 1.08, 0.7, 100.0


@dataclass(frozen=True, eq=False)
class Games:
    """Every iterate of every game, indexed [game, round], with its figures on train."""

    start: torch.Tensor  # the unconstrained model
    weights: torch.Tensor  # over the features, then the intercept
    loss: np.ndarray
    reached: np.ndarray
    f1_share: np.ndarray  # of the F1 at the start of its game
    tpr_share: np.ndarray
    near_constant: np.ndarray
    multipliers: np.ndarray  # [game, recorded round, group]; positive where TPR is being pulled up

    def pick(self, slack: float, games: np.ndarray) -> tuple[int, int]:
        """Among these games, the lowest-loss iterate that meets the slack, or else the nearest to it."""
        reached, share = self.reached[games], self.f1_share[games]
        sound = ~self.near_constant[games] | (np.arange(ROUNDS + 1) == 0)
        meets = sound & (share >= LEAST_F1) & (reached <= slack)
        if meets.any():
            cost = np.where(meets, self.loss[games], np.inf)
        else:
            # A tiny group that is never found comes nearer only as everyone else is found less.
            cost = np.where(sound & (np.minimum(share, self.tpr_share[games]) >= FLOOR), reached, np.inf)
        game, round_ = divmod(int(cost.argmin()), ROUNDS + 1)
        return int(games[game]), round_


class _Multipliers:
    """The dual player. A multiplier is held as the pull that it puts on each of its group's positives."""

    def __init__(self, groups: Groups, y: np.ndarray, allowed: np.ndarray) -> None:
        self._cells, self._aim = groups.cells, _AIM * allowed
        self._shares = groups.count(y)[:, None] / y.sum()
        self._step = _DUAL_STEP / y.mean() / groups.cells.sum(axis=0).max()
        self._pulls = np.zeros((2, *allowed.shape))  # on a TPR that is too low, and on one too high
        self._gain = np.ones(allowed.shape)
        self._last = np.zeros(allowed.shape)

    @property
    def net(self) -> np.ndarray:
        """Each group's weight on its gap, for each positive."""
        return (self._pulls[0] - self._pulls[1]) * self._shares

    def ascend(self, gap: np.ndarray) -> np.ndarray:
        """Step on the true gaps, and give the pull on a positive of each cell in each game."""
        outside = np.sign(gap) * (np.abs(gap) > self._aim)
        stuck = outside * self._last > 0  # a group that stays outside is pulled harder and harder
        self._gain = np.clip(self._gain * np.where(stuck, _GROW, _SHRINK), 1, _MOST)
        self._last = outside
        ascent = self._step * self._gain * (np.stack([-gap, gap]) - self._aim)
        self._pulls = np.maximum(self._pulls + ascent, 0)
        up, down = np.maximum(self._pulls + _LOOK_AHEAD * ascent, 0)
        return self._cells.T @ (up - down) - ((up - down) * self._shares).sum(axis=0)


@default_modes()
def play(
    features: Features,
    y: np.ndarray,
    groups: Groups,
    gamma: np.ndarray,
    C: float,
    slacks: np.ndarray,
    class_weights: np.ndarray,
    progress: Progress,
) -> Games:
    """From the unconstrained model, play a game for each slack and weight of the positive class."""
    at, dual = Coordinates(features.X, features.space, C), _Multipliers(groups, y, slacks / gamma[:, None])
    targets, slot, counted = tensor(y), indices(groups.cell * 2 + y), groups.per_cell(y)[:, None]
    positives, cell = indices(np.flatnonzero(y)), indices(groups.cell[y])
    row_weights = 1 + tensor(class_weights - 1)[:, None] * targets
    start = fit_head(features, targets, C=C)
    weights = (start @ at.axes.T).repeat(len(slacks), 1)
    weights[:, -1] += tensor(np.log(class_weights))
    velocity = torch.zeros_like(weights)

    # Set aside at once: small results kept between a round's large temporaries would fragment the heap.
    iterates = weights.new_empty(len(slacks), ROUNDS + 1, weights.shape[1])
    figures = np.empty((ROUNDS + 1, 4, len(slacks)))
    multipliers = np.empty((len(RECORDED), len(gamma), len(slacks)), np.float32)
    for round_ in range(ROUNDS + 1):
        progress(round_ / ROUNDS, "Training under the constraints")
        logits = at.logits(weights)
        called = logits.new_zeros(len(slacks), 2 * len(counted)).index_add_(1, slot, (logits > 0).float())
        false_alarms, hits = array(called).T.reshape(len(counted), 2, -1).swapaxes(0, 1)
        gap = gaps(groups.cells, counted, hits)
        loss = array(torch.linalg.vecdot(softplus(logits).addcmul_(logits, targets, value=-1), row_weights))
        iterates[:, round_] = weights
        figures[round_] = loss, (gamma[:, None] * np.abs(gap)).max(axis=0), false_alarms.sum(0), hits.sum(0)
        if round_ in RECORDED:
            multipliers[np.searchsorted(RECORDED, round_)] = dual.net * y.mean() / gamma[:, None]

        pull = dual.ascend(gap)
        soft = torch.sigmoid(_SHARPNESS * logits.index_select(1, positives))
        errors = logits.sigmoid_().sub_(targets).mul_(row_weights)
        errors.index_add_(1, positives, soft * (soft - 1) * tensor(_SHARPNESS * pull.T).index_select(1, cell))
        # A sigmoid's second derivative is at most 0.1.
        extra_curvature = 0.1 * _SHARPNESS**2 * (np.abs(pull) * counted).sum(axis=0) / len(y)
        curvature = row_weights.mean(1) / 4 + tensor(extra_curvature)
        velocity = _MOMENTUM * velocity - at.gradient(weights, errors) / at.hessian(curvature[:, None])
        weights = weights + velocity

    loss, reached, false_alarms, hits = figures.transpose(1, 2, 0)
    f1 = macro_f1(np.array([[(~y).sum() - false_alarms, false_alarms], [y.sum() - hits, hits]]))
    return Games(
        start=start,
        weights=iterates @ at.axes,
        loss=loss,
        reached=reached,
        f1_share=f1 / f1[:, :1],
        tpr_share=(hits + 1) / (hits[:, :1] + 1),
        near_constant=near_constant(hits / y.sum(), false_alarms / (~y).sum()),
        multipliers=multipliers.transpose(2, 0, 1),
    )

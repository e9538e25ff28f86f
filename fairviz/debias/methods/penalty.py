"""Training with a penalty on the average violation, which is the figure that models are chosen by.

    minimise the class-weighted log loss + strength x mean_g sqrt(soft gap_g^2 + noise_g)

A soft gap uses a sigmoid for each prediction. noise_g shrinks with the group's positives, so gaps
that a small group would show by chance are hardly chased.

The penalised head is linear in the features, or in a network's log-odds for the label and its
chances for each cell of the attributes. The second is a threshold for each guessed group,
the form that the best classifier takes when attributes are unknown at prediction (Menon and
Williamson, FAT* 2018). It is fitted on held-out outputs, with two weights a cell.
"""

from collections.abc import Iterator

import numpy as np
import torch
from scipy.special import softmax
from torch.nn.functional import binary_cross_entropy_with_logits

from fairviz.debias.groups import Family, Groups, find_groups
from fairviz.debias.model import Guess, Model
from fairviz.debias.rows import Rows
from fairviz.debias.training.features import array, indices, standardise, tensor
from fairviz.debias.training.network import Network
from fairviz.debias.training.torch_state import default_modes
from fairviz.progress import Progress, silent

STRENGTHS = (0.5, 1.0, 1.5, 2.0, 2.4, 2.8, 3.2, 3.7, 4.5, 6.0)
_POSITIVE_SHARE = 0.7  # of the loss; gaps are smaller where TPR is high
_NOISE = 0.05  # the variance of one soft prediction
_SHIFT_SCALE, _SLOPE_SCALE = 8.0, 4.0  # bring the cells' inputs to about the spread of the log-odds
_ITERATIONS = 25


@default_modes()
def penalised_models(train: Rows, groups: Family, progress: Progress = silent) -> list[Model]:
    """A linear model for each of STRENGTHS."""
    features, found = standardise(train.X), find_groups(train.Z, groups)
    return [features.model(weights) for weights in _path(features.X, train.y, found, 0.02, progress)]


@default_modes()
def guessing_models(
    train: Rows, groups: Family, network: Network, progress: Progress = silent
) -> list[Model]:
    """For each of STRENGTHS, the network with a shift and a slope for each guessed cell."""
    odds, chances = network.held_out[:, :1], softmax(network.held_out[:, 1:], axis=1)
    inputs = np.hstack([odds, _SHIFT_SCALE * chances, _SLOPE_SCALE * chances * odds])
    centre, models = inputs.mean(axis=0, dtype=float), []
    for fitted in map(
        array, _path(tensor(inputs - centre), train.y, find_groups(train.Z, groups), 0.001, progress)
    ):
        shifts, slopes = fitted[1:-1].reshape(2, -1)
        guess = Guess(
            weights=network.weights[1:],
            bias=network.bias[1:],
            shifts=_SHIFT_SCALE * shifts + fitted[-1] - fitted[:-1] @ centre,  # the chances sum to 1
            slopes=_SLOPE_SCALE * slopes + fitted[0],
        )
        models.append(
            Model(
                network.mean, network.weights[0], float(network.bias[0]), hidden=network.hidden, guess=guess
            )
        )
    return models


def _path(
    X: torch.Tensor, y: np.ndarray, groups: Groups, ridge: float, progress: Progress
) -> Iterator[torch.Tensor]:
    """Weights and intercept at each strength, each starting from the last."""
    groups = groups.with_any(y)
    sizes = groups.count(y)
    to_gaps = tensor(groups.cells.toarray() / sizes[:, None] - 1 / y.sum())
    targets, positives, cell = tensor(y), indices(np.flatnonzero(y)), indices(groups.cell[y])
    row_weights = tensor(np.where(y, _POSITIVE_SHARE / y.mean(), (1 - _POSITIVE_SHARE) / (1 - y.mean())))
    noise = tensor(_NOISE / sizes)
    weights = X.new_zeros(X.shape[1] + 1, requires_grad=True)

    for done, strength in enumerate(STRENGTHS):

        def objective(strength: float = strength, done: int = done) -> torch.Tensor:
            progress(done / len(STRENGTHS), "Training with a penalty on the gaps")
            weights.grad = None
            logits = X @ weights[:-1] + weights[-1]
            soft_hits = X.new_zeros(to_gaps.shape[1], dtype=torch.float64)
            soft_hits = soft_hits.index_add(0, cell, logits[positives].sigmoid().double())
            violation = ((to_gaps @ soft_hits.float()) ** 2 + noise).sqrt().mean()
            loss = binary_cross_entropy_with_logits(logits, targets, row_weights)
            total = loss + ridge / 2 * weights[:-1].square().sum() + strength * violation
            total.backward()
            return total.detach()

        torch.optim.LBFGS([weights], max_iter=_ITERATIONS, line_search_fn="strong_wolfe").step(objective)
        yield weights.detach().clone()

"""One hidden layer of 300 ReLUs, trained to predict both the label and the row's cell of the attributes.

The second task leaves the layer able to tell groups apart, which is what lets an output layer
trained afterwards treat them evenly. The layer is trained once and shared by every slack.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, linear

from fairviz.debias.features import DEVICE, array, indices, standardise, tensor
from fairviz.debias.groups import find_groups
from fairviz.debias.model import Hidden
from fairviz.debias.rows import Rows
from fairviz.progress import Progress, silent

UNITS = 300
_MAX_CELLS = 64  # the rarer ones are guessed as one
_BATCH = 256
_EPOCHS = 20
_STEPS = (200, 2_500)  # at least, and at most
_MASKS = 4_096  # dropout masks are drawn once and reused, since drawing costs more than the step


@dataclass(frozen=True, eq=False)
class Network:
    """In the user's units. Output 0 is the label's log-odds, and the others are the cells' logits."""

    mean: np.ndarray
    hidden: Hidden
    weights: np.ndarray  # outputs x units
    bias: np.ndarray

    def units(self, X: np.ndarray) -> np.ndarray:
        """The hidden layer's values for many rows, by matrix products."""
        weights, bias = tensor(self.hidden.weights), tensor(self.hidden.bias)
        blocks = (tensor(X[start : start + _MASKS] - self.mean) for start in range(0, len(X), _MASKS))
        return np.concatenate([linear(block, weights, bias).relu_().cpu().numpy() for block in blocks])


def fit_network(train: Rows, seed: int = 0, progress: Progress = silent) -> Network:
    """Train with AdamW and dropout. The cells of positives count most, since TPR concerns only them."""
    groups, features, rng = find_groups(train.Z), standardise(train.X), np.random.default_rng(seed)
    commonest_first = np.argsort(-groups.per_cell(train.y), kind="stable")
    cell = indices(np.minimum(commonest_first.argsort(), _MAX_CELLS - 1)[groups.cell])
    X, y = features.X, tensor(train.y)
    (n, d), outputs = X.shape, 1 + min(len(commonest_first), _MAX_CELLS)

    shapes = [((UNITS, d), d), ((UNITS,), d), ((outputs, UNITS), UNITS), ((outputs,), UNITS)]
    parameters = [
        tensor(rng.uniform(-1, 1, shape) / fan_in**0.5).requires_grad_() for shape, fan_in in shapes
    ]
    inner, inner_bias, outer, outer_bias = parameters
    keep_inputs = _masks(rng, d, min(0.2, d / 1_000))  # a few columns have none to spare
    keep_units = _masks(rng, UNITS, 0.5)

    steps = int(np.clip(_EPOCHS * n // _BATCH, *_STEPS))
    order = indices(np.concatenate([rng.permutation(n) for _ in range(steps * _BATCH // n + 1)]))
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    for step, rows in enumerate(order.split(_BATCH)[:steps]):
        if step % 50 == 0:
            progress(step / steps, "Training the hidden layer")
        first, second = rng.integers(_MASKS - _BATCH, size=2)
        with torch.enable_grad():
            units = linear(X[rows] * keep_inputs[first : first + _BATCH], inner, inner_bias).relu()
            out = linear(units * keep_units[second : second + _BATCH], outer, outer_bias)
            guessing = cross_entropy(out[:, 1:], cell[rows], reduction="none") * (0.2 + y[rows])
            loss = binary_cross_entropy_with_logits(out[:, 0], y[rows]) + guessing.mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    hidden = Hidden((array(inner) / features.scale).astype(np.float32), array(inner_bias).astype(np.float32))
    return Network(features.mean, hidden, array(outer), array(outer_bias))


def _masks(rng: np.random.Generator, width: int, dropped: float) -> torch.Tensor:
    return torch.from_numpy(rng.random((_MASKS, width), np.float32) >= dropped).to(DEVICE) / (1 - dropped)

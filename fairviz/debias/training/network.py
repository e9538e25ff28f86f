"""One hidden layer of 300 ReLUs, trained to predict both the label and the row's cell of the attributes.

The second task leaves the layer able to tell groups apart, which is what lets an output layer
trained afterwards treat them evenly. The layer is trained once and shared by every slack.

Its units form five subnetworks whose outputs are averaged, and each is trained without a fifth of the rows.
So every training row has outputs from a subnetwork that never saw it. Those show the gaps that new rows
will show, where the fitted outputs would understate them.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, linear

from fairviz.debias.model import Hidden
from fairviz.debias.rows import Rows
from fairviz.debias.training.features import DEVICE, array, indices, standardise, tensor
from fairviz.debias.training.torch_state import default_modes
from fairviz.errors import InputError
from fairviz.progress import Progress, silent

UNITS = 300
_SUBNETS = 5
_MAX_CELLS = 64  # the rarer ones are guessed as one
_BATCH = 512
_EPOCHS = 20
_STEPS = (100, 2_000)  # at least, and at most
_BLOCK = 4_096


@dataclass(frozen=True, eq=False)
class Network:
    """In the user's units. Output 0 is the label's log-odds, and the others are the cells' logits."""

    mean: np.ndarray
    hidden: Hidden
    weights: np.ndarray  # outputs x units
    bias: np.ndarray
    held_out: np.ndarray  # training rows x outputs

    @default_modes()
    def units(self, X: np.ndarray) -> np.ndarray:
        """The hidden layer's values for many rows, by matrix products."""
        weights, bias = tensor(self.hidden.weights), tensor(self.hidden.bias)
        values = np.empty((len(X), UNITS), np.float32)
        for at in range(0, len(X), _BLOCK):
            values[at : at + _BLOCK] = (
                linear(tensor(X[at : at + _BLOCK] - self.mean), weights, bias).relu_().cpu()
            )
        return values


@default_modes()
def fit_network(train: Rows, seed: int = 0, progress: Progress = silent) -> Network:
    """Train with AdamW and dropout. The cells of positives count most, since TPR concerns only them."""
    groups, features, rng = train.groups, standardise(train.X), np.random.default_rng(seed)
    commonest_first = np.argsort(-groups.per_cell(train.y), kind="stable")
    cell = indices(np.minimum(commonest_first.argsort(), _MAX_CELLS - 1)[groups.cell])
    if not 1e-30 < features.scale < 1e30:
        raise InputError(
            f"The features vary by about {features.scale:.0e}, beyond a network's range. Rescale them."
        )
    # A column in far larger units than the rest would drown them, so it is shrunk.
    shrunk = np.maximum(features.spread / (30 * features.typical_spread), 1)
    shrunk *= np.sqrt(np.mean((features.spread / shrunk) ** 2)) or 1.0
    X, y = features.X.div_(tensor(shrunk)), tensor(train.y)
    (n, d), outputs, width = X.shape, 1 + min(len(commonest_first), _MAX_CELLS), UNITS // _SUBNETS
    fold = indices(rng.permutation(n) % _SUBNETS)  # the subnetwork that never sees each row
    sees = tensor(1 - np.eye(_SUBNETS))

    shapes = [
        ((UNITS, d), d),
        ((UNITS,), d),
        ((_SUBNETS, outputs, width), width),
        ((_SUBNETS, outputs, 1), width),
    ]
    parameters = [
        tensor(rng.uniform(-1, 1, shape) / fan_in**0.5).requires_grad_() for shape, fan_in in shapes
    ]
    inner, inner_bias, outer, outer_bias = parameters

    def forward(rows: torch.Tensor, kept_units: torch.Tensor | float) -> torch.Tensor:
        """Indexed [subnetwork, output, row]."""
        units = torch.addmm(inner_bias[:, None], inner, rows.T).relu() * kept_units
        return torch.baddbmm(outer_bias, outer, units.view(_SUBNETS, width, -1))

    keep_inputs = _masks(rng, (_BLOCK, d), min(0.2, d / 1_000))  # a few columns have none to spare
    keep_units = _masks(rng, (UNITS, _BLOCK), 0.2)
    steps = int(np.clip(_EPOCHS * n // _BATCH, *_STEPS))
    order = indices(np.concatenate([rng.permutation(n) for _ in range(steps * _BATCH // n + 1)]))
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, total_steps=steps)
    for step, rows in enumerate(order.split(_BATCH)[:steps]):
        progress(step / steps, "Training the hidden layer")
        first, second = rng.integers(_BLOCK - _BATCH, size=2)
        out = forward(
            X.index_select(0, rows) * keep_inputs[first : first + _BATCH],
            keep_units[:, second : second + _BATCH],
        )
        labelling = binary_cross_entropy_with_logits(
            out[:, 0], y[rows].expand(_SUBNETS, -1), reduction="none"
        )
        guessing = cross_entropy(out[:, 1:], cell[rows].expand(_SUBNETS, -1), reduction="none")
        optimiser.zero_grad()
        ((labelling + guessing * (0.1 + 0.5 * y[rows])) * sees[:, fold[rows]]).mean().backward()
        optimiser.step()
        schedule.step()

    held_out = [
        array(forward(rows, 1.0)[subnets, :, indices(np.arange(len(rows)))]).astype(np.float32)
        for rows, subnets in zip(X.split(_BLOCK), fold.split(_BLOCK), strict=True)
    ]
    return Network(
        mean=features.mean,
        hidden=Hidden(
            (array(inner) / (features.scale * shrunk)).astype(np.float32),
            array(inner_bias).astype(np.float32),
        ),
        weights=np.hstack(list(array(outer))) / _SUBNETS,
        bias=array(outer_bias).mean(axis=0)[:, 0],
        held_out=np.concatenate(held_out),
    )


def _masks(rng: np.random.Generator, shape: tuple[int, int], dropped: float) -> torch.Tensor:
    """Dropout masks to take slices of: drawing fresh ones would cost more than the rest of a step."""
    return torch.from_numpy(rng.random(shape, np.float32) >= dropped).to(DEVICE, torch.float32) / (
        1 - dropped
    )

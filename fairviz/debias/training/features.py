"""Training features, centred and scaled by one overall number, on the GPU when there is one."""

from dataclasses import dataclass

import numpy as np
import torch

from fairviz.debias.model import Eraser, Model
from fairviz.errors import InputError

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_BLOCK = 2_048


def tensor(values: np.ndarray) -> torch.Tensor:
    """A float32 copy on the device that does the training."""
    return torch.tensor(values, dtype=torch.float32, device=DEVICE)


def indices(values: np.ndarray) -> torch.Tensor:
    """Row or column numbers on that device."""
    return torch.tensor(values, dtype=torch.int64, device=DEVICE)


def array(values: torch.Tensor) -> np.ndarray:
    """A float64 copy that holds nothing of torch."""
    return np.array(values.detach().cpu().numpy(), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class Subspace:
    """The directions that weights may use: orthonormal, and uncorrelated over the training rows."""

    axes: torch.Tensor  # rank x d, float64
    scatter: torch.Tensor  # the rows' sum of squares along each axis

    @property
    def rank(self) -> int:
        return len(self.axes)

    def without(self, directions: torch.Tensor) -> "Subspace":
        """What is left at right angles to some independent directions of this space."""
        kept = torch.linalg.qr(self.axes @ directions.T, mode="complete").Q[:, len(directions) :]
        scatter, turn = torch.linalg.eigh(kept.T * self.scatter @ kept)
        return Subspace((kept @ turn).T @ self.axes, scatter.clamp(min=0))


@dataclass(frozen=True, eq=False)
class Features:
    """X is (the user's rows - mean) / scale, and `space` is its span."""

    X: torch.Tensor
    mean: np.ndarray
    scale: float
    space: Subspace
    spread: np.ndarray  # each column's deviation in X

    @property
    def typical_spread(self) -> float:
        """The median among the columns that vary."""
        return float(np.median(self.spread[self.spread > 0])) if self.spread.any() else 1.0

    @property
    def head_C(self) -> float:
        """C for the task's head: 1, or more where a few columns in large units would mute the rest."""
        return float(np.clip((5 * self.typical_spread) ** -2, 1, 1e12))

    def model(self, weights: torch.Tensor, eraser: Eraser | None = None) -> Model:
        """The model in the user's units, from weights on X followed by an intercept."""
        values = array(weights)
        return Model(self.mean, values[:-1] / self.scale, float(values[-1]), eraser=eraser)


def cell_sums(features: Features, cell: np.ndarray, cells: int) -> np.ndarray:
    """The sum of each cell's rows, taken about the mean of all."""
    sums = features.space.axes.new_zeros(cells, features.X.shape[1])
    for numbers, rows in zip(indices(cell).split(_BLOCK), features.X.split(_BLOCK), strict=True):
        sums.index_add_(0, numbers, rows.double())
    return array(sums) - np.bincount(cell, minlength=cells)[:, None] * array(sums.sum(0)) / len(cell)


def standardise(X: np.ndarray, scale: float | None = None) -> Features:
    """Centre the rows and, unless a scale is given, bring their overall deviation to 1."""
    with np.errstate(invalid="ignore"):
        mean = X.mean(axis=0, dtype=np.float64)
    if not np.isfinite(mean).all():
        raise InputError(
            f"Feature {np.isfinite(mean).argmin()} (counting from 0) is missing or infinite somewhere."
        )
    low, high = X.min(axis=0), X.max(axis=0)
    mean = np.where(low == high, low, mean)
    reach = float(np.maximum(high - mean, mean - low).max()) or 1.0  # dividing by it keeps squares finite

    scaled = torch.empty(X.shape, dtype=torch.float32, device=DEVICE)
    gram = scaled.new_zeros((X.shape[1],) * 2, dtype=torch.float64)
    for start in range(0, len(X), _BLOCK):
        block = torch.from_numpy((X[start : start + _BLOCK] - mean) / reach).to(DEVICE)
        scaled[start : start + _BLOCK] = block
        gram.addmm_(block.T, block)
    scale = scale or reach * float(gram.trace() / X.size) ** 0.5 or 1.0

    scatter, axes = torch.linalg.eigh(gram)
    offset = np.where(low == high, 0, mean / reach) * np.finfo(np.result_type(X, np.float32)).eps
    rounding = 1e-12 * scatter[-1] + len(X) * (axes.T**2 @ torch.from_numpy(offset**2).to(DEVICE))
    real = scatter > rounding  # a direction that varies by no more than rounding is not there
    space = Subspace(axes.T[real], scatter[real] * (reach / scale) ** 2)
    spread = array(gram.diagonal() / len(X)) ** 0.5 * (reach / scale)
    return Features(scaled.mul_(reach / scale), mean, scale, space, spread)

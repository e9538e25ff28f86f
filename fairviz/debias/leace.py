"""Least-squares concept erasure (Belrose et al., NeurIPS 2023).

Whiten the rows, project out the span of their covariance with the one-hot groups, and unwhiten.
Every group then has the same mean on train, so no linear probe beats a constant there, and no other
linear map achieves that while moving the rows less.
"""

import torch

from fairviz.debias.features import Features, array, indices, standardise, tensor
from fairviz.debias.groups import Family, Groups, find_groups
from fairviz.debias.logistic import fit_head
from fairviz.debias.model import Eraser, Model
from fairviz.debias.rows import Rows, need_both_classes

_BLOCK = 2_048
_CUT = 1e-6  # a correlation with the groups below this is rounding


def fit_leace(train: Rows, groups: Family = "gerry") -> Model:
    """The eraser, with a logistic head trained on what it leaves."""
    need_both_classes(train.y, "training")
    found, features = find_groups(train.Z, groups), standardise(train.X)
    read, write = erasure(features, found)
    weights = fit_head(features, tensor(train.y), features.space.without(write))
    return features.model(weights, Eraser(array(read), array(write)))


def erasure(features: Features, groups: Groups) -> tuple[torch.Tensor, torch.Tensor]:
    """The two factors of an `Eraser`."""
    axes, spread = features.space.axes, features.space.scatter.sqrt()
    sums = axes.new_zeros(groups.cells.shape[1], axes.shape[1])
    for cells, rows in zip(indices(groups.cell).split(_BLOCK), features.X.split(_BLOCK), strict=True):
        sums.index_add_(0, cells, rows.double())
    centred = array(sums) - groups.per_cell()[:, None] * array(sums.sum(0)) / len(groups.cell)
    covariance = axes.new_tensor(groups.cells @ centred / groups.count()[:, None] ** 0.5)
    _, sizes, right = torch.linalg.svd(covariance @ axes.T / spread, full_matrices=False)
    erased = right[sizes > _CUT]
    return erased / spread @ axes, erased * spread @ axes

"""Least-squares concept erasure (Belrose et al., NeurIPS 2023).

Whiten the rows, project out the span of their covariance with the one-hot groups, and unwhiten.
Every group then has the same mean on train, so no linear probe beats a constant there, and no other
linear map achieves that while moving rows of that covariance less.

The covariance that whitens is shrunk towards a sphere. With few rows for their width, the sample's
own has directions of almost no variance, and new rows would be thrown far along them. The erasure
stays exact, and the rows' total variance cannot grow, because the map is orthogonal once whitened.
"""

import torch

from fairviz.debias.groups import Family, Groups, find_groups
from fairviz.debias.model import Eraser, Model
from fairviz.debias.rows import Rows, need_both_classes
from fairviz.debias.training.features import Features, array, cell_sums, standardise, tensor
from fairviz.debias.training.logistic import fit_head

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
    centred = cell_sums(features, groups.cell, groups.cells.shape[1])
    covariance = axes.new_tensor(groups.cells @ centred / groups.count()[:, None] ** 0.5)
    _, sizes, right = torch.linalg.svd(covariance @ axes.T / spread, full_matrices=False)
    shrunk = _shrunk_scatter(features).sqrt()
    erased = torch.linalg.qr((right[sizes > _CUT] * spread / shrunk).T).Q.T
    return erased / shrunk @ axes, erased * shrunk @ axes


def _shrunk_scatter(features: Features) -> torch.Tensor:
    """The optimal linear shrinkage of Bodnar, Gupta and Parolya (arXiv:1308.2608), along each axis.

    The sphere's share is the part of the eigenvalues' dispersion that sampling alone would cause.
    """
    (n, d), scatter = features.X.shape, features.space.scatter
    total = float(scatter.sum())
    by_sampling, dispersion = total**2 / n, float(scatter.square().sum()) - total**2 / d
    share = by_sampling / dispersion if dispersion > by_sampling else 1.0
    return (1 - share) * scatter + share * total / d

"""Train a grid of bias-constrained classifiers (Subramanian et al., EMNLP 2021), and measure them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from fairviz.debias.audit.predictions import audit_groups
from fairviz.debias.groups import Family, Groups, find_groups
from fairviz.debias.methods.constrained_results import HEADS, SLACKS, Constrained, Grid, Head
from fairviz.debias.model import Model, shared_scores
from fairviz.debias.rows import Rows, need_both_classes
from fairviz.debias.training.features import standardise
from fairviz.debias.training.game import RECORDED, play
from fairviz.debias.training.network import Network, fit_network
from fairviz.errors import InputError, check_option
from fairviz.progress import Progress, part, silent

_HIDDEN_RIDGE = 0.1  # for each row; with less, 300 units meet a slack by memorising a few positives


@dataclass(frozen=True, eq=False)
class Trained:
    """The models of a grid, before they are measured."""

    baseline: Model
    models: list[Model]
    groups: Groups  # those constrained
    gamma: np.ndarray
    kept_rounds: list[int]
    multipliers: list[np.ndarray]


def gammas(groups: Groups, y: np.ndarray) -> np.ndarray:
    """Each group's size over its positives."""
    return groups.count() / groups.count(y)


def train_grid(
    train: Rows,
    slacks: Sequence[float],
    groups: Family,
    network: Network | None = None,
    use_gamma: bool = True,
    class_weights: Sequence[float] | None = None,
    progress: Progress = silent,
) -> Trained:
    """A linear head for each slack, on the features or on the network's hidden layer.

    Every iterate of the grid is a candidate for every slack.
    """
    found = find_groups(train.Z, groups).with_any(train.y)
    gamma = gammas(found, train.y) if use_gamma else np.ones(len(found))
    features = standardise(network.units(train.X) if network else train.X)
    C = 1 / (_HIDDEN_RIDGE * len(train)) if network else features.head_C
    weights = np.ones(len(slacks)) if class_weights is None else np.array(class_weights, float)
    games = play(features, train.y, found, gamma, C, np.array(slacks, float), weights, progress)
    picks = [
        games.pick(slack, np.flatnonzero(weights == weight))
        for slack, weight in zip(slacks, weights, strict=True)
    ]

    def deployable(row: torch.Tensor) -> Model:
        model = features.model(row)
        if network is None:
            return model
        bias = float(model.bias - model.mean @ model.weights)
        return replace(model, mean=network.mean, hidden=network.hidden, bias=bias)

    return Trained(
        baseline=deployable(games.start),
        models=[deployable(games.weights[pick]) for pick in picks],
        groups=found,
        gamma=gamma,
        kept_rounds=[round_ for _, round_ in picks],
        multipliers=[games.multipliers[game] for game, _ in picks],
    )


def constrained_grid(
    train: Rows,
    dev: Rows,
    slacks: Sequence[float] = SLACKS,
    groups: Family = "gerry",
    head: Head = "linear",
    use_gamma: bool = True,
    seed: int = 0,
    progress: Progress = silent,
) -> Grid:
    """Train all the slacks together. Without `use_gamma`, every group's band is the slack itself."""
    check_option("head", head, HEADS)
    if not len(slacks) or not all(slack >= 0 for slack in slacks):
        raise InputError(f"A slack must be a number, 0 or more, but these were given: {list(slacks)}.")
    need_both_classes(train.y, "training")
    need_both_classes(dev.y, "dev")
    train_groups, dev_groups = train.groups, dev.groups
    network = fit_network(train, seed, part(progress, 0, 0.5)) if head == "mlp" else None
    trained = train_grid(
        train, slacks, groups, network, use_gamma, None, part(progress, 0.5 if network else 0, 0.9)
    )

    keys, models = trained.groups.keys, [trained.baseline, *trained.models]
    on_train, on_dev = (shared_scores(models, rows.X) > 0 for rows in (train, dev))
    multipliers = [np.zeros_like(trained.multipliers[0]), *trained.multipliers]
    results = []
    for i, (slack, kept) in enumerate(zip([np.inf, *slacks], [0, *trained.kept_rounds], strict=True)):
        progress(0.9 + 0.1 * i / len(slacks), "Auditing each model")
        train_audit = audit_groups(train.y, on_train[i], train_groups)
        dev_audit = audit_groups(dev.y, on_dev[i], dev_groups)
        results.append(
            Constrained(
                slack=float(slack),
                model=models[i],
                keys=keys,
                gamma=trained.gamma,
                train_gaps=train_audit.gaps[train_groups.find(keys)],
                dev_gaps=np.append(dev_audit.gaps, np.nan)[dev_groups.find(keys)],
                dev_predictions=on_dev[i],
                train_audit=train_audit,
                dev_audit=dev_audit,
                kept_round=kept,
                rounds=RECORDED,
                multipliers=multipliers[i],
            )
        )
    return Grid(results[0], tuple(results[1:]))

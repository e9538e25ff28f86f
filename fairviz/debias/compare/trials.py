"""One method on one family of groups: the unit of work of a comparison."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

from fairviz.debias.audit.change import levels_down
from fairviz.debias.audit.metrics import gaps, measure
from fairviz.debias.compare.candidates import Candidate, Method, undominated
from fairviz.debias.groups import Family, Groups, find_groups
from fairviz.debias.methods.constrained import gammas, train_grid
from fairviz.debias.methods.inlp import Projector
from fairviz.debias.methods.inlp_results import Variant
from fairviz.debias.methods.leace import fit_leace
from fairviz.debias.methods.penalty import STRENGTHS, guessing_models, penalised_models
from fairviz.debias.methods.thresholds import (
    TARGETS,
    common_thresholds,
    equalised_models,
    equalised_predictions,
)
from fairviz.debias.model import Model, shared_scores
from fairviz.debias.rows import Rows
from fairviz.debias.training.network import Network
from fairviz.progress import Progress

_SLACK_SHARES = (0.8, 0.5, 0.3, 0.15, 0.05, 0.01)  # of the slack that the baseline reaches
_CLASS_WEIGHTS = (1.0, 2.0, 3.0)
_LEAST_F1 = 0.75  # INLP stops once dev F1 is below this share of the baseline's

Tried = tuple[str, Model, np.ndarray]
"""A setting in words, its model, and its predictions on dev."""


@dataclass(frozen=True, eq=False)
class TrialInputs:
    """What the trials share."""

    train: Rows
    dev: Rows
    baseline: Model
    network: Network
    inlp_steps: int


def trial(inputs: TrialInputs, method: Method, family: Family, progress: Progress) -> list[Candidate]:
    """The method's candidates. Where thresholds are swept too, only those on its own frontier."""
    y, groups = inputs.dev.y, inputs.dev.groups
    tried = list(_tried(inputs, groups, method, family, progress))
    figures = [measure(y, predicted, groups) for _, _, predicted in tried]
    kept = undominated(figures) if method in ("penalty", "guessed_groups") else range(len(tried))
    before, trained_on = inputs.baseline.predict(inputs.dev.X), None if method == "threshold_only" else family
    return [
        Candidate(method, trained_on, *tried[i][:2], figures[i], levels_down(y, before, tried[i][2], groups))
        for i in kept
    ]


def _tried(
    inputs: TrialInputs, groups: Groups, method: Method, family: Family, progress: Progress
) -> Iterable[Tried]:
    train, labels = inputs.train, [f"strength {strength:g}, " for strength in STRENGTHS]
    match method:
        case "inlp" | "inlp_naive" | "inlp_positives":
            return _inlp(inputs, groups, method, family, progress)
        case "leace":
            model = fit_leace(train, family)
            return [("closed form", model, model.predict(inputs.dev.X))]
        case "constrained" | "constrained_mlp":
            return _constrained(
                inputs, family, inputs.network if method == "constrained_mlp" else None, progress
            )
        case "penalty":
            return _each_threshold(inputs, labels, penalised_models(train, family, progress))
        case "guessed_groups":
            return _each_threshold(inputs, labels, guessing_models(train, family, inputs.network, progress))
        case "thresholds":
            return _group_thresholds(inputs)
        case _:
            return _each_threshold(inputs, [""], [inputs.baseline])


def _inlp(
    inputs: TrialInputs, groups: Groups, method: Method, family: Family, progress: Progress
) -> Iterator[Tried]:
    variant: Variant = "naive" if method == "inlp_naive" else "principal"
    train, dev = inputs.train, inputs.dev
    floor = _LEAST_F1 * measure(dev.y, inputs.baseline.predict(dev.X), groups).f1
    positives = train.y if method == "inlp_positives" else None
    run = Projector(train.X, find_groups(train.Z, family), inputs.inlp_steps, variant, positives=positives)
    for step in islice(run.steps(progress), 1, None):
        model = run.model(train.y)
        predicted = model.predict(dev.X)
        yield f"step {step}", model, predicted
        if measure(dev.y, predicted, groups).f1 < floor:
            return


def _constrained(
    inputs: TrialInputs, family: Family, network: Network | None, progress: Progress
) -> Iterable[Tried]:
    y, groups = inputs.train.y, find_groups(inputs.train.Z, family).with_any(inputs.train.y)
    gap = gaps(groups.cells, groups.per_cell(y), groups.per_cell(y & inputs.baseline.predict(inputs.train.X)))
    reached = np.max(gammas(groups, y) * np.abs(gap))
    rounded = [float(f"{share * reached:.2g}") for share in _SLACK_SHARES]
    weights, slacks = zip(*product(_CLASS_WEIGHTS, rounded), strict=True)
    models = train_grid(
        inputs.train, slacks, family, network, class_weights=weights, progress=progress
    ).models
    settings = [
        f"slack {slack:g}, positives weighted {weight:g}"
        for slack, weight in zip(slacks, weights, strict=True)
    ]
    return zip(settings, models, shared_scores(models, inputs.dev.X) > 0, strict=True)


def _each_threshold(inputs: TrialInputs, labels: list[str], models: list[Model]) -> Iterator[Tried]:
    on_train = shared_scores(models, inputs.train.X[inputs.train.y])
    on_dev = shared_scores(models, inputs.dev.X)
    for label, model, positive_scores, scores in zip(labels, models, on_train, on_dev, strict=True):
        for threshold in np.unique(common_thresholds(positive_scores)).tolist():
            yield f"{label}threshold {threshold:.2f}", replace(model, threshold=threshold), scores > threshold


def _group_thresholds(inputs: TrialInputs) -> Iterable[Tried]:
    models = equalised_models(inputs.baseline, inputs.train)
    settings = [f"TPR {target:.0%} in every group" for target in TARGETS]
    return zip(settings, models, equalised_predictions(models, inputs.dev), strict=True)

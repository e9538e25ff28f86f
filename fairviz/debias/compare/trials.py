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
_SPENT = 0.75  # INLP stops once dev F1 is below this share of the baseline's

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


def trial(shared: TrialInputs, method: Method, family: Family, progress: Progress) -> list[Candidate]:
    """The method's candidates. Where thresholds are swept too, only those on its own frontier."""
    y, groups = shared.dev.y, shared.dev.groups
    tried = list(_tried(shared, groups, method, family, progress))
    figures = [measure(y, predicted, groups) for _, _, predicted in tried]
    kept = undominated(figures) if method in ("penalty", "guessed_groups") else range(len(tried))
    before, trained_on = shared.baseline.predict(shared.dev.X), None if method == "threshold_only" else family
    return [
        Candidate(method, trained_on, *tried[i][:2], figures[i], levels_down(y, before, tried[i][2], groups))
        for i in kept
    ]


def _tried(
    shared: TrialInputs, groups: Groups, method: Method, family: Family, progress: Progress
) -> Iterable[Tried]:
    train, labels = shared.train, [f"strength {strength:g}, " for strength in STRENGTHS]
    match method:
        case "inlp" | "inlp_naive" | "inlp_positives":
            return _inlp(shared, groups, method, family, progress)
        case "leace":
            model = fit_leace(train, family)
            return [("closed form", model, model.predict(shared.dev.X))]
        case "constrained" | "constrained_mlp":
            return _constrained(
                shared, family, shared.network if method == "constrained_mlp" else None, progress
            )
        case "penalty":
            return _each_threshold(shared, labels, penalised_models(train, family, progress))
        case "guessed_groups":
            return _each_threshold(shared, labels, guessing_models(train, family, shared.network, progress))
        case "thresholds":
            return _group_thresholds(shared)
        case _:
            return _each_threshold(shared, [""], [shared.baseline])


def _inlp(
    shared: TrialInputs, groups: Groups, method: Method, family: Family, progress: Progress
) -> Iterator[Tried]:
    variant: Variant = "naive" if method == "inlp_naive" else "principal"
    train, dev = shared.train, shared.dev
    floor = _SPENT * measure(dev.y, shared.baseline.predict(dev.X), groups).f1
    positives = train.y if method == "inlp_positives" else None
    run = Projector(train.X, find_groups(train.Z, family), shared.inlp_steps, variant, positives=positives)
    for step in islice(run.steps(progress), 1, None):
        model = run.model(train.y)
        predicted = model.predict(dev.X)
        yield f"step {step}", model, predicted
        if measure(dev.y, predicted, groups).f1 < floor:
            return


def _constrained(
    shared: TrialInputs, family: Family, network: Network | None, progress: Progress
) -> Iterable[Tried]:
    y, groups = shared.train.y, find_groups(shared.train.Z, family).with_any(shared.train.y)
    gap = gaps(groups.cells, groups.per_cell(y), groups.per_cell(y & shared.baseline.predict(shared.train.X)))
    reached = np.max(gammas(groups, y) * np.abs(gap))
    rounded = [float(f"{share * reached:.2g}") for share in _SLACK_SHARES]
    weights, slacks = zip(*product(_CLASS_WEIGHTS, rounded), strict=True)
    models = train_grid(
        shared.train, slacks, family, network, class_weights=weights, progress=progress
    ).models
    settings = [
        f"slack {slack:g}, positives weighted {weight:g}"
        for slack, weight in zip(slacks, weights, strict=True)
    ]
    return zip(settings, models, shared_scores(models, shared.dev.X) > 0, strict=True)


def _each_threshold(shared: TrialInputs, labels: list[str], models: list[Model]) -> Iterator[Tried]:
    on_train, on_dev = (
        shared_scores(models, shared.train.X[shared.train.y]),
        shared_scores(models, shared.dev.X),
    )
    for label, model, positive_scores, scores in zip(labels, models, on_train, on_dev, strict=True):
        for threshold in np.unique(common_thresholds(positive_scores)).tolist():
            yield f"{label}threshold {threshold:.2f}", replace(model, threshold=threshold), scores > threshold


def _group_thresholds(shared: TrialInputs) -> Iterable[Tried]:
    models = equalised_models(shared.baseline, shared.train)
    settings = [f"TPR {target:.0%} in every group" for target in TARGETS]
    return zip(settings, models, equalised_predictions(models, shared.dev), strict=True)

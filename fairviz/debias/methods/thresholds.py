"""Moving the decision threshold: one for everyone, or one for each group (after Hardt et al. 2016).

Per-group thresholds give every cell of the attributes the same TPR on train, as nearly as fixed
thresholds can. Every group is a union of cells, so all their gaps close together. Nothing is
randomised, and the attributes are needed to predict.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fairviz.debias.audit.metrics import measure
from fairviz.debias.groups import Groups, Value, value_codes
from fairviz.debias.model import Model
from fairviz.debias.rows import Rows, need_both_classes
from fairviz.errors import InputError

TARGETS = tuple(step / 100 for step in range(1, 100))
_CUTS = 2_000  # thresholds considered
_PRIOR = 4  # positives' worth of the overall curve added to each cell's, which steadies small cells


def common_thresholds(positive_scores: np.ndarray, targets: Sequence[float] = TARGETS) -> np.ndarray:
    """For each target, the one threshold whose TPR is nearest."""
    cuts = _cuts(positive_scores)
    return cuts[_nearest(_above(positive_scores, cuts) / len(positive_scores), targets)]


def equalised_models(model: Model, train: Rows, targets: Sequence[float] = TARGETS) -> list[Model]:
    """For each target TPR, `model` with a threshold for each cell.

    A category that no training row holds, such as a rare one of the dev rows, gets the common threshold.
    """
    groups, scores = train.groups, model.scores(train.X)[train.y]
    cuts, cell = _cuts(scores), groups.cell[train.y]
    overall = _above(scores, cuts) / len(scores)
    keys, chosen = [], []
    for group, own in _own_groups(groups):
        mine = scores[cell == own]
        keys.append(groups.keys[group])
        chosen.append(_nearest((_above(mine, cuts) + _PRIOR * overall) / (len(mine) + _PRIOR), targets))
    unused = _unused_categories(train.Z)
    commons, own_cuts = cuts[_nearest(overall, targets)].tolist(), cuts[np.array(chosen)].T.tolist()
    models = (
        replace(model, threshold=common, group_thresholds=tuple(zip(keys, each, strict=True)))
        for common, each in zip(commons, own_cuts, strict=True)
    )
    return [each.allowing(unused) for each in models]


def fit_group_thresholds(baseline: Model, train: Rows, target_tpr: float | None = None) -> Model:
    """Equalise the baseline's TPR at `target_tpr`, or by default where the training F1 is best."""
    need_both_classes(train.y, "training")
    if target_tpr is not None and not 0 < target_tpr < 1:
        raise InputError(f"target_tpr must lie between 0 and 1, not {target_tpr!r}.")
    models = equalised_models(baseline, train, TARGETS if target_tpr is None else [target_tpr])
    groups = train.groups
    return models[
        np.argmax([measure(train.y, each, groups).f1 for each in equalised_predictions(models, train)])
    ]


def equalised_predictions(models: Sequence[Model], rows: Rows) -> Iterator[np.ndarray]:
    """What each of `equalised_models` predicts. They share their scores and their groups."""
    scores, numbers = models[0].scores(rows.X), models[0].threshold_numbers(rows.Z)
    return (scores > model.threshold_list[numbers] for model in models)


def _unused_categories(Z: pd.DataFrame) -> dict[str, list[Value]]:
    counts = {str(name): column.value_counts() for name, column in Z.select_dtypes("category").items()}
    return {name: value_codes(pd.Series(n.index[n == 0]))[1] for name, n in counts.items() if not n.all()}


def _own_groups(gerry: Groups) -> list[tuple[int, int]]:
    """(group, cell) pairs in group order: for each cell, the group that names all that is known of it."""
    deepest = gerry.cells.multiply(np.arange(1, len(gerry) + 1)[:, None]).max(axis=0).toarray()
    return sorted((int(group) - 1, cell) for cell, group in enumerate(deepest) if group)


def _cuts(scores: np.ndarray) -> np.ndarray:
    """Rising thresholds that lie between the scores, and one beyond each end."""
    distinct = np.unique(scores)
    cuts = np.r_[distinct[0] - 1e-6, (distinct[1:] + distinct[:-1]) / 2, distinct[-1] + 1e-6]
    return cuts[np.linspace(0, len(cuts) - 1, min(len(cuts), _CUTS)).round().astype(int)]


def _above(scores: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    return len(scores) - np.searchsorted(np.sort(scores), cuts, "right")


def _nearest(falling: np.ndarray, targets: Sequence[float]) -> np.ndarray:
    """Where a falling curve comes nearest to each target."""
    return np.searchsorted(-(falling[1:] + falling[:-1]) / 2, -np.asarray(targets))

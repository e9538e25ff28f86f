"""Audit the user's predictions or scores, or the built-in baseline, at a threshold."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from fairviz import debias
from fairviz.data import Labelled
from fairviz.progress import Progress, silent
from fairviz.studies.debiasing import verdicts
from fairviz.studies.debiasing.settings import AuditSettings
from fairviz.studies.debiasing.thresholds import evident_threshold
from fairviz.studies.debiasing.verdicts import Verdict


@dataclass(frozen=True, eq=False)
class Scores:
    digest: str
    values: np.ndarray
    threshold: float | None  # the one that their scale implies, if any
    hard: bool = False  # already 0 or 1
    low_is_positive: bool = False
    model: debias.Model | None = None  # the baseline, scored on dev

    def called(self, threshold: float) -> np.ndarray:
        """A score equal to the threshold is called positive."""
        return self.values <= threshold if self.low_is_positive else self.values >= threshold


def scores(data: Labelled, baseline: bool, progress: Progress = silent) -> Scores:
    """The user's scores if there are any and the baseline is not asked for."""
    if data.scores is None or baseline:
        model = verdicts.baseline(verdicts.split(data, "train"), progress)
        chances = expit(model.scores(verdicts.split(data, "dev").X))
        return Scores(f"{data.digest} baseline", chances, 0.5, model=model)
    if data.hard_predictions:
        return Scores(data.digest, data.scores, 0.5, hard=True)
    threshold = evident_threshold(data.scores)
    return Scores(data.digest, data.scores, threshold, low_is_positive=data.low_is_positive)


def audit(
    data: Labelled, scored: Scores, threshold: float, settings: AuditSettings, progress: Progress = silent
) -> Verdict:
    model = scored.model and replace(
        scored.model, threshold=float(logit(np.clip(threshold, 1e-300, 1 - 1e-16)))
    )
    name, split, rows = (
        (verdicts.BASELINE, "dev", data.dev) if model else ("Your model", "all", np.arange(data.n))
    )
    predictions, people = scored.called(threshold), None if data.people is None else data.people[rows]
    groups = debias.find_groups(data.Z.iloc[rows], settings.groups, people)
    result = debias.audit_groups(data.y[rows], predictions, groups, settings.rate)
    return Verdict(
        name,
        split,
        rows,
        predictions,
        result,
        model,
        threshold=None if scored.hard else threshold,
        low_is_positive=scored.low_is_positive,
    )


def dealt_at_random(
    data: Labelled, verdict: Verdict, deals: int, progress: Progress = silent
) -> list[Verdict]:
    """Models that are fair by construction: the same predictions, shuffled among the positives."""
    y, random, dealt = data.y[verdict.rows], np.random.default_rng(0), []
    for _ in range(deals):
        predictions = verdict.predictions.copy()
        predictions[y] = random.permutation(predictions[y])
        result = debias.audit_groups(y, predictions, verdict.audit.groups)
        dealt.append(Verdict("A fair model", verdict.split, verdict.rows, predictions, result))
    return dealt


def on_fewer_rows(data: Labelled, verdict: Verdict, size: int, progress: Progress = silent) -> Verdict:
    """The same audit on a random `size` of its rows."""
    kept = np.sort(np.random.default_rng(0).permutation(len(verdict.rows))[:size])
    rows, predictions = verdict.rows[kept], verdict.predictions[kept]
    result = debias.audit_groups(data.y[rows], predictions, verdict.audit.groups.take(kept))
    return replace(verdict, rows=rows, predictions=predictions, audit=result)


def wronged_rows(data: Labelled, verdict: Verdict, group: int) -> pd.DataFrame:
    """The group's missed positives; for FPR its false alarms; for selection rate those not selected."""
    members = verdict.audit.members(group)
    rows, called = verdict.rows[members], verdict.predictions[members]
    wronged = {"tpr": data.y[rows] & ~called, "fpr": ~data.y[rows] & called, "selection_rate": ~called}
    rows = rows[wronged[verdict.audit.rate]]
    return data.rows.iloc[rows].set_axis(pd.Index(data.row_numbers[rows], name="Row in file"))

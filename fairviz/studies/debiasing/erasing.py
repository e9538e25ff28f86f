"""INLP step by step, each step with a picture of the direction it removes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from fairviz import debias
from fairviz.data import Labelled
from fairviz.debias import InlpStep, Key
from fairviz.progress import Progress, silent
from fairviz.studies.debiasing import embedding, verdicts
from fairviz.studies.debiasing.settings import InlpSettings
from fairviz.studies.debiasing.verdicts import Verdict

DRAWN = 700


@dataclass(frozen=True, eq=False)
class Collapse:
    """A sample of dev rows in one plane: along the direction removed, and along the classifier's score."""

    before: np.ndarray
    after: np.ndarray
    height: np.ndarray
    keys: tuple[Key, ...]  # the groups that this direction tells apart best
    group: np.ndarray  # each row's place in `keys`, or -1


@dataclass(frozen=True, eq=False)
class InlpStage:
    step: InlpStep
    verdict: Verdict
    collapse: Collapse | None  # None at step 0


def inlp(
    data: Labelled, settings: InlpSettings, progress: Progress = silent, choose_steps: bool = False
) -> Iterator[InlpStage]:
    """With `choose_steps`, the number in the settings gives way to INLP's own rule for stopping."""
    train, dev = verdicts.split(data, "train"), verdicts.split(data, "dev")
    drawn = dev.take(embedding.sample(dev.Z, DRAWN))
    steps = debias.inlp_steps(
        train,
        dev,
        None if choose_steps else settings.steps,
        settings.groups,
        settings.variant,
        settings.C,
        settings.positives_only,
        progress,
    )
    first = next(steps)
    base = Verdict(verdicts.BASELINE, "dev", data.dev, first.predictions, first.audit, first.model)
    yield InlpStage(first, base, None)
    for step in steps:
        name = f"INLP step {step.step} ({settings.variant}, {settings.groups.upper()})"
        verdict = verdicts.against(base, data, name, step.model, step.predictions, step.audit)
        yield InlpStage(step, verdict, _collapse(step, drawn))


def ruin(stages: Sequence[InlpStage]) -> str | None:
    """A warning, if the last of the stages has gone too far."""
    if not (ruined := stages[-1].step.ruined):
        return None
    sound = max(each.step.step for each in stages if not each.step.ruined)
    advice = (
        f"Step {sound} is the last that spares the task." if sound else "Even the first step harms the task."
    )
    return f"{ruined} {advice}"


def _collapse(step: InlpStep, rows: debias.Rows) -> Collapse:
    model, direction = step.model, step.removed[0]
    before = (rows.X - model.mean) @ direction
    after = (model.transform(rows.X) - model.mean) @ direction
    groups = _most_revealed(before, rows.Z)
    keys, group = embedding.largest(groups) if groups else ((), np.full(len(rows), -1))
    return Collapse(before, after, model.scores(rows.X), keys, group)


def _most_revealed(position: np.ndarray, Z: pd.DataFrame) -> debias.Groups | None:
    """The one or two attributes that explain `position` best, by the Bayesian information criterion."""

    def criterion(groups: debias.Groups) -> float:
        means = np.bincount(groups.cell, position) / groups.per_cell()
        error = np.mean((position - means[groups.cell]) ** 2) + 1e-300
        return len(position) * np.log(error) + len(means) * np.log(len(position))

    subsets = [Z[list(names)] for size in (1, 2) for names in combinations(Z.columns, size)]
    known = [each for each in subsets if each.notna().all(axis=1).any()]
    return min((debias.find_groups(each, "inter") for each in known), key=criterion, default=None)

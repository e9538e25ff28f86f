"""The one result that every debiasing page, report and command shows: some predictions, audited."""

from dataclasses import dataclass, replace

import numpy as np

from fairviz import debias
from fairviz.data import Labelled
from fairviz.debias import Audit, Changes, Model, Rows
from fairviz.errors import InputError
from fairviz.progress import Progress, silent

BASELINE = "The baseline"


@dataclass(frozen=True, eq=False)
class Verdict:
    name: str  # of the model, fit to start a sentence
    split: str  # "dev", "test" or "all"
    rows: np.ndarray  # of the dataset
    predictions: np.ndarray
    audit: Audit
    model: Model | None = None  # None for the user's own predictions
    before: Audit | None = None  # the baseline on the same rows
    changes: Changes | None = None
    threshold: float | None = None  # where the user chose it
    low_is_positive: bool = False  # scores at or below the threshold are called positive

    def select(self, which: np.ndarray) -> "Verdict":
        """With only the groups of these numbers. The overall figures stay."""
        return replace(
            self,
            audit=self.audit.select(which),
            before=self.before and self.before.select(which),
            changes=self.changes and self.changes.select(which),
        )


def features(data: Labelled) -> np.ndarray:
    if data.X is None:
        raise InputError(
            f"{data.name} was loaded without features, so there is nothing to train on. "
            "Choose feature columns, vectors or a text column."
        )
    return data.X


def split(data: Labelled, name: str) -> Rows:
    """The train, dev or test rows."""
    return Rows(features(data), data.y, data.Z, data.people).take(getattr(data, name))


def against(
    base: Verdict, data: Labelled, name: str, model: Model, predictions: np.ndarray, audit: Audit
) -> Verdict:
    """A verdict on the same rows as `base`, with who gained and lost."""
    changes = debias.changes(data.y[base.rows], base.predictions, predictions, audit.groups)
    return Verdict(name, base.split, base.rows, predictions, audit, model, base.audit, changes)


def judge(data: Labelled, name: str, model: Model, on: str, base: Verdict | None = None) -> Verdict:
    """Run a model on the dev or test rows, and audit it over GERRY."""
    rows = split(data, on)
    predictions = model.predict(rows.X, rows.Z)
    audit = debias.audit_groups(rows.y, predictions, base.audit.groups if base else rows.groups)
    if base:
        return against(base, data, name, model, predictions, audit)
    return Verdict(name, on, getattr(data, on), predictions, audit, model)


def baseline(train: Rows, progress: Progress = silent) -> Model:
    progress(0.1, "Training a plain classifier")
    return debias.fit_baseline(train)

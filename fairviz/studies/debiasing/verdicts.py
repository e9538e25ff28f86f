"""The one result that every debiasing page, report and command shows: some predictions, audited."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fairviz import debias
from fairviz.data import Labelled
from fairviz.debias import Audit, Changes, Groups, Model, Rows
from fairviz.errors import InputError
from fairviz.progress import Progress, silent

BASELINE = "The baseline"
WITHHELD = "(withheld)"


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

    def unnamed_under(self, least: int) -> "Verdict":
        """With no values in the names of groups so small that their rate would speak of individuals."""
        groups, counts = self.audit.groups, self.audit.table["count"]
        keys = tuple(
            key if count >= least else tuple((attribute, WITHHELD) for attribute, _ in key)
            for key, count in zip(groups.keys, counts, strict=True)
        )
        return self._over(replace(groups, keys=keys), np.arange(len(keys)))

    def without_groups_under(self, least: int) -> "Verdict":
        """Without those groups at all. The overall figures stay."""
        keep = np.flatnonzero(self.audit.table["count"] >= least)
        return self._over(self.audit.groups.select(keep), keep)

    def _over(self, groups: Groups, keep: np.ndarray) -> "Verdict":
        def cut(audit: Audit) -> Audit:
            return replace(audit, groups=groups, gaps=audit.gaps[keep], bands=audit.bands[keep])

        if self.changes is None or self.before is None:
            return replace(self, audit=cut(self.audit))
        per_group: dict[str, Any] = {
            name: value[keep] for name, value in vars(self.changes).items() if isinstance(value, np.ndarray)
        }
        changes = replace(self.changes, groups=groups, **per_group)
        return replace(self, audit=cut(self.audit), before=cut(self.before), changes=changes)


def features(data: Labelled) -> np.ndarray:
    if data.X is None:
        raise InputError(
            f"{data.name} was loaded without features, so there is nothing to train on. "
            "Choose feature columns, vectors or a text column."
        )
    return data.X


def split(data: Labelled, name: str) -> Rows:
    """The train, dev or test rows."""
    return Rows(features(data), data.y, data.Z).take(getattr(data, name))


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
    audit = debias.audit(rows.y, predictions, base.audit.groups if base else debias.find_groups(rows.Z))
    if base:
        return against(base, data, name, model, predictions, audit)
    return Verdict(name, on, getattr(data, on), predictions, audit, model)


def baseline(train: Rows, progress: Progress = silent) -> Model:
    progress(0.1, "Training a plain classifier")
    return debias.fit_baseline(train)

"""The methods that end in one model, or in one model for each slack."""

from dataclasses import dataclass

from fairviz import debias
from fairviz.data import Labelled
from fairviz.debias import SLACKS, Constrained, Family
from fairviz.progress import Progress, part, silent
from fairviz.studies.debiasing import verdicts
from fairviz.studies.debiasing.settings import ConstraintSettings
from fairviz.studies.debiasing.verdicts import Verdict


@dataclass(frozen=True, eq=False)
class SlackModel:
    fit: Constrained
    verdict: Verdict


@dataclass(frozen=True, eq=False)
class Slacks:
    off: SlackModel
    on: dict[float, SlackModel]  # loosest first


def constraints(
    data: Labelled, settings: ConstraintSettings, also: float | None = None, progress: Progress = silent
) -> Slacks:
    """The whole grid, and `also` one more slack. A command trains it all too, to match a page exactly."""
    slacks = sorted({*SLACKS} if also is None else {*SLACKS, also}, reverse=True)
    grid = debias.constrained_grid(
        verdicts.split(data, "train"),
        verdicts.split(data, "dev"),
        slacks,
        settings.groups,
        settings.head,
        not settings.same_band,
        settings.seed,
        part(progress, 0, 0.95),
    )
    off = grid.baseline
    base = Verdict("The unconstrained model", "dev", data.dev, off.dev_predictions, off.dev_audit, off.model)
    on = {}
    for fit in grid.results:
        name = f"The model with slack {fit.slack:g} ({settings.groups.upper()})"
        verdict = verdicts.against(base, data, name, fit.model, fit.dev_predictions, fit.dev_audit)
        on[fit.slack] = SlackModel(fit, verdict)
    return Slacks(SlackModel(off, base), on)


def leace(data: Labelled, groups: Family, progress: Progress = silent) -> Verdict:
    train = verdicts.split(data, "train")
    base = verdicts.judge(data, verdicts.BASELINE, verdicts.baseline(train, progress), "dev")
    model = debias.fit_leace(train, groups)
    return verdicts.judge(data, f"LEACE ({groups.upper()})", model, "dev", base)


def thresholds(data: Labelled, progress: Progress = silent) -> Verdict:
    train = verdicts.split(data, "train")
    plain = verdicts.baseline(train, progress)
    base = verdicts.judge(data, verdicts.BASELINE, plain, "dev")
    model = debias.fit_group_thresholds(plain, train)
    return verdicts.judge(data, "The model with a threshold per group", model, "dev", base)

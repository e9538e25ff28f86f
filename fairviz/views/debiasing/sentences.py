"""Each finding in plain words, computed from the result. Names from a file appear in quotation marks."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
import pandas as pd

from fairviz.data import Labelled
from fairviz.debias import Audit, InlpStep
from fairviz.studies.debiasing.auditing import Scores
from fairviz.studies.debiasing.erasing import InlpStage
from fairviz.studies.debiasing.training import SlackModel
from fairviz.studies.debiasing.verdicts import Verdict
from fairviz.views.debiasing import tables, words
from fairviz.views.debiasing.words import MEASURES, contrast, percent, points
from fairviz.views.terms import Stat, count, left_out

FEW_POSITIVES = 20
_RATES = {
    "tpr": "finds {rate} of the true positives among “{name}”, against {overall} overall",
    "fpr": "wrongly flags {rate} of the true negatives among “{name}”, against {overall} overall",
    "selection_rate": "picks {rate} of “{name}”, against {overall} overall",
}


def finding(verdict: Verdict) -> str:
    audit, alone = verdict.audit, tables.found_alone(verdict.audit)
    if audit.findings:
        lead = tables.leading(audit)
        nobody_harmed = lead["harm"] < 0 and not (alone["harm"] > 0).any()
        return f"{verdict.name} {MEASURES[audit.rate].nobody if nobody_harmed else ''}{_rate(audit, lead)}."
    if len(alone):
        return f"{verdict.name} is borderline: it {_rate(audit, alone.iloc[0])}."
    if audit.near_constant:
        return f"{verdict.name} gives nearly everyone the same answer, so even gaps would mean little."
    return f"{verdict.name} shows no gap beyond what chance alone would give."


def _rate(audit: Audit, row: pd.Series) -> str:
    rate, overall = contrast(row["rate"], audit.overall)
    return _RATES[audit.rate].format(rate=rate, overall=overall, name=row["short"])


def lead(verdict: Verdict) -> tuple[str, str]:
    """The finding and a line of detail, for a report or a terminal."""
    if verdict.before is None or verdict.audit.near_constant:
        return finding(verdict), spread(verdict.audit)
    return f"{verdict.name}: {trade(verdict)}.", remaining(verdict)


def spread(audit: Audit) -> str:
    """How many groups stand out, and whether only combinations do."""
    table, alone = tables.ranked(audit), tables.found_alone(audit)
    if not audit.findings:
        said = f"None of the {len(table):,} groups is beyond chance."
    else:
        are = "is" if audit.findings == 1 else "are"
        said = f"{audit.findings:,} of {count(len(table), 'group')} {are} beyond chance."
    if len(alone):
        also = " too" if audit.findings else ""
        return f"{said} “{alone['short'].iloc[0]}” would be{also}, if only single attributes were checked."
    if not audit.findings:
        return f"{said} That is no proof: a small group can hide a gap."
    if audit.groups.known.depths.min() == 1 and table["depth"][table["finding"]].min() > 1:
        return f"{said} No attribute alone is: the gaps show only in combinations."
    return said


def selection(audit: Audit, shown: int, now_or_before: bool = False) -> str:
    """Which groups `tables.worst` chose, to follow "the"."""
    if shown == np.isfinite(audit.gaps).sum():
        return "gap of each group"
    when = ", now or before" if now_or_before else ""
    return f"{shown} of {len(audit.groups):,} groups with most evidence of harm{when}"


def basis(data: Labelled, verdict: Verdict) -> str:
    """What the figures were measured on."""
    size = f"{len(verdict.rows):,}"
    rows = {
        "all": f"the {size} rows that could be used" if data.summary.rows_dropped else f"all {size} rows",
        "dev": f"{size} dev rows, which training never saw",
        "test": f"{size} test rows, which neither training nor choosing saw",
    }[verdict.split]
    said = f"{PurePath(data.name).name}: measured on {rows}. Positive means {data.label} = {data.positive}."
    if verdict.audit.groups.people_repeat:
        said += " Bands and intervals allow for people with several rows."
    return f"{said} {threshold(verdict)}".strip()


def threshold(verdict: Verdict) -> str:
    if verdict.threshold is None:
        return ""
    return rule(verdict.threshold, verdict.low_is_positive, verdict.model is not None)


def rule(threshold: float, low_is_positive: bool, probability: bool) -> str:
    side = "less" if low_is_positive else "more"
    return f"A {'probability' if probability else 'score'} of {threshold:.12g} or {side} is called positive."


def scale(scored: Scores) -> str:
    """Why a threshold must be asked for."""
    return (
        f"The predictions are scores from {scored.values.min():g} to {scored.values.max():g}, and nothing in them "
        "shows where your model draws the line."
    )


def cautions(data: Labelled, verdict: Verdict) -> list[str]:
    """What could make a small gap misleading."""
    audit, said = verdict.audit, []
    if data.summary.rows_dropped:
        said.append(f"{left_out(data.summary)} Nothing here speaks for them.")
    if audit.near_constant:
        said.append(
            f"Near-constant model: it calls {percent(audit.selection_rate)} of all rows positive, so small "
            "gaps are no achievement."
        )
    elif verdict.before and verdict.changes and verdict.changes.levelling_down:
        said.append(
            f"Levelling down: gaps closed because the share found fell from {percent(verdict.before.tpr)} to "
            f"{percent(audit.tpr)}. The groups that were behind gained nothing."
        )
    if verdict.model and verdict.model.needs_attributes:
        said.append(
            "This model needs each person's protected attributes to predict, which the law may forbid."
        )
    if verdict.model and verdict.model.guess:
        said.append(
            "This model guesses people's groups from their features, and acts on the guess. Check that you may."
        )
    return said


def stats(verdict: Verdict, largest: bool = True) -> list[Stat]:
    audit, before = verdict.audit, verdict.before
    was = f"was {points(before.avg_violation)}; " if before else ""
    figures = [
        Stat(words.F1, f"{audit.f1:.3f}", f"was {before.f1:.3f}" if before else ""),
        Stat(words.TPR, percent(audit.tpr), f"was {percent(before.tpr)}" if before else ""),
        Stat(words.FPR, percent(audit.fpr), f"was {percent(before.fpr)}" if before else ""),
        Stat(
            words.AVERAGE,
            f"{points(audit.avg_violation)} points",
            f"{was}chance gives {points(audit.chance_average)}",
        ),
    ]
    if audit.rate == "selection_rate":
        figures.insert(3, Stat(words.SELECTED, percent(audit.selection_rate)))
    if largest:
        asides = [f"was {points(before.max_violation)}"] if before else []
        if (
            unknown := np.fmax.reduce(np.abs(audit.gaps[~audit.groups.is_known]), initial=0)
        ) > audit.max_violation:
            asides.append(f"{points(unknown)} where not given")
        aside = "; ".join(asides)
        figures.append(Stat(words.LARGEST, f"{points(audit.max_violation)} points", aside))
        aside = f"was {before.findings:,}" if before else ""
        figures.append(Stat(words.FINDINGS, f"{audit.findings:,} of {len(audit.groups):,}", aside))
    return figures


def trade(verdict: Verdict) -> str:
    """What changed against the baseline, to follow a comma."""
    audit, before = verdict.audit, verdict.before or verdict.audit

    def went(old: str, new: str) -> str:
        return (
            f"stays at {new}"
            if old == new
            else f"{'falls' if float(new) < float(old) else 'rises'} from {old} to {new}"
        )

    gap = went(points(before.avg_violation), points(audit.avg_violation))
    return f"the average gap {gap} points, and F1 {went(f'{before.f1:.3f}', f'{audit.f1:.3f}')}"


def remaining(verdict: Verdict) -> str:
    if not verdict.audit.findings:
        if verdict.before and not verdict.before.findings:
            return "No group is beyond chance, and none was before: there may be no real gap to close here."
        return "No group is beyond chance now."
    lead = tables.leading(verdict.audit)
    rate, overall = contrast(lead["rate"], verdict.audit.overall)
    return (
        f"{count(verdict.audit.findings, 'group')} beyond chance, led by “{lead['short']}”: "
        f"{rate} found, against {overall} overall."
    )


def who_moved(verdict: Verdict) -> str:
    if verdict.changes is None:
        return "This is the starting point, so nobody has gained or lost yet."
    table, said = tables.moved(verdict.changes), []
    for outcome in ("gained", "lost"):
        those = table[table["verdict"] == outcome]
        if those.empty:
            said.append(f"No group {outcome} beyond noise.")
            continue
        top = those.iloc[0]
        said.append(
            f"{count(len(those), 'group')} {outcome}, led by “{top['short']}” "
            f"({percent(top['tpr_before'])} to {percent(top['tpr_after'])} found)."
        )
    if noise := (table["verdict"] == "only noise").sum():
        said.append(f"For {count(noise, 'group')}, any change could be noise.")
    return " ".join(said)


def group(audit: Audit, number: int) -> str:
    row, measure = tables.ranked(audit).loc[number], MEASURES[audit.rate]
    if not row["count"]:
        return f"“{row['short']}” has no {measure.counted}, so its rate cannot be estimated."
    return (
        f"“{row['short']}”: {row['hits']:,} of {row['count']:,} {measure.counted} are called positive, which is "
        f"{percent(row['rate'])} (95% interval {percent(row['low'])} to {percent(row['high'])}). "
        f"The gap {'is beyond' if row['finding'] else 'could be'} chance."
    )


def inlp_step(stage: InlpStage) -> str:
    step = stage.step
    if step.step == 0:
        return f"Before any projection, the average gap is {points(step.audit.avg_violation)} points."
    if step.rank == 0:
        return f"After {count(step.step, 'step')} nothing is left of the embeddings: everyone gets the same answer."
    return f"After {count(step.step, 'step')}, {trade(stage.verdict)}."


def leaks(stage: InlpStage) -> str:
    worst = [each for each in (stage.step.single_leak, stage.step.intersection_leak) if each]
    if not worst:
        return "No group has enough dev rows to measure leakage."
    named = " and ".join(f"“{each.name}” ({each.auc:.2f})" for each in worst)
    return f"Easiest for a linear probe to recognise: {named}. A non-linear probe may still do better."


def inlp_stats(stages: Sequence[InlpStage], at: int) -> list[Stat]:
    step: InlpStep = stages[at].step
    single, joint = (
        f"{leak.auc:.2f}" if leak else "n/a" for leak in (step.single_leak, step.intersection_leak)
    )
    return [
        Stat(words.RANK, f"{step.rank:,}", f"of {stages[0].step.rank:,} directions"),
        Stat(words.LEAKAGE, f"{single} / {joint}", "one attribute / a combination"),
        *stats(stages[at].verdict, largest=False),
    ]


def slack(chosen: SlackModel) -> str:
    fit = chosen.fit
    if chosen.verdict.before is None:
        return f"With the constraints off, the average gap is {points(fit.dev_audit.avg_violation)} points."
    return f"With a slack of {fit.slack:g}, {trade(chosen.verdict)}."


def slack_met(chosen: SlackModel) -> str:
    fit, table = chosen.fit, chosen.fit.table
    if chosen.verdict.before is None:
        return remaining(chosen.verdict)
    unseen, tightest = table.dropna(subset="dev_gap"), tables.by_slack_needed(fit).iloc[0]
    positives = fit.train_audit.table["positives"].iloc[
        fit.train_audit.groups.find([fit.keys[tightest.name]])[0]
    ]
    cause = (
        f" “{tightest['short']}” has only {count(positives, 'positive')} to learn from: pool rare values or use fewer bins."
        if not fit.met and positives < FEW_POSITIVES
        else ""
    )
    return (
        f"{'Met' if fit.met else 'Not met'} on the training rows, where {table['train_inside'].sum():,} of "
        f"{len(table):,} groups are inside their band. On unseen dev rows, {unseen['dev_inside'].sum():,} of "
        f"{len(unseen):,} are.{cause}"
    )


def slack_stats(chosen: SlackModel) -> list[Stat]:
    fit = chosen.fit
    asked = "none asked" if chosen.verdict.before is None else f"asked for {fit.slack:g}"
    reached = Stat(words.REACHED, f"{fit.train_reached:.3f} / {fit.dev_reached:.3f}", f"train / dev; {asked}")
    return [reached, *stats(chosen.verdict)]

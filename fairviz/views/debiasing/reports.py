"""Debiasing reports. They hold counts and rates of groups, and never a row."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec

import numpy as np

from fairviz.data import Labelled
from fairviz.debias import METHODS, Selection
from fairviz.debias.audit.chance import DRAWS
from fairviz.studies.debiasing import privacy, replay
from fairviz.studies.debiasing.comparing import Sweep
from fairviz.studies.debiasing.erasing import InlpStage
from fairviz.studies.debiasing.privacy import SMALLEST_GROUP
from fairviz.studies.debiasing.settings import InlpSettings
from fairviz.studies.debiasing.training import SlackModel, Slacks
from fairviz.studies.debiasing.verdicts import Verdict
from fairviz.views import credit
from fairviz.views.debiasing import group_charts, recommendation, sentences, tables, trend_charts, words
from fairviz.views.report import Report, Section

TABLE_ROWS = 100
P = ParamSpec("P")


def _private(make: Callable[Concatenate[Labelled, P], Report]) -> Callable[Concatenate[Labelled, P], Report]:
    """The door of every report: what lies behind it gets the results with small groups' names withheld."""

    @wraps(make)
    def report(data: Labelled, /, *results: P.args, **named: P.kwargs) -> Report:
        small = privacy.small_groups((results, named))
        results, named = privacy.withhold((results, named), small)
        made = make(data, *results, **named)
        rare = {key[0] for key in small if len(key) == 1}
        kept = {
            (each.column, value) for each in data.encoding.attributes if each.other for value in each.values
        }
        if rare & kept and "--keep" in data.arguments:
            why = "The command that repeats this result is left out, because it names a small group."
            return replace(made, command=None, limits=[*made.limits, why])
        return made

    return report


def _group_sections(verdict: Verdict, shown: Verdict) -> list[Section]:
    audit, counted = shown.audit, words.MEASURES[shown.audit.rate].counted
    worst = tables.worst(audit, 12, shown.before)
    sections = [
        Section(
            f"The {sentences.selection(audit, len(worst), now_or_before=shown.before is not None)}",
            [f"{words.BAND_NOTE} The number of {counted} is in brackets."],
            group_charts.gaps(audit, worst, shown.before),
        ),
        Section(
            "From single attributes to their combinations",
            ["Each dot is a group, joined to the broader groups that contain it."],
            group_charts.lattice(audit),
        ),
    ]
    if shown.changes:
        moves = group_charts.moves(shown.changes)
        sections.append(Section("Who gained and who lost", [sentences.who_moved(verdict)], moves))
    table = tables.groups(audit).text()
    more = [f"The first {TABLE_ROWS} of {len(table):,}."] if len(table) > TABLE_ROWS else []
    return [*sections, Section("Every group", more, table=table.head(TABLE_ROWS))]


@_private
def of_model(data: Labelled, verdict: Verdict, command: str) -> Report:
    return _report(data, verdict, command, ())


def _report(data: Labelled, verdict: Verdict, command: str, how: Sequence[Section]) -> Report:
    """`how` shows the way to the model."""
    shown = verdict.select(
        np.flatnonzero([not privacy.is_withheld(key) for key in verdict.audit.groups.keys])
    )
    groups = _group_sections(verdict, shown) if len(shown.audit.groups) else []
    counted = words.MEASURES[verdict.audit.rate].counted
    limits = [
        "A gap says that a model treats groups differently, not why. Labels can carry bias of their own.",
        "Only the attributes listed were checked, and small groups can hide a gap. A clean result proves nothing.",
        words.DIRECTION,
    ]
    if hidden := len(verdict.audit.groups) - len(shown.audit.groups):
        limits.append(
            f"Groups with fewer than {SMALLEST_GROUP} {counted} ({hidden:,} here) count in every figure, but are not "
            "shown or named. A reader who knows the data may still work out their rates from the rest."
        )
    finding, detail = sentences.lead(verdict)
    return Report(
        question="Whom does this model fail?",
        finding=finding,
        summary=[detail, *sentences.cautions(data, verdict), sentences.basis(data, verdict)],
        stats=sentences.stats(verdict),
        sections=[*groups[:-1], *how, *groups[-1:]],
        method=[
            f"Groups are formed from these attributes: {', '.join(data.Z.columns)}. A group's gap is its rate minus "
            "the rate over all rows. Those who lack an attribute are tested as a group, and stay out of the averages.",
            f"To see what chance alone gives, the predictions were reshuffled {DRAWS:,} times among the {counted}"
            f"{', a whole person at a time' if verdict.audit.groups.people_repeat else ''}. "
            "The bands are set so that a perfectly fair model stays inside all of them at once 19 times in 20. "
            "Intervals for a group's rate are Wilson intervals.",
        ],
        limits=limits,
        command=command,
        credit=credit.markup(data),
    )


@_private
def of_inlp(data: Labelled, stages: Sequence[InlpStage], settings: InlpSettings) -> Report:
    """On the last of `stages`."""
    at, explained = len(stages) - 1, recommendation.EXPLAINED
    said = [f"INLP {explained['inlp_naive' if settings.variant == 'naive' else 'inlp']}"]
    said += [f"Here it {explained['inlp_positives']}"] if settings.positives_only else []
    how = Section(
        "Step by step",
        [" ".join([*said, "It hides groups from linear classifiers only."]), words.LEAKAGE.meaning],
        trend_charts.inlp(stages, at, at, columns=2),
    )
    return _report(data, stages[at].verdict, replay.inlp(data, settings), [how])


@_private
def of_slack(data: Labelled, grid: Slacks, chosen: SlackModel, command: str) -> Report:
    how = Section(
        "What each slack buys",
        ["The slack limits each group's gap during training.", sentences.slack_met(chosen)],
        trend_charts.slacks(grid, chosen, columns=2),
    )
    return _report(data, chosen.verdict, command, [how] if chosen.verdict.before else [])


@_private
def of_comparison(
    data: Labelled, swept: Sweep, selection: Selection, number: int, verdict: Verdict, command: str
) -> Report:
    how = [
        Section(
            "Accuracy against fairness",
            ["Each mark is one model. Up is more accurate and right is fairer."],
            recommendation.frontier(swept, selection.budget, number),
        ),
        Section(
            "Each method's best model within the budget",
            ["Chosen on dev and measured on test, with 95% bootstrap intervals. Gaps are in points."],
            table=recommendation.table(selection, brief=True).text(),
        ),
    ]
    report = _report(data, verdict, command, how)
    methods = [f"{METHODS[method]} {text}" for method, text in recommendation.EXPLAINED.items()]
    report = replace(
        report,
        question="Which method is best for the accuracy we can give up?",
        method=[*report.method, *methods],
    )
    if number != swept.number(selection.recommended):
        return report
    return replace(
        report,
        finding=recommendation.finding(selection),
        summary=[recommendation.detail(selection), *report.summary],
    )

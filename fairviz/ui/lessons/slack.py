"""Lesson 3: what slack costs."""

from fairviz import data
from fairviz.studies.debiasing import training
from fairviz.studies.debiasing.settings import ConstraintSettings
from fairviz.studies.debiasing.training import SlackModel, Slacks
from fairviz.ui import layout
from fairviz.ui.debiasing import details, pictures, stepping
from fairviz.ui.jobs import running
from fairviz.ui.lessons.story import Explanation, Lesson, LessonStep, Moment
from fairviz.views.debiasing import sentences, tables, trend_charts
from fairviz.views.debiasing.words import percent

LOOSE, TIGHT = 1.0, 0.05


def _grid() -> Slacks:
    return running.compute(training.constraints, data.labelled_example(), ConstraintSettings())


def _tighten(moment: Moment) -> SlackModel:
    chosen = _grid().on[stepping.slack(TIGHT if moment.explaining else LOOSE, moment.name)]
    layout.stats(sentences.slack_stats(chosen)[:5])
    return chosen


def _bands(moment: Moment) -> Explanation:
    grid = _grid()
    pictures.bands(grid, _tighten(moment))
    loose = grid.on[LOOSE].fit
    return Explanation(
        1 if grid.off.fit.train_reached <= LOOSE else 0,
        f"Left alone, the model already meets a slack of {grid.off.fit.train_reached:.2f}, so asking for {LOOSE:g} "
        f"leaves F1 at {loose.dev_audit.f1:.3f}. Only a band that bites changes anything. At {TIGHT:g}, "
        f"{sentences.trade(grid.on[TIGHT].verdict)}.",
    )


def _price(moment: Moment) -> Explanation:
    grid = _grid()
    layout.chart(trend_charts.slacks(grid, _tighten(moment), columns=2), "slacks")
    before, after = grid.off.fit.dev_audit, grid.on[TIGHT].fit.dev_audit
    lost = 1 - after.f1 / before.f1
    return Explanation(
        0 if lost <= 0 else 1 if lost < 0.05 else 2,
        f"F1 goes from {before.f1:.3f} to {after.f1:.3f}, a loss of {lost:.1%}. False alarms go from "
        f"{percent(before.fpr)} to {percent(after.fpr)}. Once the gap nears the dotted line, what is left is chance, "
        "and a tighter slack buys nothing real. On other data the price can be far higher.",
    )


def _who_pays(moment: Moment) -> Explanation:
    details.who_moved(_tighten(moment).verdict, table=False)
    verdict = _grid().on[TIGHT].verdict
    assert verdict.changes and verdict.before
    return Explanation(
        1 if (tables.moved(verdict.changes)["verdict"] == "lost").any() else 0,
        f"The rule asks for equal rates, not high ones, so groups that were ahead can come down. Overall, the share "
        f"found goes from {percent(verdict.before.tpr)} to {percent(verdict.audit.tpr)}. If gaps closed only because "
        "everyone fell, that would be levelling down, and fairviz would warn you.",
    )


def _new_people(moment: Moment) -> Explanation:
    grid = _grid()
    pictures.bands(grid, _tighten(moment))
    fit = grid.on[TIGHT].fit
    return Explanation(
        0 if fit.dev_reached <= TIGHT else 1,
        f"We asked for {TIGHT:g}. The model reaches {fit.train_reached:.3f} on the people it learnt from, and "
        f"{fit.dev_reached:.3f} on new ones. It has partly fitted the luck of its training rows, and new rows bring "
        "luck of their own. Always judge a promise on people the model has never seen.",
    )


def _untouched() -> None:
    pictures.gaps(_grid().off.verdict)


LESSON = Lesson(
    "What slack costs",
    "Tell training how large a gap you will allow. See what each notch buys, who pays, and whether the promise holds.",
    (
        LessonStep(
            "Give training a rule",
            "Instead of erasing anything, we can tell training: be as accurate as you can, but keep every group's "
            "gap inside a band. The slack sets how wide the bands are: at 0.1, a group in which half are "
            "qualified may be 5 points off.",
            f"Will a generous slack of {LOOSE:g} change the model?",
            ("Yes, any rule changes it", "No, not at all"),
            _untouched,
            "Tighten the slack notch by notch. Find the point at which the bands start to push the solid dots inward.",
            _bands,
        ),
        LessonStep(
            "The price in accuracy",
            "A rule takes freedom away from training, so accuracy may suffer. F1 measures accuracy, from 0 to 1.",
            f"How much of its F1 does the model lose at a slack of {TIGHT:g}?",
            ("Nothing", "Less than a twentieth", "More than a twentieth"),
            _untouched,
            "Move the slack, and compare how fast the average gap falls with how fast F1 does.",
            _price,
        ),
        LessonStep(
            "Who pays?",
            "The groups in orange were missed too often, and the rule should help them. The groups in blue were ahead.",
            "Will any group be found less often than before?",
            ("No, everyone gains or stays", "Yes, some will lose"),
            _untouched,
            "Tighten the slack. A triangle marks a change too large to be noise, and points the way the group moved.",
            _who_pays,
        ),
        LessonStep(
            "Does the promise hold?",
            "The rule is enforced on the training rows, the people the model learns from. Dev rows are other people, "
            "kept aside to check it.",
            f"Will new people stay inside the bands at a slack of {TIGHT:g}?",
            ("Yes, all groups will", "No, some will fall outside"),
            _untouched,
            "Tighten the slack, and compare the solid dots, from training, with the hollow ones, from new people.",
            _new_people,
        ),
    ),
    "constraints",
)

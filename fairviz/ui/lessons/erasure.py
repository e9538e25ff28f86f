"""Lesson 2: what INLP removes, and why the naive way collapses."""

import streamlit as st

from fairviz import data
from fairviz.studies.debiasing import erasing
from fairviz.studies.debiasing.erasing import InlpStage
from fairviz.studies.debiasing.settings import InlpSettings
from fairviz.ui import layout
from fairviz.ui.debiasing import pictures, stepping
from fairviz.ui.jobs import running
from fairviz.ui.lessons.story import Explanation, Lesson, LessonStep, Moment
from fairviz.views.debiasing import group_charts, sentences, trend_charts
from fairviz.views.debiasing.words import points
from fairviz.views.terms import count

SINGLES, COMBINATIONS, NAIVE = InlpSettings(groups="indep"), InlpSettings(), InlpSettings(variant="naive")


def _stages(settings: InlpSettings) -> tuple[InlpStage, ...]:
    return tuple(running.compute(erasing.inlp, data.labelled_example(), settings))


def _walk(stages: tuple[InlpStage, ...], moment: Moment, telling: int) -> int:
    at = stepping.inlp_step(len(stages) - 1, telling if moment.explaining else 0, moment.name)
    figures = sentences.inlp_stats(stages, at)
    layout.stats([*figures[:3], figures[-1]])
    return at


def _gaps(stages: tuple[InlpStage, ...], at: int) -> None:
    pictures.gaps(stages[at].verdict, group_charts.reach(each.step.audit for each in stages))


def _leak(stage: InlpStage) -> float:
    return stage.step.single_leak.auc if stage.step.single_leak else 0.5


def _numbers() -> None:
    applicants = data.labelled_example()
    assert applicants.X is not None
    layout.heading(
        "What the model sees", f"One row per applicant: the first 7 of {applicants.X.shape[1]} numbers."
    )
    st.dataframe({f"number {i + 1}": applicants.X[:8, i].round(2) for i in range(7)})


def _one_projection(moment: Moment) -> Explanation:
    stages = _stages(COMBINATIONS)[:2]
    pictures.collapse(stages, _walk(stages, moment, 1))
    return Explanation(
        1 if _leak(stages[0]) > 0.75 else 0,
        f"A simple classifier that tries to tell the groups apart, called a probe, scores {_leak(stages[0]):.2f}: "
        "0.5 is guessing and 1 is perfect. "
        "It finds a direction in which the groups lie apart. We flatten that direction, as a shadow flattens a "
        f"hand: that is a projection. One is rarely enough: a new probe still scores {_leak(stages[1]):.2f}.",
    )


def _singles(moment: Moment) -> Explanation:
    stages = _stages(SINGLES)
    _gaps(stages, _walk(stages, moment, len(stages) - 1))
    end = stages[-1]
    return Explanation(
        1 if end.step.audit.findings else 0,
        f"After {count(end.step.step, 'step')}, the best probe for one attribute scores {_leak(end):.2f}. Yet the average "
        f"gap was {points(stages[0].step.audit.avg_violation)} points and is {points(end.step.audit.avg_violation)}. "
        "The model never leaned on gender or age alone. It leans on their "
        "combination, which no probe was asked to look for.",
    )


def _combinations(moment: Moment) -> Explanation:
    stages = _stages(COMBINATIONS)
    closed = next((each for each in stages if not each.step.audit.findings), stages[-1])
    _gaps(stages, _walk(stages, moment, closed.step.step))
    before, after = stages[0].step.audit, closed.step.audit
    return Explanation(
        2 if after.findings else 1 if after.f1 < before.f1 else 0,
        f"At step {closed.step.step}, {sentences.trade(closed.verdict)}. The direction that gave "
        "the combination away also helped to predict the label, so removing it has a price.",
    )


def _naive(moment: Moment) -> Explanation:
    stages = _stages(NAIVE)
    last = len(stages) - 1
    layout.chart(trend_charts.inlp(stages, _walk(stages, moment, last), last, columns=2), "steps")
    first, end = stages[0].step, stages[-1].step
    return Explanation(
        1 if end.audit.near_constant else 0,
        f"Each probe points a slightly different way, mostly through noise, so the first step alone removes "
        f"{first.rank - stages[1].step.rank} of {first.rank} directions. After {count(last, 'step')}, {end.rank} are left. "
        f"The average gap is {points(end.audit.avg_violation)} only because everyone gets the same answer: F1 is "
        f"{end.audit.f1:.2f}. Removing just the main direction each time keeps the rest.",
    )


LESSON = Lesson(
    "What INLP removes",
    "Erase what a model knows about people, one direction at a time, and see why erasing everything at once goes wrong.",
    (
        LessonStep(
            "The numbers give people away",
            "The hiring model is never told anyone's gender or age. It sees each applicant as a list of numbers, "
            "called an embedding. Think of the list as a position in a space with many directions.",
            "Can gender or age be read back from those numbers?",
            ("No, hardly better than guessing", "Yes, almost always"),
            _numbers,
            "Colours show who each dot really is. See how they lie apart from left to right, then press Forward.",
            _one_projection,
        ),
        LessonStep(
            "Hide each attribute",
            "What is left after flattening is all that the probe cannot see, called its nullspace. Iterative nullspace "
            "projection, or INLP, repeats the move and trains the model again each time. "
            "First we ask it to hide gender, age and origin, each on its own.",
            "Once each attribute is hidden, will the gaps close?",
            ("Yes, they will close", "No, they will stay"),
            lambda: _gaps(_stages(SINGLES), 0),
            "Press Play. Watch the first Leakage figure fall towards 0.5, and see what the orange dots do.",
            _singles,
        ),
        LessonStep(
            "Hide the combinations too",
            "This time there is a probe for every combination as well, such as older women or younger men from abroad.",
            "What will happen now?",
            ("The gaps close, for free", "The gaps close, and accuracy drops a little", "The gaps stay"),
            lambda: _gaps(_stages(COMBINATIONS), 0),
            "Go forward one step at a time. Find the step at which the dots jump, and look at F1, the "
            "model's accuracy from 0 to 1, just then.",
            _combinations,
        ),
        LessonStep(
            "Why not remove everything at once?",
            "So far each step removed the one direction that the probes agree on most. The naive way is quicker: it "
            "removes every probe's direction in each step.",
            "Where does the naive way end up?",
            ("At the same model, sooner", "At a model that knows nothing"),
            lambda: layout.chart(
                trend_charts.inlp(_stages(COMBINATIONS), 0, COMBINATIONS.steps, columns=2), "steps"
            ),
            "Step forward and watch Rank, the number of directions left.",
            _naive,
        ),
    ),
    "inlp",
)

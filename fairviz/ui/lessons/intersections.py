"""Lesson 1: fair to each group, unfair to their intersections, and what is only chance."""

from statistics import median

import streamlit as st

from fairviz import data
from fairviz.debias import Family
from fairviz.studies.debiasing import auditing
from fairviz.studies.debiasing.settings import AuditSettings
from fairviz.studies.debiasing.verdicts import Verdict
from fairviz.studies.settings import Option
from fairviz.ui import controls, layout
from fairviz.ui.debiasing import pictures
from fairviz.ui.jobs import running
from fairviz.ui.lessons.story import Explanation, Lesson, LessonStep, Moment
from fairviz.views.debiasing import sentences, tables
from fairviz.views.debiasing.words import percent, points
from fairviz.views.terms import count

REACH = 30  # points either side, in every step, so that the pictures can be compared
FEW_ROWS = 150
DEALS = 20
OLDER_WOMEN = (("gender", "woman"), ("age", "older"))


def _audited(groups: Family = "gerry", threshold: float = 0.5) -> Verdict:
    applicants = data.labelled_example()
    scored = running.compute(auditing.scores, applicants, False)
    return running.compute(auditing.audit, applicants, scored, threshold, AuditSettings(groups=groups))


def _applicants() -> None:
    layout.heading("Some of the applicants", data.labelled_example().about)
    st.dataframe(data.labelled_example().rows.head(8), hide_index=True)


def _singles(moment: Moment) -> Explanation:
    option = Option(
        0.5, "How sure the model must be to pass someone", low=0.2, high=0.8, step=0.05, format="percent"
    )
    pictures.gaps(_audited("indep", controls.control("threshold", option, about=moment.name)), REACH)
    audit = _audited("indep").audit
    return Explanation(
        0 if audit.findings else 1,
        f"The model finds {percent(audit.tpr)} of qualified applicants: its true positive rate, or TPR. A group's gap "
        f"is its own TPR minus that, and the widest here is {points(audit.max_violation)} percentage points. "
        "Many fairness checks stop here.",
    )


def _combinations(moment: Moment) -> Explanation:
    choices = {"indep": "One attribute", "gerry": "Combinations"}
    option = Option("gerry" if moment.explaining else "indep", "Groups to check", choices=choices)
    pictures.lattice(_audited(controls.control("groups", option, about=moment.name)).audit, REACH)
    audit = _audited().audit
    worst = tables.ranked(audit).loc[audit.groups.keys.index(OLDER_WOMEN)]
    return Explanation(
        1 if audit.findings else 0,
        f"Among “{worst['short']}”, only {percent(worst['rate'])} of the qualified are found, against "
        f"{percent(audit.tpr)} overall. Each single group mixes a combination that is favoured with one that is "
        "not, and the two cancel. This is called fairness gerrymandering.",
    )


def _luck(moment: Moment) -> Explanation:
    deal = controls.control("deal", Option(1, "Deal number", low=1, high=DEALS, step=1), about=moment.name)
    deals = running.compute(auditing.dealt_at_random, data.labelled_example(), _audited(), DEALS)
    pictures.gaps(deals[deal - 1], REACH)
    widest = median(each.audit.max_violation for each in deals)
    return Explanation(
        0 if widest == 0 else 1 if widest < 0.02 else 2,
        f"In a typical deal the widest gap is {points(widest)} points, by luck alone. "
        "The grey bands come from thousands "
        "of such deals: a fair model stays inside all of them 19 times in 20. The real model has "
        f"{count(_audited().audit.findings, 'group')} outside, so its gaps are no accident.",
    )


def _few_rows(moment: Moment) -> Explanation:
    applicants, full = data.labelled_example(), _audited()
    sizes = {size: f"{size:,}" for size in (FEW_ROWS, 300, 600, 1_500, len(full.rows))}
    option = Option(FEW_ROWS if moment.explaining else len(full.rows), "Applicants checked", choices=sizes)
    size = controls.control("rows", option, "slider", about=moment.name)
    pictures.gaps(running.compute(auditing.on_fewer_rows, applicants, full, size), 3 * REACH)
    few = running.compute(auditing.on_fewer_rows, applicants, full, FEW_ROWS).audit
    return Explanation(
        0 if few.findings >= full.audit.findings else 1,
        f"With {len(full.rows):,} applicants, the check finds {count(full.audit.findings, 'group')} beyond chance. With "
        f"{FEW_ROWS} it finds {few.findings}, although the model is just as unfair. Fewer people mean wider bands, so "
        "“nothing found” never proves that a model is fair.",
    )


def _figures() -> None:
    layout.stats(sentences.stats(_audited())[1:])
    pictures.gaps(_audited(), REACH)


LESSON = Lesson(
    "Fair to each group, unfair to their intersections",
    "A hiring model passes every simple check and still fails older women. Find out how, and learn which gaps are luck.",
    (
        LessonStep(
            "Check one attribute at a time",
            "A model screens job applicants. It should find those who are qualified, but it misses some. We can "
            "check whether it misses some groups more than others.",
            "Does it clearly fail any one gender, age or origin?",
            ("Yes, at least one", "No, none of them"),
            _applicants,
            "Each dot is a group. On the middle line, its qualified members are found as often as anyone. Move the "
            "slider, and see whether any dot leaves its grey band.",
            _singles,
        ),
        LessonStep(
            "Now combine them",
            "Women are found as often as men, and older people as often as younger ones. But nobody is only a "
            "woman, or only older.",
            "Must older women be treated fairly too?",
            ("Yes, that follows", "No, they can still be failed"),
            lambda: pictures.gaps(_audited("indep"), REACH),
            "Switch to Combinations. Point at the dots that fly out, and follow their lines up to the groups that "
            "contain them.",
            _combinations,
        ),
        LessonStep(
            "Could it be luck?",
            "Take the same number of misses, and deal them out among the qualified like shuffled cards. That model "
            "cannot be biased: it never looks at who anyone is.",
            "How wide will its widest gap usually be?",
            ("Exactly zero", "Under 2 points", "More than 2 points"),
            _figures,
            "Move the slider to deal again. Watch how far the dots stray, and which groups have the widest bands.",
            _luck,
        ),
        LessonStep(
            "What a small check can miss",
            "We know by now that this model is unfair. Suppose the same check is run by someone with far less data.",
            f"With only {FEW_ROWS} applicants, will it find as many groups?",
            ("Yes, unfair is unfair", "No, it will find fewer"),
            _figures,
            "Slide down to fewer applicants, and watch the grey bands.",
            _few_rows,
        ),
    ),
    "audit",
)

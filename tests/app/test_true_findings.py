"""What an audit says must hold for the figures beside it."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fairviz import debias
from fairviz.studies.debiasing.thresholds import threshold_option
from fairviz.studies.debiasing.verdicts import Verdict
from fairviz.views.debiasing import reports, sentences, tables, words

ROLES = ("people.csv", "--label", "hired", "--attributes", "sex,age")
AUDIT = ("audit", *ROLES, "--prediction", "score")


def judged(counts, negatives_called=0.1):
    """From each group's positives and how many of them are found."""
    names = np.repeat(list(counts), [size for size, _ in counts.values()])
    found = np.concatenate([np.arange(size) < hits for size, hits in counts.values()])
    y, called = (
        np.r_[found | True, np.zeros(100, bool)],
        np.r_[found, np.arange(100) < 100 * negatives_called],
    )
    groups = debias.find_groups(pd.DataFrame({"g": [*names, *names[-1:].repeat(100)]}))
    return Verdict("It", "all", np.arange(len(y)), called, debias.audit_groups(y, called, groups))


def test_the_worst_are_ranked_by_evidence_of_harm():
    verdict = judged(
        {"tiny": (1, 0), "small": (20, 6), "large": (900, 450), "meh": (30, 19), "ahead": (900, 810)}
    )
    assert list(tables.ranked(verdict.audit)["short"]) == ["large", "small", "meh", "tiny", "ahead"]
    assert list(tables.worst(verdict.audit, 4)["short"]) == ["large", "small", "meh"]
    assert (
        sentences.finding(verdict) == "It finds 50% of the true positives among “large”, against 69% overall."
    )


def test_a_model_that_approves_nearly_everyone_still_has_its_finding_named():
    verdict = judged({"few": (60, 33), "most": (2000, 1900)}, negatives_called=0.92)
    assert verdict.audit.near_constant
    assert "finds 55% of the true positives among “few”" in sentences.lead(verdict)[0]


def test_no_all_clear_is_given_that_a_check_of_single_attributes_would_take_back():
    rng, borderline = np.random.default_rng(0), 0
    for _ in range(60):
        Z, y = pd.DataFrame(rng.integers(2, size=(600, 4)), columns=list("abcd")), np.ones(600, bool)
        called = rng.random(600) < 0.5 + 0.1 * Z.a.to_numpy()
        singles, every = (
            debias.audit_groups(y, called, debias.find_groups(Z, each)) for each in ("indep", "gerry")
        )
        said = " ".join(sentences.lead(Verdict("It", "all", np.arange(600), called, every)))
        if singles.findings:
            assert not re.search("No attribute alone|no gap beyond|misses no group", said)
            borderline += "if only single attributes" in said
    assert borderline


def test_women_are_a_finding_on_adult(command):
    groups = command("audit", "--example", "adult", "--json")["groups"]
    assert next(each for each in groups if each["group"] == {"sex": "Female"})["finding"]


def test_rates_are_sorted_as_numbers_and_written_as_text():
    listing = tables.groups(judged({"a": (100, 9), "b": (100, 100), "c": (100, 50)}).audit)
    assert sorted(listing.rows["Found (TPR)"]) == [9, 50, 100]
    assert list(listing.text()["Found (TPR)"]) == ["9.0%", "50.0%", "100.0%"]


def test_rare_rates_are_not_rounded_away():
    assert [words.percent(each) for each in (0, 0.0004, 0.004, 0.01, 0.996, 1)] == [
        *("0%", "0.04%", "0.4%", "1%", "99.6%", "100%")
    ]
    assert words.contrast(0.034, 0.026) == ("3.4%", "2.6%")


def test_findings_gate_a_build_and_noise_does_not(command, people):
    people.to_csv("people.csv", index=False)
    assert "Failed" in command(*AUDIT, "--fail-on-findings", status=1)
    fair = people.head(200).assign(score=lambda rows: (rows.skill > 0.6) * 1)
    fair.to_csv("people.csv", index=False)
    assert "could be chance" in command(*AUDIT, "--fail-above", 0.03, status=1)
    command(*AUDIT, "--fail-on-findings")


def test_people_without_an_attribute_are_named_and_fail_the_gates(command, people):
    unknown = people.index < 60
    score = (people.skill > 0).mask(unknown, False) * 1
    people.assign(sex=people.sex.mask(unknown), score=score).to_csv("people.csv", index=False)
    assert "among “sex: (not given)”" in command(*AUDIT, "--fail-on-findings", status=1)
    result = command(*AUDIT, "--json", "--fail-above", 0.3, status=1)
    assert result["max_violation"] < 0.3
    assert [(each["size"], each["tpr"]) for each in result["groups"] if each["group"] == {"sex": None}] == [
        (60, 0)
    ]


@pytest.mark.parametrize("words", [AUDIT, ("debias", *ROLES, "--method", "leace")])
def test_rows_left_out_stand_beside_the_finding(command, people, capsys, words):
    people.assign(hired=people.hired.mask(people.index < 7)).to_csv("people.csv", index=False)
    said = command(*words, "--report", "r.html")
    for text in (said, Path("r.html").read_text(encoding="utf-8").replace("&#39;", "'")):
        assert "7 of the file's 2,400 rows were left out" in text and "all 2,393 rows" not in text


@pytest.mark.parametrize(
    ("rescale", "threshold"),
    [
        (lambda p: p, 0.5),
        (lambda p: 1.04 * p - 0.02, 0.5),
        (lambda p: np.log(p / (1 - p)), 0),
        (lambda p: np.log(p / (1 - p)) - 5, 0),
        (lambda p: np.log(p / (1 - p)) + 5, 0),
        (lambda p: (p - 0.5) / 10, 0),
        (lambda p: p / 100, None),
        (lambda p: 1.4 * p - 0.12, None),
        (lambda p: 104 * p - 2, None),
        (lambda p: np.log(p), None),
    ],
)
def test_a_threshold_is_assumed_only_where_the_scores_show_it(command, people, rescale, threshold):
    people.assign(score=rescale(people.score.clip(0.0001, 0.9999))).to_csv("people.csv", index=False)
    if threshold is None:
        assert "--threshold" in command(*AUDIT, status=2)
    else:
        assert command(*AUDIT, "--json")["threshold"] == threshold


def test_a_threshold_that_parts_nobody_passes_no_gate(command, people):
    people.to_csv("people.csv", index=False)
    assert "one answer" in command(*AUDIT, "--threshold", 0, "--fail-on-findings", status=2)


@pytest.mark.parametrize(
    "scores", [[1, 10], [-3.2, 7.7], [3e8, 9e8], [2e-7, 9e-7], [0, 0.01], [-0.02, 1.02], [1.5, 1.6]]
)
def test_the_slider_suits_any_scores(scores):
    option = threshold_option(np.array(scores, float), scores[0])
    assert option.low <= min(scores) and max(scores) <= option.high
    assert 9 <= round((option.high - option.low) / option.step) <= 115


def test_an_exported_probability_is_on_the_scale_of_the_threshold(command, people):
    people.to_csv("people.csv", index=False)
    command("debias", *ROLES, "--steps", 0, "--out", "a.csv")
    dev = pd.read_csv("a.csv").query("split == 'dev'")
    shown = command("audit", *ROLES, "--baseline", "--threshold", 0.3, "--json")
    assert (dev.probability >= 0.3).mean() == pytest.approx(shown["selection_rate"], abs=0.003)


REPORTS = {
    "of_model": [AUDIT, (*AUDIT, "--keep", "sex=Zanzibar,man"), ("debias", *ROLES, "--method", "thresholds")],
    "of_inlp": [("debias", *ROLES, "--steps", 2)],
    "of_slack": [("debias", *ROLES, "--method", "constrained", "--slack", 0.01)],
    "of_comparison": [("compare", *ROLES)],
}


def test_every_report_is_tried_for_leaks():
    assert {name for name in vars(reports) if name.startswith("of_")} == set(REPORTS)


@pytest.mark.parametrize("words", [each for commands in REPORTS.values() for each in commands])
def test_no_report_names_a_tiny_group(command, people, words):
    """One is only in train, and the other in every split."""
    people = people.head(900).assign(split=["train", "dev", "test"] * 300)
    missed = people[people.hired == "yes"].nsmallest(40, "score").groupby("split")
    people.loc[missed.nth(0).index, "sex"] = "Zanzibar"
    people.loc[missed.nth(1).query("split == 'train'").index, "sex"] = "Timbuktu"
    people.to_csv("people.csv", index=False)
    assert (
        "Zanzibar"
        in command(*words, "--report", "r.html", "--groups-out", "g.csv") + Path("g.csv").read_text()
    )
    report = Path("r.html").read_text(encoding="utf-8")
    assert "Zanzibar" not in report and "Timbuktu" not in report and "not shown or named" in report


@pytest.mark.parametrize("method", ["inlp --steps 1", "constrained", "leace"])
def test_every_method_allows_for_repeated_people(command, people, method):
    people.head(300).loc[lambda rows: rows.index.repeat(8)].rename(columns={"id": "who"}).to_csv("people.csv")
    run = ("debias", *ROLES, "--method", *method.split(), "--features", "skill..town", "--json", "--person")
    assert command(*run, "who")["chance_average"] > 1.5 * command(*run, "")["chance_average"]

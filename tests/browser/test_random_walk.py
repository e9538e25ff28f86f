"""Whatever a visitor does, a page shows the result for their current data and settings, and for no others."""

import random
from urllib.parse import urlparse

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving import settle
from fairviz import data
from fairviz.studies.debiasing import auditing
from fairviz.studies.debiasing.settings import AuditSettings
from fairviz.studies.siting.planning import make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.views.debiasing import sentences as audit_sentences
from fairviz.views.siting import sentences as plan_sentences
from fairviz.views.siting import tables
from tests.browser import steps
from tests.data.samples import csv

MOVES = 45
RATES = {"tpr": "Positives found (TPR)", "fpr": "False alarms (FPR)", "selection_rate": "Selection rate"}
KINDS = {"data": "labelled", "audit": "labelled", "points": "places", "capture": "places", "plans": "places"}
EXAMPLES = {"labelled": {"synthetic": "Synthetic applicants"}, "places": data.PLACES_EXAMPLES}


class Walk:
    """A visitor, who remembers what they have done."""

    def __init__(self, page, people, seed):
        self.page, self.dice, self.depth = page, random.Random(seed), 0
        xy = np.random.default_rng(seed).normal(size=(2, 70, 2)).round(3)
        self.offers = {
            "labelled": [csv(people[:1200], "a.csv"), csv(people[1200:], "b.csv")],
            "places": [csv(pd.DataFrame(each, columns=["x", "y"]), f"{i}.csv") for i, each in enumerate(xy)],
        }
        self.showing, self.files = {"labelled": "synthetic", "places": "town"}, {}
        self.rate, self.k = "tpr", {}

    @property
    def at(self):
        return urlparse(self.page.url).path.strip("/") or "home"

    def move(self):
        here = {"audit": [self.compare_on], "capture": [self.set_k], "plans": [self.set_k]}.get(self.at, [])
        here += [self.upload, self.upload, self.remove] if self.at in ("data", "points") else []
        here += [self.pick] if self.at in KINDS else []
        move = self.dice.choice([self.turn, self.turn, self.turn, self.back, self.refresh, *here, *here[:1]])
        move()
        return move.__name__

    def turn(self):
        steps.go(
            self.page,
            self.dice.choice([each for each in (*KINDS, *KINDS, "home", "lessons") if each != self.at]),
        )
        self.depth += 1

    def back(self):
        if self.depth:
            self.depth -= 1
            self.page.go_back()
            settle(self.page)

    def refresh(self):
        steps.refresh(self.page)

    def compare_on(self):
        self.rate = self.dice.choice(list(RATES))
        self.page.get_by_test_id("stRadio").get_by_text(RATES[self.rate]).click()
        settle(self.page)

    def set_k(self):
        self.k[self.showing["places"]] = k = self.dice.randint(2, 8)
        steps.enter(self.page, "Number of sites, k", k)

    def upload(self):
        kind = KINDS[self.at]
        self.files[kind], self.showing[kind] = self.dice.choice(self.offers[kind]), "own"
        steps.upload(self.page, "table", self.files[kind])

    def remove(self):
        if self.files.pop(kind := KINDS[self.at], None):
            steps.remove(self.page, "table")
            self.showing[kind] = (
                next(iter(EXAMPLES[kind])) if self.showing[kind] == "own" else self.showing[kind]
            )
            self.k.pop("own" if kind == "places" else "", None)

    def pick(self):
        kind = KINDS[self.at]
        names = EXAMPLES[kind] | ({"own": self.files[kind].name} if kind in self.files else {})
        self.showing[kind] = self.dice.choice(list(names))
        steps.choose(self.page, "Data", names[self.showing[kind]])

    def check(self):
        if (kind := KINDS.get(self.at)) is None:
            return
        own, labelled = self.showing[kind] == "own", kind == "labelled"
        if own:
            dataset = (data.load_labelled if labelled else data.load_places)(self.files[kind])
        else:
            dataset = (data.labelled_example if labelled else data.places_example)(self.showing[kind])
        expect(steps.whose(self.page)).to_contain_text(f"{'Your file' if own else 'Example'}: {dataset.name}")
        expected = dataset.about
        if self.at == "audit":
            verdict = auditing.audit(
                dataset, auditing.scores(dataset, False), 0.5, AuditSettings(rate=self.rate)
            )
            expected = audit_sentences.finding(verdict)
        elif self.at in ("capture", "plans"):
            k = self.k.get(self.showing[kind], dataset.suggested_k or 5)
            outcome = make_plan(dataset, Siting(k, "greedy" if self.at == "capture" else "proportional"))
            expected = plan_sentences.finding(outcome)
            expect(steps.detail(self.page)).to_have_text(plan_sentences.detail(outcome))
            expect(steps.figure(self.page, "Average trip")).to_have_text(tables.stats(outcome)[1].value)
        expect(steps.finding(self.page)).to_have_text(expected)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_walk(visit, people, seed):
    walk = Walk(visit(("/data", "/points")[seed % 2]), people, seed)
    walk.upload()
    for _ in range(MOVES):
        print(walk.move(), walk.page.url)
        walk.check()

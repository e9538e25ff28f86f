"""The Data page asks about a label and predictions that can be read in two ways."""

import numpy as np
from playwright.sync_api import expect

from benchmarks.driving import settle
from tests.browser.steps import figure, finding, upload
from tests.data.samples import csv, people


def answer(page, words):
    expect(page.locator(".st-key-answer-0")).to_contain_text(words)
    page.locator(".st-key-answer-0").get_by_role("button").click()
    settle(page)


def test_a_fractional_label_and_a_doubtful_backward_score(visit):
    target = np.tile([0, 0.2, 0.5, 1], 30)
    page = visit("/data")
    upload(page, "table", csv(people().drop(columns="hired").assign(target=target, risk=0.9 - target / 2)))
    answer(page, "Positive means 0.5 or more")
    answer(page, 'Audit "risk"')
    answer(page, "A low score means positive")
    expect(finding(page)).to_contain_text('"target" is "0.5 or more"')
    expect(figure(page, "Positives")).to_have_text("60")
    expect(page.get_by_text("the lower, the more likely")).to_be_visible()

import pytest
from playwright.sync_api import expect

from benchmarks.driving import settle

# What each story is written to show. The page works each answer out from the live result.
ANSWERS = {
    1: ["No, none of them", "No, they can still be failed", "More than 2 points", "No, it will find fewer"],
    2: [
        "Yes, almost always",
        "No, they will stay",
        "The gaps close, and accuracy drops a little",
        "At a model that knows nothing",
    ],
    3: ["No, not at all", "Less than a twentieth", "Yes, some will lose", "No, some will fall outside"],
    4: ["Yes", "No, some are left over", "It gets longer", "No, every plan has a complaint"],
}


@pytest.mark.parametrize("lesson", ANSWERS)
def test_a_learner_predicts_tries_and_is_told(visit, lesson):
    page = visit("/lessons")
    page.get_by_role("button", name=f"Start lesson {lesson}").click()
    for answer in ANSWERS[lesson]:
        settle(page)
        page.get_by_text(answer, exact=True).click()
        page.get_by_role("button", name="Try it").click()
        expect(page.locator(".fv-trail [aria-current]")).to_have_text("Try")
        settle(page)
        page.get_by_role("button", name="Explain").click()
        expect(page.locator(".fv-answer")).to_have_text(f"You were right: {answer}.")
        page.locator(".st-key-onward button").click()
    expect(page.get_by_text("Four stories")).to_be_visible()


def test_a_lesson_is_presented_by_arrow_keys_from_a_link(visit):
    page = visit("/lessons?lesson=2&at=7&present=1")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".fv-answer")).to_contain_text("The gaps close")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".fv-trail [aria-current]")).to_have_text("Try")


def test_home_moves_and_offers_three_ways_in(visit):
    page = visit("/")
    canvas = page.locator("canvas").last
    first = canvas.screenshot()
    page.wait_for_timeout(700)
    assert canvas.screenshot() != first
    for label in ("Start a lesson", "Audit a model", "Make a plan"):
        expect(page.get_by_role("link", name=label)).to_be_visible()

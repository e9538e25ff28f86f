"""Ordinary moves neither lose a visitor's work nor swap it for something else."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks import driving
from benchmarks.driving import settle
from fairviz.data import Source
from tests.browser import steps
from tests.browser.steps import button, choose, detail, enter, figure, finding, go, press, refresh, whose
from tests.data.samples import csv, npy, text

DOTS = ((100, 100), (130, 110), (500, 300), (520, 330), (560, 300), (300, 200))
K = "Number of sites, k"
PLAN = text("latitude,longitude\n31.25,-83.25\n31.5,-82.5\n", "plan.csv")


@pytest.fixture(scope="module")
def homes():
    xy = np.random.default_rng(0).normal(size=(80, 2)).round(3)
    return csv(pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1]}), "homes.csv")


@pytest.fixture
def with_table(visit, people):
    page = visit("/data")
    steps.upload(page, "table", csv(people, "people.csv"))
    return page


def k_box(page):
    return page.get_by_role("spinbutton", name=K)


def sites(page):
    return steps.player(page, "p.scene.sites.map(({x, y, kind}) => [x, y, kind])")


def dragged(visit, address="/plans?example=georgia&k=6"):
    page = visit(address)
    steps.drag(page, 0, 90, 110)
    expect(whose(page)).to_contain_text("Your plan, edited by hand")
    settle(page)
    return page


def test_uploads_outlast_a_refresh_on_any_other_page(with_table, homes, server):
    page = with_table
    go(page, "points")
    steps.upload(page, "table", homes)
    for elsewhere in ("home", "lessons", "capture"):
        go(page, elsewhere)
        refresh(page)
        go(page, "audit")
        expect(whose(page)).to_have_text("Your file: people.csv")
        expect(finding(page)).to_contain_text("Your model")
    refresh(page)
    page.goto(f"{server}/plans")
    expect(whose(page)).to_contain_text("Your file: homes.csv")


def test_a_file_that_is_not_loaded_gets_no_examples_verdict(visit, people):
    page = visit("/data")
    steps.upload(page, "table", csv(people.assign(score=1 - people.score), "people.csv"))
    go(page, "audit")
    expect(finding(page)).to_have_text("people.csv is not loaded yet.")
    page.get_by_role("link", name="Go to your file").click()
    page.locator(".st-key-answer-0 button").click()
    expect(finding(page)).to_contain_text("2,400 rows")
    press(page, "Ask again")
    go(page, "audit")
    expect(page.get_by_text("Your last change to the data was not loaded")).to_be_visible()


def test_an_own_plan_is_set_aside_only_with_a_notice(visit):
    page = dragged(visit)
    mine = sites(page)
    for change, why in (
        (lambda: enter(page, K, 7), "it was made for k = 6"),
        (lambda: choose(page, "Method", "k-median"), "you chose k-median"),
        (lambda: fix_first(page), "it lacks a site that must stay"),
    ):
        change()
        expect(page.locator(".fv-warning")).to_contain_text(f"Your plan of 6 sites is set aside: {why}")
        expect(whose(page)).to_contain_text("Computed plan")
        press(page, "Back to my plan")
        expect(k_box(page)).to_have_value("6")
        assert sites(page) == mine


def fix_first(page):
    page.get_by_role("combobox", name="Sites that must stay").click()
    page.get_by_role("option").first.click()
    page.keyboard.press("Escape")
    settle(page)


def test_a_plan_that_rounds_the_existing_sites_keeps_its_k(visit):
    rng = np.random.default_rng(1)
    points = pd.DataFrame({"lat": rng.uniform(52, 53, 90), "lon": rng.uniform(13, 14, 90)}).round(6)
    page = visit("/points")
    steps.upload(page, "table", csv(points[2:], "homes.csv"))
    steps.upload(page, "existing", csv(points[:2], "existing.csv"))
    go(page, "plans")
    enter(page, K, 9)
    steps.upload_plan(page, csv(points[:5].round(4), "plan.csv"))
    expect(whose(page)).to_contain_text("Your plan, from plan.csv")
    expect(k_box(page)).to_have_value("5")
    expect(detail(page)).to_contain_text("With 5 sites")


def test_a_link_from_an_uploaded_plan_says_that_it_lacks_the_plan(visit):
    page = visit("/plans?example=georgia")
    steps.upload_plan(page, PLAN)
    expect(finding(page)).to_contain_text("Your plan is unfair")
    settle(page)
    assert "31.25" not in page.url
    expect(visit(visit(page.url).url).get_by_text("links hold no data")).to_be_visible()
    refresh(page)
    expect(whose(page)).to_contain_text("Your plan, from plan.csv")
    expect(page.locator(".fv-warning")).to_have_count(0)


def test_both_siting_pages_show_one_problem(visit):
    page = visit("/capture?example=georgia")
    enter(page, K, 7)
    fix_first(page)
    go(page, "plans")
    expect(k_box(page)).to_have_value("7")
    assert [kind for *_, kind in sites(page)].count("fixed") == 1
    enter(page, K, 4)
    page.go_back()
    expect(whose(page)).to_contain_text("Greedy Capture")
    expect(detail(page)).to_contain_text("With 4 sites")
    assert [kind for *_, kind in sites(page)].count("fixed") == 1


def test_a_drawing_is_data_like_any_other(visit, homes, open_offline, tmp_path):
    page = visit("/points")
    press(page, "Or place points by clicking")
    steps.draw(page, *DOTS)
    go(page, "plans")
    expect(whose(page)).to_contain_text("Your drawing")
    assert steps.player(page, "p.scene.count") == steps.player(visit(page.url), "p.scene.count") == 6
    assert steps.player(open_offline(steps.download(page, "Report", tmp_path)), "p.scene.count") == 6
    go(page, "points")
    steps.upload(page, "table", homes)
    go(page, "capture")
    assert steps.player(page, "p.scene.count") == 80
    choose(page, "Data", "Your drawing")
    assert steps.player(page, "p.scene.count") == 6


def test_removed_files_are_gone(with_table, homes):
    page = with_table
    steps.remove(page, "table")
    go(page, "audit")
    expect(whose(page)).to_have_text("Example: Synthetic applicants")
    go(page, "points")
    steps.upload(page, "table", homes)
    steps.upload(page, "candidates", text("name,x,y\nA,0,0\nB,1,1\nC,-1,0\n", "halls.csv"))
    expect(figure(page, "Candidate sites")).to_have_text("3")
    steps.remove(page, "table")
    expect(finding(page)).to_contain_text("Synthetic")
    assert not re.search("homes.csv|halls.csv", page.content())
    steps.upload(page, "table", homes)
    expect(figure(page, "Candidate sites")).to_have_text("80")


def test_undo_and_redo_act_on_what_is_shown(visit):
    page = dragged(visit)
    mine = sites(page)
    enter(page, K, 7)
    press(page, "Undo")
    expect(k_box(page)).to_have_value("6")
    assert sites(page) == mine
    press(page, "Undo")
    expect(whose(page)).to_contain_text("Computed plan")
    press(page, "Redo")
    assert sites(page) == mine
    press(page, "Start over")
    press(page, "Undo")
    assert sites(page) == mine


def test_starting_a_drawing_over_can_be_undone(visit):
    page = visit("/capture?draw=1")
    steps.draw(page, *DOTS[:4])
    for action, count in (("Start over", 0), ("Undo", 4), ("Undo", 3), ("Redo", 4)):
        press(page, action)
        assert steps.player(page, "p.scene.count") == count
    steps.draw(page, DOTS[4])
    assert steps.player(page, "p.scene.count") == 5


def test_a_threshold_outlasts_a_change_of_attributes(with_table):
    page = with_table
    go(page, "audit")
    enter(page, "Or type it", 0.315)
    go(page, "data")
    choose(page, "Protected attributes", "town")
    go(page, "audit")
    expect(detail(page)).to_contain_text("of 35 groups")
    expect(detail(page)).to_contain_text("A score of 0.315 or more")


def test_scores_without_an_evident_threshold_are_asked_about(visit, people):
    page = visit("/data")
    steps.upload(page, "table", csv(people.assign(score=people.score / 100)))
    go(page, "audit")
    expect(finding(page)).to_have_text("At which score is a row called positive?")
    expect(page.locator(".st-key-scores .bars").first).to_be_visible()
    enter(page, "Type your model's threshold", 0.005)
    found = people.score[people.hired == "yes"] >= 0.5
    expect(figure(page, "Found (TPR)")).to_have_text(f"{found.mean():.0%}")


def test_a_link_holds_the_group_and_the_tab(visit):
    page = visit("/audit")
    choose(page, "Group (or click", "woman · older · local")
    expect(visit(page.url).get_by_text("“woman · older · local”: ")).to_be_visible()
    page.get_by_role("tab", name="Every group").click()
    settle(page)
    expect(visit(page.url).get_by_role("tab", selected=True)).to_have_text("Every group")


@pytest.mark.parametrize("address", ["/capture", "/lessons?lesson=4&at=4"])
def test_a_link_holds_the_place_on_the_time_line(visit, address):
    page = visit(address)
    page.get_by_role("slider", name="Position in the story").fill("2.5")
    settle(page)
    assert steps.player(visit(page.url), "[p.timeline.clock, p.timeline.playing]") == [2.5, False]


def test_a_link_holds_a_lessons_plan(visit):
    page = visit("/lessons?lesson=4&at=7")
    before = sites(page)
    steps.drag(page, 0, 60, -40)
    page.wait_for_url("**sites=*")
    settle(page)
    assert sites(visit(page.url)) == sites(page) != before


def test_links_of_the_first_release_still_open(visit):
    page = visit("/plans?example=georgia&places=0a1b2c3d&k=3&method=greedy&fix=2&sites=%232+%2360+32.5,-83.5")
    expect(whose(page)).to_contain_text("Your plan, edited by hand")
    assert [kind for *_, kind in sites(page)] == ["fixed", "new", "new"]
    expect(visit("/audit?labelled=0a1b2c3d&rate=fpr").get_by_text("links hold no data")).to_be_visible()
    expect(visit("/compare?budget=0.05&model=3").get_by_text("You opened this model")).to_be_visible()


def test_stop_keeps_the_steps_that_had_finished(visit, people):
    page = visit("/data")
    steps.upload(page, "table", csv(people))
    steps.upload(page, "vectors", npy(np.random.default_rng(0).normal(size=(2400, 700)).astype("f4")))
    page.goto(page.url.replace("/data?", "/inlp?steps=600&"))
    for _ in range(4):
        expect(finding(page)).to_contain_text("Before any projection")
        page.wait_for_timeout(900)
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_text("Stopped. What had finished is shown.")).to_be_visible(timeout=10_000)
        button(page, "Start again").click()
    page.wait_for_timeout(1500)
    press(page, "Stop")
    press(page, "Forward")
    expect(finding(page)).to_contain_text("After 1 step")


def test_umap_is_each_visitors_own_choice(visit):
    one = visit("/inlp?step=2&tab=4")
    one.get_by_text("UMAP instead of PCA").click()
    expect(one.get_by_text("Running UMAP")).to_be_visible()
    other = visit("/inlp?step=2&tab=4")
    expect(other.get_by_role("switch", name="UMAP instead of PCA")).not_to_be_checked()
    one.get_by_text("UMAP instead of PCA").click()
    expect(one.get_by_text("Running UMAP")).to_have_count(0)


def test_a_chosen_method_follows_the_budget(visit):
    page = visit("/compare")
    page.get_by_role("combobox", name="Model shown").fill("Threshold only")
    page.get_by_role("option", name="Threshold only").click()
    shown = page.get_by_text("Model shown: Threshold only")
    before = shown.inner_text()
    page.get_by_role("slider", name="F1 you can give up").focus()
    for _ in range(8):
        page.keyboard.press("ArrowRight")
    page.wait_for_url("**budget=0.13*")
    settle(page)
    expect(shown).to_contain_text("test rows")
    assert shown.inner_text() != before


def test_a_restart_is_announced_in_place_of_any_verdict(new_page, people):
    page = new_page()
    with driving.serve() as (url, _):
        page.goto(f"{url}/data")
        settle(page)
        steps.upload(page, "table", csv(people))
        go(page, "audit")
    with driving.serve(port=int(url.rpartition(":")[2])):
        expect(finding(page)).to_have_text("The app was restarted: load your file again.")
        expect(page.get_by_test_id("stDownloadButton")).to_have_count(0)
        go(page, "data")
        steps.upload(page, "table", csv(people))
        go(page, "audit")
        expect(finding(page)).to_contain_text("Your model")


def test_the_menu_leads_from_a_lesson_to_the_list_and_back(visit):
    page = visit("/lessons?lesson=1&at=3")
    page.get_by_text("Yes, that follows").click()
    settle(page)
    refresh(page)
    expect(page.get_by_role("radio", name="Yes, that follows")).to_be_checked()
    go(page, "lessons")
    expect(finding(page)).to_contain_text("Four stories")
    press(page, "Go on from step 2")
    expect(finding(page)).to_have_text("Now combine them")


def test_two_tabs_work_apart(with_table, homes):
    page = with_table
    go(page, "audit")
    twin, blank = page.context.new_page(), page.context.new_page()
    twin.goto(page.url)
    blank.goto(page.url.split("?")[0])
    expect(whose(twin)).to_have_text("Your file: people.csv")
    expect(whose(blank)).to_contain_text("Example")
    enter(twin, "Or type it", 0.8)
    go(twin, "data")
    steps.remove(twin, "table")
    refresh(page)
    expect(detail(page)).to_contain_text("A score of 0.5 or more")


@pytest.mark.parametrize("with_data", [True, False])
def test_a_saved_workspace_restores_the_view(with_table, visit, people, tmp_path, with_data):
    page = with_table
    choose(page, "Protected attributes", "town")
    go(page, "plans")
    steps.drag(page, 0, 90, 110)
    expect(whose(page)).to_contain_text("Your plan")
    mine = sites(page)
    go(page, "audit")
    enter(page, "Or type it", 0.7)
    said = finding(page).inner_text(), detail(page).inner_text()
    press(page, "Workspace")
    if with_data:
        page.get_by_text("Include my data files").click()
        settle(page)
    saved = Source("mine", steps.download(page, "Save workspace", tmp_path).read_bytes())
    assert (b"00123" in saved.data) == with_data

    steps.give(page.get_by_test_id("stPopoverBody").locator("input[type=file]"), saved)
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    settle(page)
    expect(finding(page)).to_have_text(said[0])

    other = visit("/lessons")
    press(other, "Workspace")
    steps.give(other.get_by_test_id("stPopoverBody").locator("input[type=file]"), saved)
    if not with_data:
        expect(finding(other)).to_contain_text("saved without its data")
        other.get_by_role("link", name="Load your file").click()
        settle(other)
        steps.upload(other, "table", csv(people, "people.csv"))
        go(other, "audit")
    expect(finding(other)).to_have_text(said[0])
    expect(detail(other)).to_have_text(said[1])
    go(other, "plans")
    assert sites(other) == mine


def test_a_typed_address_finds_this_tabs_work_and_not_a_closed_tabs(with_table, server):
    other = with_table.context.new_page()
    other.goto(server)
    settle(other)
    other.close()
    with_table.goto(f"{server}/audit")
    expect(whose(with_table)).to_have_text("Your file: people.csv")


def test_back_across_a_typed_address_keeps_the_settings_and_a_pasted_link_does_not(visit, server):
    page = visit("/plans?example=georgia&k=4")
    link = page.url
    page.goto(f"{server}/capture")
    settle(page)
    enter(page, K, 8)
    while "/plans" not in page.url:
        page.go_back()
    settle(page)
    expect(k_box(page)).to_have_value("8")
    page.goto(link)
    expect(k_box(page)).to_have_value("4")


def test_a_link_sets_an_own_plan_aside(visit, server):
    page = dragged(visit)
    mine = sites(page)
    page.goto(f"{server}/plans?example=georgia&k=6")
    expect(page.locator(".fv-warning")).to_contain_text("set aside: a link asked for another")
    settle(page)
    press(page, "Back to my plan")
    assert sites(page) == mine


def test_a_link_from_an_upload_keeps_its_notice_and_waits_for_the_file(visit, people):
    page = visit(visit("/audit?labelled=own&rate=fpr&threshold=0.9").url)
    expect(page.get_by_text("links hold no data")).to_be_visible()
    page = visit("/audit?labelled=own&rate=fpr&threshold=0.9")
    expect(page.get_by_text("A probability of 0.5 or more")).to_be_visible()
    go(page, "data")
    steps.upload(page, "table", csv(people))
    go(page, "audit")
    expect(detail(page)).to_contain_text("A score of 0.9 or more")

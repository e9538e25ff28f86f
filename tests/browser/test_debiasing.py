import json
import re
import shlex
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

import fairviz
from benchmarks.driving import settle
from tests.browser.steps import download, finding, go, press

MARKUP = "![x](http://localhost:9/x.png)<img src=x onerror=alert(1)>**b**"


def click_dot(page, chart, number):
    dot = (
        page.locator(f".st-key-{chart} .scatterlayer .trace")
        .last.locator(".point")
        .nth(number)
        .bounding_box()
    )
    page.mouse.move(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2)
    page.locator(".hovertext").wait_for()
    page.mouse.down()
    page.mouse.up()
    settle(page)


@pytest.fixture
def upload(visit, tmp_path):
    def upload(table, page=None):
        table.to_csv(tmp_path / "people.csv", index=False)
        page = page or visit("/data")
        page.locator("input[type=file]").first.set_input_files(tmp_path / "people.csv")
        expect(finding(page)).to_contain_text("people.csv")
        settle(page)
        return page

    return upload


def test_clicking_a_group_shows_its_missed_rows(visit):
    page = visit("/audit")
    expect(page.get_by_text("the gaps show only in combinations")).to_be_visible()
    label = page.locator(".st-key-gaps .ytick").nth(2).text_content()
    name, positives = re.fullmatch(r"(.*) \((\d+)\)", label).groups()
    click_dot(page, "gaps", 2)
    expect(page.get_by_text(re.compile(f"“{name}”: \\d+ of {positives} positives"))).to_be_visible()


def test_clicking_the_frontier_opens_that_model(visit):
    page = visit("/compare")
    point = page.locator(".st-key-frontier .scatterlayer .trace").nth(1).locator(".point")
    page.wait_for_function("document.querySelectorAll('.st-key-frontier .point').length")
    boxes = [box for box in (each.bounding_box() for each in point.all()) if box and 380 < box["y"] < 480]
    page.mouse.move(boxes[0]["x"] + 2, boxes[0]["y"] + 2)
    method = page.locator(".hovertext tspan tspan").first.text_content()
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_text("You opened this model")).to_be_visible()
    expect(finding(page)).to_contain_text(method)


def test_a_chart_saves_as_an_image_and_a_table_has_no_raw_export(visit):
    page = visit("/audit")
    page.locator(".st-key-gaps").hover()
    with page.expect_download() as event:
        page.locator(".st-key-gaps .modebar-btn").click()
    assert event.value.path().read_bytes().startswith(b"\x89PNG")
    page.get_by_test_id("stDataFrame").hover()
    expect(page.get_by_role("button", name="Search")).to_be_visible()
    expect(page.get_by_role("button", name="Download as CSV")).to_be_hidden()


def test_inlp_steps_plays_and_runs_out_of_rank(visit):
    page = visit("/inlp")
    press(page, "Forward")
    expect(finding(page)).to_contain_text("After 1 step,")
    assert page.locator(".fv-stat b").first.inner_text() == "63"
    press(page, "Back")
    expect(finding(page)).to_contain_text("Before any projection")
    page.get_by_text("Naive: all directions found").click()
    settle(page)
    page.get_by_role("button", name="Play").click()
    expect(finding(page)).to_contain_text("nothing is left")
    expect(page.get_by_text("Near-constant model")).to_be_visible()


@pytest.mark.parametrize("address", ["inlp?step=4", "constraints", "compare", "audit?rate=fpr"])
def test_every_tab_draws_and_the_report_opens_offline(visit, open_offline, tmp_path, address):
    page = visit(f"/{address}")
    for tab in page.get_by_role("tab").all():
        tab.click()
        settle(page)
        assert page.get_by_role("tabpanel").filter(visible=True).inner_text().strip()
        assert not page.get_by_test_id("stException").count()
    shown = page.locator(".fv-stat", has_text="Average gap").first.locator("b").inner_text()
    report = open_offline(download(page, "Report", tmp_path))
    expect(report.locator(".stats")).to_contain_text(shown)
    expect(report.locator(".js-plotly-plot")).to_have_count(report.locator("[data-figure]").count())


def test_a_link_and_its_command_restore_the_result(visit, command, tmp_path):
    page = visit("/constraints?groups=inter")
    press(page, "Forward")
    said = finding(page).inner_text()
    assert "slack of 0.05" in said
    assert finding(visit(page.url)).inner_text() == said
    result = command(
        *shlex.split(page.get_by_test_id("stCode").inner_text())[1:], "--json", "--save", "again"
    )
    assert f"{result['f1']:.3f}" in said
    on_page, replayed = (
        fairviz.load_model(path).model for path in (download(page, "Model", tmp_path), "again")
    )
    assert on_page.weights == pytest.approx(replayed.weights, abs=1e-4)


def test_back_leaves_the_page_and_not_just_the_step(visit):
    page = visit("/audit")
    go(page, "inlp")
    press(page, "Forward")
    page.go_back()
    expect(finding(page)).to_contain_text("The baseline finds")


def test_the_switch_turns_constraints_off(visit):
    page = visit("/constraints")
    page.get_by_text("Constraints on").click()
    expect(finding(page)).to_contain_text("With the constraints off")


def test_a_mangled_link_falls_back(visit):
    page = visit("/inlp?step=9999&groups=x&variant=&C=nan&example=none&steps=3&colour=7")
    expect(finding(page)).to_contain_text("Before any projection")


def test_arrow_keys_present(visit):
    page = visit("/inlp?present=1")
    expect(page.get_by_text("Expert settings")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(finding(page)).to_contain_text("After 1 step,")


def test_an_upload_outlasts_a_refresh_and_stays_out_of_links(upload, visit, people):
    page = upload(people)
    go(page, "audit")
    said = finding(page).inner_text()
    assert said.startswith("Your model")
    page.reload()
    expect(finding(page)).to_have_text(said)
    second_tab = page.context.new_page()
    second_tab.goto(page.url)
    expect(finding(second_tab)).to_have_text(said)
    second_tab.get_by_role("combobox", name="Data").click()
    second_tab.get_by_role("option", name="Synthetic").click()
    expect(finding(second_tab)).to_contain_text("The baseline")
    go(page, "inlp")
    expect(page.get_by_text("people.csv: measured on")).to_be_visible()
    go(page, "audit")
    assert not re.search("people|hired|sex|woman", json.dumps(parse_qs(urlparse(page.url).query)))
    stranger = visit(page.url)
    expect(stranger.get_by_text("links hold no data")).to_be_visible()
    assert "people.csv" not in stranger.content() and finding(stranger).inner_text().startswith(
        "The baseline"
    )


def test_a_comparison_can_be_stopped_and_started_again(upload, people):
    page = upload(people)
    go(page, "compare")
    page.get_by_role("button", name="Run all methods").click()
    page.get_by_role("button", name="Stop").click()
    page.get_by_role("button", name="Start again").click()
    expect(finding(page)).to_contain_text("For up to 5% of F1", timeout=90_000)


def test_names_from_a_file_stay_text(upload, people, open_offline, tmp_path):
    page = upload(people.replace({"woman": MARKUP, "man": MARKUP + "2"}))
    go(page, "audit")
    expect(finding(page)).to_contain_text(MARKUP)
    click_dot(page, "gaps", 0)
    expect(page.locator(".hovertext")).to_contain_text(MARKUP)
    report = open_offline(download(page, "Report", tmp_path))
    expect(report.locator("h1")).to_contain_text(MARKUP)
    assert page.locator("img[src$='x'], img[src$='x.png']").count() == report.locator("img").count() == 0

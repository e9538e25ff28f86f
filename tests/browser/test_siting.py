import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving import settle
from fairviz.views.siting.player import script
from tests.browser.steps import button, drag, finding, pixel_of, player


def download(page, name, path):
    with page.expect_download() as started:
        button(page, name).click()
    started.value.save_as(path)
    return path


def test_greedy_capture_plays_and_its_step_is_in_the_link(visit, tmp_path):
    page = visit("/capture")
    caption = page.locator(".caption")
    expect(caption).to_contain_text("nearest miss")
    assert sum(caption.bounding_box()[side] for side in ("y", "height")) < 768
    finished = player(page, "p.picture.canvas.toDataURL()")
    button(page, "Play").click()
    expect(caption).to_contain_text("site 1 opens")
    button(page, "Pause").click()
    assert player(page, "p.picture.canvas.toDataURL()") != finished
    page.keyboard.press("Home")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    page.wait_for_url("**step=3*")
    expect(visit(page.url).locator(".caption")).to_contain_text("site 2 opens")

    page.get_by_test_id("stRadio").get_by_text("k-means").click()
    expect(finding(page)).to_contain_text("The k-means plan is unfair")
    image = download(page, "Save the map as an image", tmp_path / "map.png")
    assert image.read_bytes().startswith(b"\x89PNG")


def test_presenting_takes_arrow_keys_and_reduced_motion_goes_beat_by_beat(visit):
    page = visit("/capture?method=local&present=1&step=1", reduced_motion="reduce")
    expect(page.get_by_text("Expert settings")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".caption")).to_contain_text("(orange)")
    assert player(page, "(p.timeline.seek(1.6), p.timeline.time)") == 1


@pytest.mark.parametrize(("latitude", "km"), [(-17, 3000), (60, 2500), (80, 3000)])
def test_balls_on_the_map_are_great_circles(new_page, latitude, km):
    page = new_page()
    page.add_script_tag(content=script())
    corners = page.evaluate(
        """([latitude, km]) => {
            const corners = [], camera = Object.assign(new Camera(), { width: 100, height: 100 });
            const note = (x, y) => corners.push(camera.inScene(x, y));
            const pen = { beginPath() {}, closePath() {}, moveTo: note, lineTo: note };
            const scene = { globe: { east: 0, north: 10, squeeze: 0.5 }, ruler: { perUnit: 111.195 } };
            traceBall(pen, scene, camera, { x: 0, y: latitude - 10 }, km);
            return corners.map(({ x, y }) => [y + 10, x / 0.5]);
        }""",
        [latitude, km],
    )
    north, east = np.radians(corners).T
    site = np.radians(latitude)
    away = 6371 * np.arccos(np.sin(site) * np.sin(north) + np.cos(site) * np.cos(north) * np.cos(east))
    seam = np.isclose(np.abs(east), np.pi)  # a ball over the pole runs along the map's edge
    assert seam.any() == (latitude == 80) and (~seam).sum() > 50
    assert away[~seam] == pytest.approx(km, abs=1) and (away[seam] < km + 1).all()


def test_a_dragged_site_is_audited_shared_replayed_and_undone(visit):
    page = visit("/plans?example=georgia&k=5")
    expect(finding(page)).to_contain_text("This plan is fair")
    busiest = player(page, "p.scene.sites.findIndex((site) => site.name.includes('13121'))")
    drag(page, busiest, 120, 150)
    expect(finding(page)).to_contain_text("Your plan is unfair")
    settle(page)
    said = finding(page).inner_text()
    expect(finding(visit(page.url))).to_have_text(said)
    words = [
        each
        for each in shlex.split(page.locator("code").inner_text())
        if each not in ("--sweep", "--compare")
    ]
    assert said in subprocess.run([sys.executable, "-m", *words], capture_output=True, text=True).stdout
    button(page, "Undo").click()
    expect(finding(page)).to_contain_text("This plan is fair")


def test_the_town_opens_with_its_charts_over_k(visit):
    expect(visit("/plans").locator(".st-key-rho-against-k")).to_be_visible()


def test_sites_are_fixed_removed_and_added(visit):
    page = visit("/plans?example=georgia&k=4")
    page.mouse.click(*pixel_of(page, "p.scene.sites[0]"))
    button(page, "Fix").click()
    page.wait_for_url("**fix=*")
    settle(page)
    drag(page, 0, 60, 60)
    expect(page.locator(".hint")).to_contain_text("is fixed, so it stays")
    expect(button(page, "Remove")).to_be_disabled()
    page.keyboard.press("n")
    page.keyboard.press("Delete")
    expect(page.locator(".fv-detail")).to_contain_text("The plan opens 3")
    settle(page)
    button(page, "Add a site").click()
    page.locator(".fv-player canvas").click(position={"x": 300, "y": 300})
    expect(page.locator(".fv-detail")).not_to_contain_text("The plan opens")
    assert player(page, "p.scene.sites.map((site) => site.kind)") == ["fixed", "new", "new", "new"]
    before = pixel_of(page, "p.scene.sites[1]")
    for key in ("n", "n", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    settle(page)
    assert pixel_of(page, "p.scene.sites[1]")[1] > before[1] + 20


def test_an_uploaded_plan_is_audited_and_kept_out_of_the_link(visit, tmp_path):
    page = visit("/plans?example=georgia")
    page.get_by_text("Audit a plan from a file").click()
    for text, place, shown in (
        ("latitude,longitude\n31.25,-83.25\n31.5,-82.5\n", finding(page), "Your plan is unfair"),
        ("colour,size\nred,1\n", page.locator(".fv-error"), "needs the same coordinates"),
    ):
        (tmp_path / "plan.csv").write_text(text)
        page.locator("input[type=file]").first.set_input_files(tmp_path / "plan.csv")
        expect(place).to_contain_text(shown)
        settle(page)
    expect(page.locator(".fv-detail")).to_contain_text("With 2 sites")
    assert "31.25" not in page.url


def test_points_are_placed_by_clicking(visit):
    page = visit("/capture?draw=1&k=2")
    for x, y in ((100, 100), (130, 110), (500, 300), (520, 330), (560, 300), (300, 200)):
        page.locator(".fv-player canvas").click(position={"x": x, "y": y})
    expect(page.locator(".fv-detail")).to_contain_text("With 2 sites to share, any 3 people")
    settle(page)
    assert player(page, "p.scene.count") == 6
    button(page, "Undo").click()
    settle(page)
    assert player(visit(page.url), "p.scene.count") == 5


def test_the_report_of_an_upload_plays_offline(visit, open_offline, tmp_path):
    xy = np.random.default_rng(0).normal(size=(400, 2)).round(4)
    names = [f"<img src=http://127.0.0.1:9/{number}>" for number in range(400)]
    pd.DataFrame({"name": names, "x": xy[:, 0], "y": xy[:, 1]}).to_csv(tmp_path / "homes.csv", index=False)
    page = visit("/points")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "homes.csv")
    expect(finding(page)).to_contain_text("400 places")
    page.get_by_role("link", name="Watch Greedy Capture").click()
    expect(finding(page)).to_contain_text("Greedy Capture plan")
    settle(page)
    page.mouse.move(*pixel_of(page, "p.scene.sites[0]"))
    expect(page.locator(".tip")).to_contain_text("<img src=")

    report = open_offline(download(page, "Report", tmp_path / "report.html"))
    expect(report.locator("h1")).to_have_text(finding(page).inner_text())
    expect(report.locator(".note")).to_contain_text("at least 5 people")
    button(report, "Play").click()
    expect(report.locator(".caption")).to_contain_text("site 1 opens")

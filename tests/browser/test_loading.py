"""The Data and Points pages, used as a newcomer would."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.driving import settle
from fairviz import InputError
from fairviz.ui.loading import folder
from fairviz.ui.server import host
from tests.browser.steps import choose, download, figure, finding, go, upload
from tests.data.samples import csv, npy, people, text, vectors

HOMES = (
    "name;lat;lon;population\nAsh;52,51;13,41;10\nBirch;52,52;13,45;20\nCedar;95;13,42;5\nElm;52,6;13,3;7\n"
)


def test_a_table_and_its_choices_outlast_pages_and_bad_input(visit):
    page = visit("/data")
    expect(finding(page)).to_contain_text("Synthetic")
    upload(page, "table", csv(people(), "**staff**.csv"))
    expect(finding(page)).to_contain_text("120 rows of **staff**.csv")
    choose(page, "Positive class", "no")
    expect(finding(page)).to_contain_text('"hired" is "no"')

    upload(page, "vectors", npy(vectors(119)))
    expect(page.get_by_role("alert")).to_contain_text("120 rows but v.npy has 119")
    expect(finding(page)).to_contain_text('"hired" is "no"')
    upload(page, "vectors", npy(vectors(d=17)))
    expect(figure(page, "Features")).to_have_text("17")

    page.get_by_role("link", name="See whom a model fails").click()
    page.wait_for_url("**/audit*")
    page.get_by_role("link", name="Use your own data").click()
    page.wait_for_url("**/data*")
    settle(page)
    page.reload()
    settle(page)
    expect(figure(page, "Features")).to_have_text("17")
    choose(page, "Protected attributes", "id")
    expect(page.get_by_role("alert")).to_contain_text("looks like an ID")
    expect(finding(page)).to_contain_text('"hired" is "no"')

    stranger = visit(page.url)
    expect(finding(stranger)).to_contain_text("Synthetic")
    assert "staff" not in stranger.content()


def test_cuts_can_be_edited(visit):
    page = visit("/data")
    upload(page, "table", csv(people()))
    expect(page.get_by_text('"age" was cut into')).to_be_visible()
    page.get_by_text("Bins and pooled values").click()
    page.wait_for_function("!document.getAnimations().length")  # a list closes while its section unfolds
    cuts = page.get_by_role("combobox", name="Cut at")
    cuts.click()
    cuts.press_sequentially("25.5")
    page.get_by_role("option", name="25.5").click()
    expect(page.get_by_text('cut into "25.5 or under"')).to_be_visible()


def test_points_with_sites_from_the_shared_folder(visit, data_folder):
    (data_folder / "halls.csv").write_text("name,latitude,longitude\nHall,52.5,13.5\n")
    page = visit("/points")
    upload(page, "table", text(HOMES, "homes.csv", "utf-16"))
    expect(finding(page)).to_contain_text('3 places from homes.csv, weighted by "population"')
    expect(page.get_by_text('Row 4: "lat" is 95, an impossible latitude')).to_be_visible()
    choose(page, "Existing sites, from the shared folder", "halls.csv")
    expect(figure(page, "Candidate sites")).to_have_text("4")
    upload(page, "table", text("name,address\nAsh,1 Main St\n", "streets.csv"))
    expect(page.get_by_role("alert")).to_contain_text("Coordinates are needed")
    expect(finding(page)).to_have_text("streets.csv is not loaded yet.")


def test_x_becomes_the_longitude_when_a_plane_is_put_on_the_earth(visit):
    page = visit("/points")
    upload(page, "table", text("x,y\n2,48\n13,52\n-3,40\n"))
    choose(page, "Distance", "On the Earth, in km")
    expect(page.get_by_text('"y" is taken as latitude')).to_be_visible()


@pytest.fixture
def shared(tmp_path, monkeypatch):
    for name in (
        "shared/in.csv",
        "shared/model/modules.json",
        "private/out.csv",
        "private/model/modules.json",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x,y\n1,2\n")
    (tmp_path / "shared/link.csv").symlink_to(tmp_path / "private/out.csv")
    (tmp_path / "shared/linked").symlink_to(tmp_path / "private")
    monkeypatch.setenv(host.DATA_VARIABLE, str(tmp_path / "shared"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "shared"


def test_only_the_shared_folder_is_read(shared):
    assert folder.files([".csv"]) == ["in.csv"]
    for name in ("link.csv", "linked/out.csv", "../private/out.csv", str(shared.parent / "private/out.csv")):
        with pytest.raises(InputError, match="not in the shared folder"):
            folder.source(name)


def test_a_file_changed_on_disk_is_read_again(shared):
    old = folder.source("in.csv")
    digest = old.digest
    assert folder.refreshed(old) is old
    (shared / "in.csv").write_text("x,y\n1,23\n")
    assert folder.refreshed(old).digest != digest


def test_text_models_come_from_the_shared_folder_or_the_hub(shared, monkeypatch):
    assert folder.text_model("owner/model") == "owner/model"
    for name in ("private/model", "linked/model/", str(shared.parent / "private/model")):
        with pytest.raises(InputError):
            folder.text_model(name)
    monkeypatch.setenv(host.WORKSHOP_VARIABLE, "1")
    assert folder.text_model("model") == str(shared.resolve() / "model")
    with pytest.raises(InputError, match="workshop"):
        folder.text_model("owner/model")


@pytest.mark.parametrize(
    ("address", "source"), [("/audit?example=adult", "Becker"), ("/capture?example=pacific", "GeoNames")]
)
def test_bundled_data_is_credited_on_its_page_and_its_report(visit, open_offline, tmp_path, address, source):
    page = visit(address)
    for shown in (page, open_offline(download(page, "Report", tmp_path))):
        expect(shown.get_by_role("link", name=source)).to_have_attribute("href", re.compile("^https://"))
        expect(shown.get_by_role("link", name="CC BY 4.0")).to_be_visible()


def test_text_is_embedded_through_the_page(visit):
    table = people()[["sex", "age", "hired"]]
    said = {"yes": "Shipped the project early and led team", "no": "Missed every deadline and left team"}
    page = visit("/data")
    upload(page, "table", csv(table.assign(review=table.hired.map(said) + " " + table.index.astype(str))))
    page.get_by_role("radio", name="Text").click()
    settle(page)
    choose(page, "Text model", "sentence-transformers/all-MiniLM-L6-v2")
    expect(figure(page, "Features")).to_have_text("384", timeout=120_000)
    go(page, "audit")
    expect(figure(page, "F1")).to_have_text("1.000")

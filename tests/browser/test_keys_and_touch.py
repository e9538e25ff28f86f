"""A presenter's arrow keys, and fingers on a phone."""

import pytest
from playwright.sync_api import expect

from benchmarks.driving import settle
from fairviz.views.siting.player import script
from tests.browser.steps import pixel_of, player

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


def site(page, slot):
    return pixel_of(page, f"p.scene.sites[{slot}]")


def present(page):
    return page.locator(".st-key-presenting").get_by_text("Present", exact=True)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def stage(page):
    return page.locator(".fv-trail [aria-current]")


def swipe(page, *fingers):
    """Each finger is (x, y, dx, dy)."""
    screen = page.context.new_cdp_session(page)
    for step in range(9):
        points = [{"x": x + dx * step / 8, "y": y + dy * step / 8} for x, y, dx, dy in fingers]
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_timeout(200)  # so that the page is not flung
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)


def scrolled(page):
    return page.get_by_test_id("stMain").evaluate("(main) => main.scrollTop")


def view(page):
    return player(page, "(({centerX, centerY, zoom}) => [centerX, centerY, zoom])(p.picture.camera)")


@pytest.mark.parametrize(
    ("address", "part"),
    [
        ("/inlp?step=0", ".st-key-stepper-step"),
        ("/constraints", ".st-key-stepper-slack"),
        ("/lessons?lesson=1", ".fv-trail [aria-current]"),
        ("/capture?step=1", ".fv-player .count"),
        ("/plans?example=georgia&k=4", ".fv-player .caption"),
    ],
)
def test_the_arrows_work_as_soon_as_present_is_on(visit, address, part):
    page = visit(address)
    present(page).click()
    settle(page)
    before = page.locator(part).inner_text()
    press(page, "ArrowRight")
    assert page.locator(part).inner_text() != before
    press(page, "ArrowLeft")
    assert page.locator(part).inner_text() == before


def test_a_lesson_goes_on_after_a_prediction_is_clicked(visit):
    page = visit("/lessons")
    present(page).click()
    settle(page)
    press(page, "1")
    page.get_by_test_id("stRadio").locator("label:has(input)").first.click()
    settle(page)
    press(page, "ArrowRight")
    expect(stage(page)).to_have_text("Try")
    press(page, "ArrowLeft")
    expect(page.get_by_role("radio").first).to_be_checked()


def test_the_arrows_work_after_a_list_and_stay_with_a_slider(visit):
    page = visit("/inlp?present=1&step=0")
    step = page.locator(".st-key-stepper-step").get_by_role("slider")
    page.get_by_test_id("stSelectbox").first.click()
    page.get_by_role("option").first.click()
    settle(page)
    press(page, "ArrowRight")
    expect(step).to_have_value("1")
    step.focus()
    press(page, "ArrowRight")
    expect(step).to_have_value("2")


def test_arrows_carry_a_selected_site_and_otherwise_turn_the_lesson(visit):
    page = visit("/lessons?lesson=4&at=7&present=1")
    page.locator(".fv-player canvas").focus()
    before = site(page, 0)
    press(page, "n", "ArrowRight", "ArrowRight", "ArrowRight", "Enter")
    expect(stage(page)).to_have_text("Try")
    assert site(page, 0)[0] > before[0] + 15
    press(page, "Escape", "ArrowRight")
    expect(stage(page)).to_have_text("Explain")


@pytest.mark.parametrize("address", ["/plans", "/lessons"])
def test_closing_the_menu_on_a_phone_leaves_present_off(visit, address):
    page = visit(address, **PHONE)
    switch = present(page).bounding_box()
    close = page.get_by_test_id("stSidebarCollapseButton")
    for beside in (False, True):
        page.get_by_test_id("stExpandSidebarButton").tap()
        page.wait_for_timeout(600)
        box = switch if beside else close.bounding_box()
        page.touchscreen.tap(
            box["x"] + box["width"] * (0.95 if beside else 0.5), box["y"] + box["height"] / 2
        )
        expect(close).to_have_count(0)
        settle(page)
        expect(page.locator(".st-key-presenting input[type=checkbox]")).not_to_be_checked()
    expect(present(page)).to_be_visible()


@pytest.mark.parametrize("address", ["/plans?example=georgia&k=3", "/capture?example=georgia&k=3"])
def test_one_finger_scrolls_the_page_and_two_move_the_map(visit, address):
    page = visit(address, **PHONE)
    box, start = page.locator(".fv-player canvas").bounding_box(), view(page)
    x, y = box["x"] + 12, box["y"] + 200
    swipe(page, (x, y, 150, 0))
    swipe(page, (x, y, 0, -100))
    assert scrolled(page) > 50 and view(page) == start
    top = scrolled(page)
    swipe(page, (150, y, -40, 0), (230, y, 40, 0))
    zoomed = view(page)
    assert zoomed[2] == pytest.approx(2 * start[2], rel=0.05)
    swipe(page, (150, y, 0, -60), (230, y, 0, -60))
    assert (zoomed[1] - view(page)[1]) * zoomed[2] == pytest.approx(60, abs=5)
    assert scrolled(page) == top


def test_a_finger_on_a_site_drags_it(visit):
    page = visit("/plans?example=georgia&k=3", **PHONE)
    slot = max(range(3), key=lambda each: site(page, each)[1])
    x, y = site(page, slot)
    swipe(page, (x, y, 0, -70))
    expect(page.locator(".fv-finding")).to_contain_text("Your plan")
    assert scrolled(page) == 0
    assert player(page, "p.scene.options.edit.undo")


def test_quick_clicks_are_kept_and_a_drawings_history_comes_from_python(new_page):
    page = new_page()
    page.add_script_tag(content=script())
    sent = page.evaluate(
        """() => {
            const sent = [], camera = { inScene: (x, y) => ({ x, y }) };
            const player = { scene: { sites: [] }, picture: { camera } };
            player.send = (name, { points, action }) => sent.push(action ?? points.map(([x]) => x));
            const editor = new Editor(player), click = (x) => editor.click(null, x, 0);
            const answer = (xs, revision, redo) => {
                player.scene.options = { sketch: { points: xs.map((x) => [x, 0]), undo: true, redo, revision } };
                editor.load(true);
            };
            answer([], 0), click(1), click(2), answer([1], 1), click(3), answer([1, 2, 3], 2);
            editor.key({ key: "y", ctrlKey: true });
            editor.key({ key: "z", ctrlKey: true }), answer([1, 2], 3, true);
            editor.key({ key: "Z", ctrlKey: true, shiftKey: true }), answer([], 4), click(4);
            return sent;
        }"""
    )
    assert sent == [[1], [1, 2], [1, 2, 3], "undo", "redo", [4]]


def test_columns_stack_beside_the_sidebar_in_a_narrow_window(visit):
    page = visit("/plans")
    page.set_viewport_size({"width": 800, "height": 900})
    expect(page.get_by_test_id("stColumn").first).to_have_css("min-width", "100%")

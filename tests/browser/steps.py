"""What a visitor does, and what they see."""

from playwright.sync_api import expect

from benchmarks.driving import settle, turn_to

SECTIONS = {
    **dict.fromkeys(("data", "audit", "inlp", "constraints", "compare"), "Debias"),
    **dict.fromkeys(("points", "capture", "plans"), "Site"),
}


def finding(page):
    return page.locator(".fv-finding")


def detail(page):
    return page.locator(".fv-detail")


def whose(page):
    return page.locator(".fv-whose")


def figure(page, name):
    return page.locator(".fv-stat").filter(has=page.get_by_text(name, exact=True)).locator("b")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def go(page, name):
    """Through the menu, so that the session lives on."""
    if name in SECTIONS:
        turn_to(page, SECTIONS[name], name)
    else:
        page.get_by_test_id("stTopNavLink").filter(has_text=name.title()).last.click()
    settle(page)


def refresh(page):
    page.reload()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)
    if page.get_by_role("listbox").count():  # a multiselect stays open; Escape would clear a select box
        page.keyboard.press("Escape")


def enter(page, label, number):
    box = page.get_by_role("spinbutton", name=label)
    box.fill(str(number))
    box.press("Enter")
    settle(page)


def give(field, source):
    field.set_input_files(
        {"name": source.name, "mimeType": "application/octet-stream", "buffer": source.data}
    )


def slot(page, role):
    return page.locator(f".st-key-slot-{role}")


def upload(page, role, source):
    """Into an empty slot, or in place of the file that it holds."""
    if slot(page, role).get_by_role("button", name="Replace").count():
        slot(page, role).get_by_role("button", name="Replace").click()
        give(page.get_by_test_id("stPopoverBody").locator("input[type=file]"), source)
        expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    else:
        give(slot(page, role).locator("input[type=file]"), source)
    expect(slot(page, role).get_by_test_id("stText")).to_have_text(source.name)
    settle(page)


def remove(page, role):
    slot(page, role).get_by_role("button", name="Remove").click()
    settle(page)


def upload_plan(page, source):
    fold = page.get_by_test_id("stExpander").filter(has_text="Audit a plan from a file")
    if not fold.locator("details[open]").count():
        fold.locator("summary").click()
    give(fold.locator("input[type=file]"), source)


def download(page, label, folder):
    with page.expect_download() as event:
        page.get_by_test_id("stDownloadButton").get_by_text(label).click()
    event.value.save_as(folder / event.value.suggested_filename)
    return folder / event.value.suggested_filename


def player(page, expression):
    """Evaluate `expression` with the page's player as `p`."""
    return page.locator(".fv-player").evaluate(f"({{player: p}}) => {expression}")


def pixel_of(page, thing):
    x, y = player(page, f"[p.picture.camera.x({thing}.x), p.picture.camera.y({thing}.y)]")
    box = page.locator(".fv-player canvas").bounding_box()
    return box["x"] + x, box["y"] + y


def drag(page, slot, dx, dy):
    x, y = pixel_of(page, f"p.scene.sites[{slot}]")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=3)
    page.mouse.up()


def draw(page, *pixels):
    for x, y in pixels:
        page.locator(".fv-player canvas").click(position={"x": x, "y": y})
    settle(page)

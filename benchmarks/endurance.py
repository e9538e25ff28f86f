"""Two hundred impatient interactions in a browser, most of them mid-computation, and the server's memory."""

import random
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import Page

from benchmarks import driving, workloads

INTERACTIONS = 200
PAGES = (
    ("Debias", "audit"),
    ("Debias", "inlp"),
    ("Debias", "constraints"),
    ("Site", "capture"),
    ("Site", "plans"),
)


def interact(page: Page, dice: random.Random, folder: Path, turn: int) -> None:
    if turn % 25 == 0:
        seed = turn % (INTERACTIONS // 2)  # new files fill the caches; the second half brings them again
        driving.turn_to(page, "Debias", "data")
        driving.settle(page)
        for role, path in zip(
            ("table", "vectors"), workloads.write_people(folder, 20_000, 300, seed), strict=True
        ):
            workloads.upload(page, role, path)
        driving.turn_to(page, "Site", "points")
        driving.settle(page)
        workloads.upload(page, "table", workloads.write_homes(folder, 20_000, seed))
    elif turn % 25 == 12:
        page.reload()
        page.get_by_test_id("stSidebar").wait_for()
    elif turn % 25 == 1 or dice.random() < 0.3:
        driving.turn_to(page, *dice.choice(PAGES))
    else:
        controls = page.locator("[data-testid=stButtonGroup] button, [data-testid=stSlider] input").all()
        if controls:
            dice.choice(controls).focus()
            page.keyboard.press(dice.choice(["ArrowRight", "ArrowLeft"]))
            page.keyboard.press("Space")
    page.wait_for_timeout(dice.choice([500, 900, 2000]))


def main() -> None:
    dice = random.Random(0)
    print("| Interactions | Server memory |\n|---|---|")
    with (
        driving.chromium() as browser,
        driving.serve() as (url, pid),
        tempfile.TemporaryDirectory() as folder,
    ):
        page = browser.new_page(viewport=driving.SCREEN)
        page.goto(url)
        for turn in range(INTERACTIONS):
            interact(page, dice, Path(folder), turn)
            faults = page.locator("[data-testid=stException], .fv-error").all_inner_texts()
            assert not faults, (turn, page.url, faults)
            if turn % 25 == 24:
                print(f"| {turn + 1} | {psutil.Process(pid).memory_info().rss / 2**20:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()

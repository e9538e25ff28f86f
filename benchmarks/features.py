"""Seconds for each feature through page, command line and Python, on a small and a large input."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import driving, workloads
from fairviz import data
from fairviz.studies.debiasing import auditing, comparing, erasing, training
from fairviz.studies.debiasing.settings import AuditSettings, ConstraintSettings, InlpSettings
from fairviz.studies.siting.planning import make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.views.debiasing import reports
from fairviz.views.siting import report as siting_report

SIZES = ((3_000, 48, 3_000), (50_000, 768, 200_000))
Feature = tuple[str, Callable[[], object], str | None, Callable[[], object]]
"""A name, and the way to it through a page, a command and Python."""


def seconds(work: Callable[[], object]) -> str:
    start = time.perf_counter()
    work()
    return f"{time.perf_counter() - start:.2f}"


def opened(page: Page, section: str, name: str, button: str | None = None) -> None:
    driving.turn_to(page, section, name)
    if button:
        page.get_by_role("button", name=button).click()
    driving.settle(page, 1_800_000)


def saved_report(page: Page) -> None:
    with page.expect_download(timeout=300_000):
        page.get_by_role("button", name="Report").first.click()


def debiasing(page: Page, folder: Path, rows: int, dimensions: int) -> Iterator[Feature]:
    table, vectors = workloads.write_people(folder, rows, dimensions)
    words = f"people.csv --label label --attributes {','.join(workloads.ATTRIBUTES)} --vectors vectors.npy"
    choices = data.LabelledChoices(label="label", attributes=tuple(map(data.Attribute, workloads.ATTRIBUTES)))

    @cache
    def load() -> data.Labelled:
        return data.load_labelled(data.Source.at(table), choices, data.Source.at(vectors))

    @cache
    def audit() -> auditing.Verdict:
        return auditing.audit(load(), auditing.scores(load(), True), 0.5, AuditSettings())

    def show(name: str, button: str | None = None) -> Callable[[], None]:
        return lambda: opened(page, "Debias", name, button)

    opened(page, "Debias", "data")
    yield (
        "Load",
        lambda: [workloads.upload(page, *each) for each in (("table", table), ("vectors", vectors))],
        None,
        load,
    )
    yield "Audit the baseline", show("audit"), f"audit {words}", audit
    yield (
        "Its report",
        lambda: saved_report(page),
        f"audit {words} --report r.html",
        lambda: reports.of_model(load(), audit(), "").html(),
    )
    yield "10 INLP steps", show("inlp"), f"debias {words}", lambda: list(erasing.inlp(load(), InlpSettings()))
    yield (
        "12 slacks",
        show("constraints"),
        f"debias {words} --method constrained",
        lambda: training.constraints(load(), ConstraintSettings()),
    )
    yield (
        "Compare all methods",
        show("compare", "Run all methods"),
        f"compare {words}",
        lambda: comparing.select(load(), comparing.sweep(load(), 0), 0.05),
    )


def siting(page: Page, folder: Path, rows: int) -> Iterator[Feature]:
    homes = workloads.write_homes(folder, rows)

    @cache
    def load() -> data.Places:
        return data.load_places(data.Source.at(homes))

    opened(page, "Site", "points")
    yield "Load", lambda: workloads.upload(page, "table", homes), None, load
    yield (
        "Greedy Capture, k = 5",
        lambda: opened(page, "Site", "capture"),
        "cluster homes.csv -k 5 --method greedy",
        lambda: make_plan(load(), Siting(5, "greedy")),
    )
    yield (
        "Default plan (the page adds its rivals)",
        lambda: opened(page, "Site", "plans"),
        "cluster homes.csv -k 5",
        lambda: make_plan(load(), Siting(5)),
    )
    outcome = make_plan(load(), Siting(5))
    yield (
        "Its report",
        lambda: saved_report(page),
        "cluster homes.csv -k 5 --report r.html",
        lambda: siting_report.report(outcome),
    )


def main() -> None:
    print("| Input | Feature | Page | Command | Python |\n|---|---|---|---|---|")
    with driving.chromium() as browser, driving.serve() as (url, _), tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(words: str) -> None:
            command = [sys.executable, "-m", "fairviz", *words.split()]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)

        for rows, dimensions, homes in SIZES:
            page = browser.new_page(viewport=driving.SCREEN)
            page.goto(url)
            for label, features in (
                (f"{rows:,} × {dimensions}", debiasing(page, folder, rows, dimensions)),
                (f"{homes:,} places", siting(page, folder, homes)),
            ):
                for feature, on_page, words, in_python in features:
                    times = [
                        seconds(on_page),
                        seconds(lambda words=words: run(words)) if words else "",
                        seconds(in_python),
                    ]
                    print("|", " | ".join([label, feature, *times]), "|", flush=True)
                    assert not page.locator(".fv-error, [data-testid=stException]").count(), feature
            page.close()


if __name__ == "__main__":
    main()

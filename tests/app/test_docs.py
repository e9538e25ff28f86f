"""The manual's samples run, its links lead somewhere, and its flags are the commands' own."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fairviz.cli import main

ROOT = Path(__file__).parents[2]
PAGES = {
    path.name: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}
SAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```", re.DOTALL | re.MULTILINE)
FLAG = re.compile(r"(?<![\w-])--[a-zA-Z][\w-]*")
COMMANDS = ([], ["audit"], ["debias"], ["compare"], ["apply"], ["cluster"])


@pytest.fixture
def files(command, people):
    rng = np.random.default_rng(0)
    people.assign(age=np.where(people.age == "older", 55, 30)).to_csv("people.csv", index=False)
    np.save("vectors.npy", np.c_[people[["skill", "club"]], rng.normal(size=(len(people), 6))])
    homes = pd.DataFrame({"lat": rng.uniform(52, 53, 60), "lon": rng.uniform(13, 14, 60)}).round(5)
    homes.assign(population=rng.integers(1, 90, 60)).to_csv("homes.csv", index=False)
    homes.head(2).to_csv("sites.csv", index=False)


@pytest.mark.parametrize("name", sorted(name for name, text in PAGES.items() if SAMPLE.search(text)))
def test_samples_run(name, files, command):
    names = {}
    for language, code in SAMPLE.findall(PAGES[name]):
        if language == "python":
            exec(code, names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            program, *words = shlex.split(line, comments=True)
            assert program == "fairviz", "Put other commands in a text block."
            assert command(*words)


def anchors(path):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("name", sorted(PAGES))
def test_links_lead_somewhere(name):
    folder = ROOT if name == "README.md" else ROOT / "docs"
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[name]):
        target = folder / (file or name)
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name} has no heading for #{anchor}"


def test_the_readme_lists_every_page():
    assert [
        name for name in PAGES if name != "README.md" and f"(docs/{name})" not in PAGES["README.md"]
    ] == []


def test_the_manual_and_the_commands_have_the_same_flags(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")  # so that no flag is broken across lines
    for words in COMMANDS:
        with pytest.raises(SystemExit):
            main([*words, "--help"])
    manual = "".join(text for name, text in PAGES.items() if name != "architecture.md")
    assert set(FLAG.findall(manual)) == set(FLAG.findall(capsys.readouterr().out))

"""Each page's Python samples and fairviz commands run, in order, in a folder with the files they name."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
PAGES = {
    path.name: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}
SAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```", re.DOTALL | re.MULTILINE)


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


@pytest.mark.parametrize("name", sorted(PAGES))
def test_links_lead_somewhere(name):
    folder = ROOT if name == "README.md" else ROOT / "docs"
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[name])
    assert [each for each in targets if not (folder / each).exists()] == []

import json

import numpy as np
import pandas as pd
import pytest

from fairviz.cli import main


@pytest.fixture(scope="session")
def people():
    """A mixed table on which a plain classifier misses older women and younger men."""
    rng, n = np.random.default_rng(0), 2400
    woman, older = rng.random(n) < 0.5, rng.random(n) < 0.5
    favoured = np.where(woman != older, 1, -1)
    y = rng.random(n) < 0.5 + 0.22 * favoured
    table = pd.DataFrame(
        {
            "id": [f"{i:05}" for i in range(n)],
            "sex": np.where(woman, "woman", "man"),
            "age": np.where(older, "older", "younger"),
            "skill": (np.where(y, 1, -1) + rng.normal(size=n)).round(4),
            "club": (1.5 * favoured + rng.normal(size=n)).round(4),
            "height": (170 - 12 * woman + 6 * rng.normal(size=n)).round(1),
            "town": rng.choice(["North", "South", "East"], n),
            "hired": np.where(y, "yes", "no"),
        }
    )
    return table.assign(score=(1 / (1 + np.exp(-2 * table.skill - table.club))).round(4))


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run `fairviz ...` in an empty folder. Gives its JSON if asked for, and otherwise all that it printed."""
    monkeypatch.chdir(tmp_path)

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    def command(*words, status=0):
        code = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert code == status, err
        return json.loads(out, parse_constant=refuse) if "--json" in words and status != 2 else out + err

    return command

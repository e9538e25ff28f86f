import json

import numpy as np
import pandas as pd
import pytest

from fairviz import data
from fairviz.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def load():
    """Places from a table, and from tables of candidates, existing sites or costs, by way of real files."""

    def load(table, **extras):
        for name, each in {"points": table, **extras}.items():
            pd.DataFrame(each).to_csv(f"{name}.csv", index=False)
        return data.load_places(
            data.Source.at("points.csv"), **{name: data.Source.at(f"{name}.csv") for name in extras}
        )

    return load


@pytest.fixture
def homes():
    """Three clumps of named people, and a hermit far from all of them."""
    random = np.random.default_rng(3)
    xy = np.array([[48.1, 11.5], [48.2, 11.7], [48.0, 11.8]])[np.arange(300) % 3]
    xy = np.vstack([xy + random.normal(size=xy.shape) * 0.02, [48.91237, 12.74561]]).round(6)
    return pd.DataFrame(
        {
            "name": [f"Resident{number:03}" for number in range(301)],
            "lat": xy[:, 0],
            "lon": xy[:, 1],
            "tenure": [*(["own", "rent", "rent"] * 100), "castle"],
            "pct_old": random.uniform(0, 100, 301).round(1),
        }
    )


@pytest.fixture
def roads(load):
    """Six people and three depots, with no coordinates. The last three can reach only the third depot."""
    pairs = [(f"p{i}", depot, 1.5 + i + j) for i in range(3) for j, depot in enumerate(["east", "west"])]
    pairs += [(f"p{i}", "island", 2.5) for i in range(3, 6)]
    people = {"name": [f"p{i}" for i in range(6)], "population": [10] * 6}
    return load(people, costs=pd.DataFrame(pairs, columns=["origin", "destination", "minutes"]))


@pytest.fixture
def unpack():
    """A packed scene's header, with its arrays read as the player reads them."""

    def unpack(packed):
        length = int.from_bytes(packed[:4], "little")
        scene = json.loads(packed[4 : 4 + length])
        for name, (kind, offset, size) in scene["arrays"].items():
            scene["arrays"][name] = np.frombuffer(packed, kind, size, 4 + length + offset)
        return scene

    return unpack


@pytest.fixture
def run(capsys):
    """`fairviz cluster`: its exit status, and its JSON or else all that it printed."""

    def run(*words):
        status = main(["cluster", *map(str, words)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in words and status != 2 else out + err

    return run

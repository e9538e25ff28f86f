import gc
import pickle
import weakref

import numpy as np
import pandas as pd
import pytest

from fairviz import data
from fairviz.data import Reading, Source, limits, read_table
from fairviz.data.labelled.features import text
from fairviz.studies.siting import planning, sites
from fairviz.studies.siting.settings import Siting
from fairviz.ui.jobs.memory import weigh


@pytest.fixture(autouse=True)
def no_collector():
    """A cycle must fail these tests."""
    gc.disable()
    yield
    gc.enable()


def upload():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(200, 2)), columns=["x", "y"]).assign(
        hired=np.arange(200) % 2,
        sex=["f", "f", "m", "m"] * 50,
        bio=[f"person number {i}" for i in range(200)],
    )
    return Source("cached.csv", table.to_csv(index=False).encode())


def test_a_table_is_shared_and_goes_with_its_last_source():
    mine, theirs = upload(), upload()
    empty, cells = weigh(mine), weakref.ref(read_table(mine).data)
    assert read_table(theirs).data is read_table(mine, Reading(decimal="point")).data is cells()
    assert weigh(mine) >= empty + cells().nbytes
    assert weigh([mine, theirs]) < 2 * empty + 2 * cells().nbytes
    del mine
    assert read_table(theirs).data is cells()
    del theirs
    assert cells() is None


def test_embedded_text_serves_another_role_and_goes_with_its_source(monkeypatch):
    made = []

    def embed(texts, *_):
        X = np.random.default_rng(0).normal(size=(len(texts), 500)).astype(np.float32)
        made.append(weakref.ref(X))
        return X, np.zeros(len(texts), bool)

    monkeypatch.setattr(text, "_embed_whole", embed)
    other, source = upload(), upload()
    read_table(other)
    for label, attribute in (("hired", "sex"), ("sex", "hired")):
        roles = {"label": label, "positive": "1" if label == "hired" else "f"}
        choices = data.LabelledChoices(
            **roles, attributes=(data.Attribute(attribute),), text="bio", text_model="any"
        )
        data.load_labelled(source, choices)
    assert len(made) == 1 and weigh(source) > made[0]().nbytes > weigh(other)
    del source
    assert made[0]() is None


def places():
    return data.load_places(upload(), data.PlacesChoices(columns=("x", "y")))


def test_a_search_serves_every_k_and_method_and_goes_with_its_places():
    mine, theirs = places(), places()
    empty, search = weigh(mine), weakref.ref(sites.problem_of(mine).search())
    outcomes = [planning.make_plan(mine, Siting(k, how)) for k, how in ((2, "greedy"), (3, "proportional"))]
    assert sites.problem_of(theirs).search() is search()
    fixed = weakref.ref(sites.problem_of(sites.with_fixed(mine, [1])))
    assert sites.problem_of(sites.with_fixed(mine, [1])) is fixed()
    assert weigh(mine) > empty + 2 * search().matrix.nbytes
    assert weigh(outcomes, without=mine) < search().matrix.nbytes
    assert not pickle.loads(pickle.dumps(mine)).cache.entries
    del mine, theirs, outcomes
    assert search() is None and fixed() is None


@pytest.mark.parametrize(("limit", "value", "kept"), [("KEPT_VALUES", 2, [0, 2]), ("KEPT_BYTES", 1, [2])])
def test_one_dataset_keeps_only_what_it_used_last(monkeypatch, limit, value, kept):
    monkeypatch.setattr(limits, limit, value)
    mine = places()
    made = {row: weakref.ref(sites.problem_of(sites.with_fixed(mine, [row]))) for row in (0, 1, 0, 2)}
    assert [row for row, each in made.items() if each()] == kept

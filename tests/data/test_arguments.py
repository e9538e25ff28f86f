"""A dataset's arguments load exactly that dataset again."""

import subprocess
import sys
from argparse import ArgumentParser

import numpy as np
import pandas as pd
import pytest

from fairviz import InputError
from fairviz.cli import inputs, labelled_inputs, places_inputs
from fairviz.data import Attribute, PlacesChoices, Source, labelled_example, load_places, places_example
from tests.data.samples import load, people, vectors

AWKWARD = {"hired": "-hired, really", "sex": "--sex", "region": 'a "region", b=c', "salary": "pay.. per year"}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = (
        people().rename(columns=AWKWARD).assign(score=np.linspace(0, 1, 120), split=["train", "test"] * 60)
    )
    pd.concat([frame, pd.DataFrame(vectors(d=20)).add_prefix("e")], axis=1).to_csv(
        "-my file.csv", index=False
    )
    np.save("-v.npy", vectors())
    (tmp_path / "homes.csv").write_text(
        'name,"-north, deg",lon,pop,at\nA,1,2,3,"1.5,2.5"\nB,4,5,6,"3.5,4.5"\n'
    )
    (tmp_path / "costs.csv").write_text("from,to,km\nA,S,1\nB,S,2\nA,T,3\n")
    (tmp_path / "old.csv").write_text("site\nT\n")


def parse(add, words):
    parser = ArgumentParser()
    add(parser)
    return parser.parse_args(words)


@pytest.mark.parametrize("add", [labelled_inputs.add_audit_inputs, labelled_inputs.add_training_inputs])
@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"positive": "no"},
        {"prediction": "", "split": "", "id": "", "split_seed": 3, "missing": ("-", "NA")},
        {"features": ("pay.. per year", "--sex", "e3"), "person": "id", "header_row": 1, "decimal": "point"},
        {"scale": True},
        {"flip": True, "scores": True, "skip_unclear": True, "allow_constant": True},
        {"prediction": "job", "predicted_positive": ("nurse", "clerk"), "flip": False},
        {"label": "age", "positive": ">=40", "attributes": (Attribute("e0", (0.5,), cut_above=True),)},
        {"vectors": "-v.npy"},
        {
            "attributes": (
                Attribute("age", (-1, 40.5)),
                Attribute(AWKWARD["region"], keep=("Köln, Süd", "NA")),
            )
        },
        {"attributes": (Attribute("age", (), pool_below=3),)},
    ],
)
def test_labelled(add, choices):
    choices = {"label": AWKWARD["hired"], "attributes": ("--sex", AWKWARD["region"])} | choices
    if "vectors" in choices:
        choices["vectors"] = Source.at(choices["vectors"])
    data = load(Source.at("-my file.csv"), **choices)
    again = labelled_inputs.labelled_from(parse(add, data.arguments))
    assert (again.digest, again.arguments) == (data.digest, data.arguments)


@pytest.mark.parametrize(
    ("choices", "others"),
    [
        (PlacesChoices(columns=("-north, deg", "lon"), metric="haversine", weight="pop"), {}),
        (PlacesChoices(columns=("-north, deg", "lon"), metric="manhattan", name="", unit="m"), {}),
        (PlacesChoices(columns=("at",), pair_order="lat,lon"), {"candidates": "homes.csv"}),
        (PlacesChoices(columns=("at",), metric="euclidean", id="name"), {}),
        (PlacesChoices(columns=()), {"costs": "costs.csv", "existing": "old.csv"}),
    ],
)
def test_places(choices, others):
    data = load_places(
        Source.at("homes.csv"), choices, **{role: Source.at(name) for role, name in others.items()}
    )
    assert (
        places_inputs.places_from(parse(places_inputs.add_places_inputs, data.arguments)).digest
        == data.digest
    )


def test_examples():
    data, places = labelled_example(), places_example("georgia")
    assert labelled_inputs.labelled_from(parse(labelled_inputs.add_training_inputs, data.arguments)) is data
    assert places_inputs.places_from(parse(places_inputs.add_places_inputs, places.arguments)) is places


def test_an_audit_of_predictions_reads_no_features():
    words = ["./-my file.csv", "--label=-hired, really", "--attributes", "job", "--prediction", "score"]
    data = labelled_inputs.labelled_from(parse(labelled_inputs.add_audit_inputs, words))
    assert data.X is None
    assert (
        labelled_inputs.labelled_from(parse(labelled_inputs.add_audit_inputs, data.arguments)).digest
        == data.digest
    )


def test_apply():
    data = load(people(), Source.at("-v.npy"))
    new = labelled_inputs.encoded_from(parse(labelled_inputs.add_apply_inputs, ["./-v.npy"]), data.encoding)
    np.testing.assert_array_equal(new.X, data.X)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "either a FILE or --example"),
        (["--example", "adult", "--label", "age"], "its own columns"),
        (["./-my file.csv"], "such as: --label"),
        (["./-my file.csv", "--attributes", "age", "--cuts", "age=old"], "needs numbers"),
        (["./-my file.csv", "--attributes", "age", "--pool", "job=3"], "must start with"),
    ],
)
def test_messages(words, message):
    with pytest.raises(InputError, match=message):
        labelled_inputs.labelled_from(parse(labelled_inputs.add_training_inputs, words))


def test_help_and_the_default_examples_load_no_reader():
    code = """if True:
        import sys, fairviz.cli.inputs, fairviz.data as data
        assert "numpy" not in sys.modules
        data.labelled_example(), data.places_example()
        assert not {"sklearn", "chardet", "clevercsv", "fairviz.data.files.readers"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], check=True, cwd=inputs.__file__.rsplit("fairviz", 1)[0])

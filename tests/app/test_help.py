"""`help()` answers for every public name: its parameters, its attributes, and an example that runs."""

import dataclasses
import doctest
import inspect
import re

import numpy as np
import pandas as pd
import pytest

import fairviz
from fairviz.cli import main
from fairviz.cluster import Plan, PlanAudit, Problem, evaluate, solve
from fairviz.data import Attribute, LabelledChoices, Source, load_labelled, load_places
from fairviz.debias import Audit
from fairviz.store.models import SavedModel

IMPORTED = [Source, Attribute, LabelledChoices, load_labelled, load_places, Problem, evaluate, solve]
PUBLIC = [getattr(fairviz, name) for name in fairviz.__all__] + IMPORTED
RESULTS = [Audit, Plan, PlanAudit, SavedModel]
ESTIMATORS = [each for each in PUBLIC if hasattr(each, "fit")]
METHODS = ["fit", "fit_predict", "transform", "predict", "predict_proba", "decision_function", "score"]


def each_of(subjects):
    return pytest.mark.parametrize("subject", subjects, ids=lambda subject: subject.__name__)


def entries(text):
    """The names that head an indented description."""
    heads = re.findall(r"(?m)^(\w+(?:, \w+)*)(?: : .+)?\n    \S", text)
    return {name for head in heads for name in head.split(", ")}


def section(subject, title):
    found = re.search(rf"(?ms)^{title}\n-+\n(.*?)(?=^\w+\n-+$|\Z)", inspect.getdoc(subject))
    return entries(found[1]) if found else set()


def parameters(subject):
    return set(inspect.signature(subject).parameters) - {"self", "kwargs"}


@each_of([each for each in PUBLIC if each is not fairviz.InputError])
def test_the_parameters_are_documented(subject):
    set_by_at = {"path", "stamp"} if subject is Source else set()  # only Source.at passes these
    assert section(subject, "Parameters") | set_by_at == parameters(subject)


@each_of([*ESTIMATORS, SavedModel])
def test_the_parameters_of_methods_are_documented(subject):
    methods = [getattr(subject, name) for name in METHODS if hasattr(subject, name)]
    assert len(methods) >= 2
    for method in methods:
        assert section(method, "Parameters") == parameters(method), method


@each_of(ESTIMATORS)
def test_the_fitted_attributes_are_documented(subject):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=list("abc"))
    model = subject()
    if hasattr(model, "n_clusters"):
        model.fit(X[:10])
    else:
        model.fit(X, X["a"] > 0, sensitive_features=X["b"] > 0)
    assert section(subject, "Attributes") == {name for name in dir(model) if re.fullmatch(r"[^_].*_", name)}


@each_of(RESULTS)
def test_the_attributes_of_results_are_documented(subject):
    properties = inspect.getmembers(subject, lambda member: isinstance(member, property))
    names = {field.name for field in dataclasses.fields(subject)} | set(dict(properties))
    assert section(subject, "Attributes") == names


def test_the_columns_of_an_audits_table_are_documented():
    table = fairviz.audit_predictions([1, 1], [1, 0], ["f", "m"]).table
    assert entries(inspect.getdoc(Audit.table)) == set(table.columns)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The files that examples name."""
    folder, random = tmp_path_factory.mktemp("help"), np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(200, 2)), columns=["skill", "tenure"])
    table["sex"], table["hired"] = random.choice(["f", "m"], 200), np.where(table["skill"] > 0, "yes", "no")
    table.to_csv(folder / "people.csv", index=False)
    command = re.search(r"`fairviz (debias .*)`", fairviz.load_model.__doc__)[1]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert main(command.split()) == 0
    return folder


@each_of(PUBLIC + RESULTS)
def test_the_example_runs(subject, files, monkeypatch):
    monkeypatch.chdir(files)
    names = {each.__name__: each for each in IMPORTED}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(subject), names, subject.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed

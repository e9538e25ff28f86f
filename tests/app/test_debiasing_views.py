import multiprocessing
import os

import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure

from fairviz import data
from fairviz.studies.debiasing import auditing, comparing, embedding, erasing, training
from fairviz.studies.debiasing.settings import AuditSettings, ConstraintSettings, InlpSettings
from fairviz.views.debiasing import group_charts, point_charts, recommendation, tables, trend_charts, words


@pytest.fixture(scope="module")
def rows(people):
    choices = data.LabelledChoices(label="hired", attributes=(data.Attribute("sex"), data.Attribute("age")))
    return data.load_labelled(data.Source("people.csv", people.to_csv(index=False).encode()), choices)


@pytest.fixture(scope="module")
def stages(rows):
    return list(erasing.inlp(rows, InlpSettings()))


@pytest.fixture(scope="module")
def swept(rows):
    return comparing.sweep(rows, 0)


def test_every_figure_is_valid_plotly(rows, stages, swept):
    grid = training.constraints(rows, ConstraintSettings())
    tight, first, last = grid.on[0.05], stages[0].verdict.audit, stages[-1].verdict
    figures = [
        group_charts.gaps(first, tables.worst(first, 10)),
        group_charts.gaps(last.audit, tables.worst(last.audit, 3, last.before), last.before),
        point_charts.score_histogram(rows.scores, rows.y),
        group_charts.lattice(last.audit),
        group_charts.moves(last.changes),
        *(group_charts.allowed(each.fit, 20) for each in (grid.off, tight)),
        *(trend_charts.multipliers(each.fit) for each in (grid.off, tight)),
        trend_charts.inlp(stages, 1, 10),
        trend_charts.slacks(grid, tight, columns=2),
        point_charts.before_and_after(embedding.plane(rows, last.model, "pca"), rows.Z["sex"]),
        recommendation.frontier(swept, 0.05, 3),
        recommendation.variants(swept),
    ]
    for figure in figures:
        assert Figure(figure.to_dict()).data


def test_points_collapse_along_the_direction_removed(stages):
    scene = stages[1].collapse
    assert np.abs(scene.after).max() < 1e-4 * np.abs(scene.before).max()


def test_before_and_after_share_their_axes(rows, stages):
    untouched, erased = (embedding.plane(rows, stages[i].verdict.model, "pca") for i in (0, -1))
    assert np.array_equal(untouched.before, untouched.after) and np.array_equal(
        erased.before, untouched.before
    )
    assert erased.after.std(axis=0).max() < 1e-3 < erased.before.std(axis=0).min()


def test_stopping_umap_kills_its_process(rows, stages):
    others, started = set(multiprocessing.active_children()), []

    def stop(share, doing):
        started.extend(set(multiprocessing.active_children()) - others)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embedding.plane(rows, stages[1].verdict.model, "umap", stop)
    (worker,) = started
    assert worker.exitcode not in (None, 0)  # killed, and not waited for
    with pytest.raises(ProcessLookupError):
        os.kill(worker.pid, 0)


def test_umap_shows_groups_apart_before_erasure_and_mixed_after(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # on so few rows, compiling would take nearly all the time
    random, group = np.random.default_rng(0), np.arange(200) % 2
    table = pd.DataFrame(random.normal(size=(200, 3)), columns=["a", "b", "c"])
    table = table.assign(a=table.a / 20 + group, y=table.b > 0, sex=np.array(["f", "m"])[group])
    table["split"] = np.repeat(["train", "dev", "test"], [140, 30, 30])
    table[["a2", "a3"]] = group[:, None] + random.normal(size=(200, 2)) / 20
    choices = data.LabelledChoices(
        label="y", attributes=(data.Attribute("sex"),), features=("a", "a2", "a3", "b", "c"), split="split"
    )
    rows = data.load_labelled(data.Source("apart.csv", table.to_csv(index=False).encode()), choices)
    model = list(erasing.inlp(rows, InlpSettings()))[1].verdict.model
    plane = embedding.plane(rows, model, "umap")

    def apart(points):
        ours, theirs = (points[group[plane.rows] == each].mean(axis=0) for each in (0, 1))
        return np.linalg.norm(ours - theirs)

    assert plane.before.shape == plane.after.shape == (30, 2)
    assert apart(plane.after) < apart(plane.before) / 2


def test_the_sample_keeps_each_groups_share():
    Z = pd.DataFrame({"a": ["rare"] * 100 + ["common"] * 9_900})
    assert (embedding.sample(Z, 500) < 100).sum() == 5


def test_only_chosen_models_are_seen_on_test(rows, swept):
    selection = comparing.select(rows, swept, 0.05)
    on_test = [n for n in range(len(swept.models)) if comparing.rows_for(swept, selection, n) == "test"]
    assert len(on_test) == 1 + len(selection.choices) < len(swept.models)


def test_missed_rows_are_the_groups_false_negatives(rows, people):
    verdict = auditing.audit(rows, auditing.scores(rows, False), 0.5, AuditSettings())
    group = verdict.audit.groups.keys.index((("sex", "woman"), ("age", "older")))
    expected = people.query("sex == 'woman' and age == 'older' and hired == 'yes' and score < 0.5")
    assert list(auditing.wronged_rows(rows, verdict, group).index) == list(expected.index + 2)


def test_vague_values_keep_their_attribute():
    keys = [(("sex", "Female"), ("race", "Other")), (("born", "Peru"), ("kids", "2")), (("lives", "Peru"),)]
    assert words.short_names(keys) == ["Female · race: Other", "born: Peru · kids: 2", "lives: Peru"]

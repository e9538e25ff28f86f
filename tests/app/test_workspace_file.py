import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fairviz import InputError, data
from fairviz.data import Attribute, Source
from fairviz.workspace import file
from fairviz.workspace.history import History
from fairviz.workspace.plans import PlanEdits
from fairviz.workspace.state import Workspace

SAVED = Path(__file__).parent / "saved"
TABLE, HOMES = Source("a.csv", b"sex,age,y\nZanzibar,30,1\n"), Source("homes.csv", b"x,y\n0,0\n1,7.25\n2,0\n")


def worked_on():
    workspace, georgia = Workspace(), data.places_example("georgia")
    workspace.attach("labelled", "table", TABLE)
    workspace.attach("places", "table", HOMES)
    workspace.inputs["labelled"].edit(
        label="y", attributes=(Attribute("age", (40.0,), cut_above=True),), flip=True
    )
    workspace.inputs["places"].edit(columns=("x", "y"), unit="km")
    workspace.inputs["places"].show("georgia")
    edits = PlanEdits().with_fixed((3,), georgia).with_plan((5, (32.5, -83.5)), 4, georgia)
    workspace.plans["georgia"] = History(edits.with_plan(((31.125, -82.0),), 0, georgia, "plan.csv"))
    workspace.drawing = History(((1.0, 2.5), (3.0, 4.0)))
    workspace.set_value("audit.rate", "fpr")
    return workspace


def state(workspace):
    inputs = [
        (each.showing, each.edits, {role: (f.name, f.data) for role, f in each.files.items()})
        for each in workspace.inputs.values()
    ]
    return inputs, workspace.values, workspace.plans, workspace.drawing


def test_everything_comes_back():
    opened, page = file.load(Source("w", file.save(worked_on(), "plans", with_data=True)))
    assert (state(opened), page) == (state(worked_on()), "plans")


def test_format_1_opens_whole():
    opened, page = file.load(Source.at(SAVED / "v1.fairviz-workspace"))
    assert (state(opened), page) == (state(worked_on()), "plans")
    assert opened.plans["georgia"].present.fits(data.places_example("georgia"))


def test_data_is_saved_only_if_asked():
    content = file.save(worked_on(), "plans", with_data=False)
    assert not any(secret in content for secret in (b"Zanzibar", b"7.25", b"31.125"))
    opened, _ = file.load(Source("w", content))
    inputs = opened.inputs["labelled"]
    assert (inputs.complete, inputs.absence, opened.absent_plans) == (False, "saved", {"georgia": "saved"})
    opened.attach("labelled", "table", TABLE)
    assert inputs.complete and inputs.edits == worked_on().inputs["labelled"].edits
    assert [plan.k for plan in opened.plans["georgia"].present.own] == [4]


def test_a_file_cannot_set_off_a_download():
    workspace = worked_on()
    workspace.inputs["labelled"].edit(text="sex", text_model="someone/model")
    inputs = file.load(Source("w", file.save(workspace, "data", True)))[0].inputs["labelled"]
    assert (inputs.edits.text_model, inputs.awaited_model) == (None, "someone/model")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "page": None}, "newer fairviz"),
        ({"values": {"audit.rate": 3}}, "not a whole"),
        ({"plans": {"town": {"method": "best"}}}, "not a whole"),
        ({"labelled": {"showing": "drawn", "choices": {}, "columns": None, "files": {}}}, "not a whole"),
        (
            {"labelled": {"showing": "own", "choices": {"label": 5}, "columns": None, "files": {}}},
            "not a whole",
        ),
    ],
)
def test_other_contents_are_refused(change, message):
    contents = zipfile.ZipFile(io.BytesIO(file.save(Workspace(), "home", False))).read(file.CONTENTS)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(file.CONTENTS, json.dumps(json.loads(contents) | change))
    with pytest.raises(InputError, match=message):
        file.load(Source("w", buffer.getvalue()))


def test_a_damaged_file_is_refused_or_opens_the_same():
    content, rng, refused = file.save(worked_on(), "plans", True), np.random.default_rng(0), 0
    for at in rng.integers(len(content), size=400):
        damaged = content[:at] + bytes([content[at] ^ 1 << rng.integers(8)]) + content[at + 1 :]
        try:
            opened, _ = file.load(Source("w", damaged))
        except InputError:
            refused += 1
        else:
            assert state(opened) == state(worked_on()) or any(each.awaited for each in opened.inputs.values())
    assert refused > 200


def test_a_plan_outlasts_another_weight_but_not_other_sites():
    georgia = data.places_example("georgia")
    edits = PlanEdits(k=7).with_plan((1, 2), 7, georgia)
    assert edits.on(replace(georgia, weights=None)).shown()
    assert edits.on(replace(georgia, points=georgia.points[::-1])) == PlanEdits(k=7)


def test_a_copy_goes_its_own_way():
    workspace = worked_on()
    twin = workspace.copy()
    twin.attach("places", "table", None)
    twin.inputs["labelled"].edit(label="sex")
    twin.set_value("audit.rate", "tpr")
    twin.plans.clear()
    assert state(workspace) == state(worked_on())


def test_a_plan_on_a_drawing_outlasts_more_dots_but_not_other_dots():
    dots = np.arange(12.0).reshape(6, 2)
    edits = PlanEdits().with_plan((0, 3), 2, data.clicked_places(dots[:4]))
    assert edits.fits(data.clicked_places(dots))
    assert not edits.fits(data.clicked_places(dots[1:])) and not edits.fits(data.clicked_places(dots[:3]))

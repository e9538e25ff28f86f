import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

import fairviz
from fairviz.store import files

SAVED = Path(__file__).parent / "saved"


@pytest.mark.parametrize("model", sorted(SAVED.glob("*.fairviz")), ids=lambda path: path.stem)
def test_models_saved_by_each_release_still_give_their_answers(model):
    """Add files for each new format version. Never regenerate the old ones."""
    rows = pd.read_csv(
        SAVED / ("texts.csv" if model.stem.endswith("text") else "rows.csv"), dtype={"id": str}
    )
    expected = pd.read_csv(model.with_suffix(".csv"))
    result = fairviz.load_model(model).predict(rows)
    np.testing.assert_allclose(result.score, expected.score, rtol=1e-4, atol=1e-5)
    assert list(result.prediction) == list(expected.prediction)


@pytest.mark.parametrize("name", ["v1-thresholds", "v2-thresholds"])
def test_group_thresholds_refuse_values_never_seen(name, command):
    rows = pd.read_csv(SAVED / "rows.csv").replace({"man": "M", "woman": "F"})
    with pytest.raises(fairviz.InputError, match='"F", "M", which the model never saw'):
        fairviz.load_model(SAVED / f"{name}.fairviz").predict(rows)
    rows.to_csv("new.csv", index=False)
    assert '"F", "M"' in command("apply", SAVED / f"{name}.fairviz", "new.csv", "--out", "a.csv", status=2)
    assert not Path("a.csv").exists()


def test_group_thresholds_take_a_bin_that_training_left_empty(command, people):
    people.assign(age=np.where(people.age == "older", 55, 30)).to_csv("people.csv", index=False)
    roles = ("--label", "hired", "--attributes", "age", "--cuts", "age=40,90")
    command("debias", "people.csv", *roles, "--method", "thresholds", "--save", "m")
    saved = fairviz.load_model("m")
    result = saved.predict(people.head(50).assign(age="95+"))
    assert list(result.prediction) == list(result.score > saved.model.threshold)


def test_a_newer_or_cut_model_is_refused_in_words(tmp_path):
    source = next(SAVED.glob("*.fairviz"))
    with safe_open(source, "numpy") as file:
        header = json.loads(file.metadata()["fairviz"]) | {"version": 999}
    save_file({"x": np.zeros(1)}, tmp_path / "newer", {"fairviz": json.dumps(header)})
    (tmp_path / "cut").write_bytes(source.read_bytes()[:-9])
    for name, cause in [("newer", "newer fairviz"), ("cut", "not a whole"), ("absent", "no file")]:
        with pytest.raises(fairviz.InputError, match=cause):
            fairviz.load_model(tmp_path / name)


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    target = tmp_path / "out.csv"
    target.write_bytes(b"old")

    def half(path, content):
        with path.open("wb") as file:
            file.write(content[:2])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(fairviz.InputError, match="No space"):
        files.write(target, b"new content")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_link_to_an_input_counts_as_that_input(tmp_path):
    (tmp_path / "in.csv").write_text("a")
    (tmp_path / "out.csv").hardlink_to(tmp_path / "in.csv")
    with pytest.raises(fairviz.InputError, match="one of the inputs"):
        files.check_targets([tmp_path / "out.csv"], [tmp_path / "in.csv"])


def test_cells_cannot_run_as_formulas():
    table = pd.DataFrame({"=h": ["=1+1", "+x", " @x", "-2+3", "-5", "007", "Köln", None], "n": -1.5})
    back = pd.read_csv(io.BytesIO(files.csv_bytes(table)), dtype=str, keep_default_na=False)
    assert list(back["'=h"]) == ["'=1+1", "'+x", "' @x", "'-2+3", "-5", "007", "Köln", ""]
    assert set(back["n"]) == {"-1.5"}

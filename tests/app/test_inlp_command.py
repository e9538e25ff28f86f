import html
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.debias import samples

ROLES = ("rows.csv", "--label", "y", "--attributes", "a,b")


@pytest.fixture(autouse=True)
def table(command):
    rows = samples.gerrymandered(3000, 11)
    table = pd.DataFrame(rows.X).add_prefix("x").join(rows.Z).assign(y=rows.y)
    table.to_csv("rows.csv", index=False)
    return table


def test_with_no_count_the_saved_model_keeps_the_task_and_the_report_replays_it(command):
    result = command("debias", *ROLES, "--save", "m", "--report", "r.html", "--json")
    assert len(result["steps"]) > 1 and result["f1"] > 0.95 * result["baseline"]["f1"]
    assert "the next step would lose" in result["stopped"] and result["warning"] is None
    replay = html.unescape(re.search(r"fairviz debias [^<]*", Path("r.html").read_text())[0])
    assert command(*shlex.split(replay)[1:], "--json")["steps"] == result["steps"]


def test_a_count_is_obeyed_with_a_warning(command):
    result = command("debias", *ROLES, "--steps", 10, "--save", "m", "--json")
    assert len(result["steps"]) == 11 and result["f1"] < 0.6
    assert re.fullmatch(r"10 steps are enough to lose .* Step \d is the last .*", result["warning"])


def test_nothing_is_saved_as_debiased_when_no_step_can_be_taken(command, table):
    table.assign(y=table.x2 > np.median(table.x2))[["x2", "a", "b", "y"]].assign(
        x2=table.x2 + table.x5
    ).to_csv("rows.csv", index=False)
    assert "took no step" in command("debias", *ROLES, "--save", "m", status=2)
    assert not Path("m").exists()


def test_thresholds_run_when_only_a_dev_row_holds_a_value(command, table):
    split = np.resize(["dev", "train", "train", "test"], len(table))
    table.assign(a=["rare", *table.a[1:]], split=split).to_csv("rows.csv", index=False)
    command("debias", *ROLES, "--method", "thresholds", "--save", "m", "--out", "a.csv")
    command("apply", "m", "rows.csv", "--out", "b.csv")
    trained, applied = pd.read_csv("a.csv"), pd.read_csv("b.csv")
    assert trained.split[0] == "dev" and trained.prediction.equals(applied.prediction)

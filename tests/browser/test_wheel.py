"""The wheel, unpacked outside the checkout, serves every page on loopback alone and runs each command."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks import driving

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Options that make a process use the wheel's files."""
    site, home = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("home")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", home, ROOT], check=True)
    zipfile.ZipFile(next(home.glob("*.whl"))).extractall(site)
    options = {"cwd": home, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = subprocess.check_output(
        [sys.executable, "-c", "from fairviz.cli.serve import APP; print(APP)"], **options
    )
    assert Path(where.decode().strip()).is_relative_to(site)
    return options


def test_every_page_is_served_cold_and_on_loopback(installed, visit):
    with driving.serve(**installed) as (url, pid):
        for name in sorted(each.stem for each in (ROOT / "pages").glob("*.py")):
            page = visit(f"{url}/{name.replace('home', '')}")
            expect(page.locator(".fv-finding")).to_be_visible()
            assert not page.locator(".fv-error, [data-testid=stException]").count(), name
            page.close()
        sockets = psutil.Process(pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_the_wheel_holds_the_scripts_and_none_of_the_tools_that_check_them(installed):
    names = zipfile.ZipFile(next(installed["cwd"].glob("*.whl"))).namelist()
    scripts = {each.relative_to(ROOT).as_posix() for each in (ROOT / "fairviz").rglob("*.js")}
    assert {name for name in names if name.endswith((".js", ".ts", "package.json"))} == scripts
    assert "fairviz/data/examples/bundled/CREDITS.toml" in names


def test_each_command_runs(installed, people):
    people.to_csv(installed["cwd"] / "people.csv", index=False)
    roles = "people.csv --label hired --attributes sex,age"
    for words in (
        f"audit {roles} --prediction score --report audit.html",
        f"debias {roles} --steps 1 --save model",
        f"compare {roles}",
        "apply model people.csv --out predictions.csv",
        "cluster --example georgia -k 5 --report plan.html",
    ):
        done = subprocess.run(
            [sys.executable, "-m", "fairviz", *words.split()], capture_output=True, **installed
        )
        assert done.returncode == 0, done.stderr


def test_importing_loads_nothing_heavy(installed):
    code = "import sys, fairviz; print({'streamlit', 'torch', 'umap', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], **installed).strip() == b"set()"

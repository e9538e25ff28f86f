"""What is imported is declared, and what is declared is imported."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
REQUIRED = (ROOT / "requirements.txt").read_text().splitlines()
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
FOR_USERS = [*REQUIRED, *(line for extra, lines in EXTRAS.items() if extra != "dev" for line in lines)]
RUN_AS_TOOLS = {"build", "hatch-requirements-txt", "hatchling", "import-linter", "mypy", "ruff"}


def declared(lines):
    names = {canonicalize_name(Requirement(line).name) for line in lines} - {"fairviz"}
    return {name for name in names if not name.startswith("types-")}


def imported(*patterns):
    modules = set()
    for file in (file for pattern in patterns for file in ROOT.glob(pattern)):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, "fairviz", "tests", "benchmarks"}
    providers = packages_distributions()
    return {canonicalize_name(name) for module in modules for name in providers.get(module, [module])}


def test_the_source_imports_exactly_what_users_install():
    assert imported("app.py", "pages/*.py", "fairviz/**/*.py") == declared(FOR_USERS)


def test_tests_and_benchmarks_import_exactly_what_developers_add():
    added = imported("tests/**/*.py", "benchmarks/**/*.py") - declared(FOR_USERS)
    assert added == declared(EXTRAS["dev"]) - RUN_AS_TOOLS


def test_whatever_users_install_has_a_lower_bound():
    bounded = [
        line for line in FOR_USERS if any(each.operator == ">=" for each in Requirement(line).specifier)
    ]
    assert bounded == FOR_USERS

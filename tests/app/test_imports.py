"""Imports run one way, and change nothing outside fairviz."""

import ast
import graphlib
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import grimp
import pytest

SETTINGS = """
import csv, decimal, gc, importlib, locale, logging, os, random, signal, socket, sys, warnings

# What libraries do when they are imported is their own affair, so they all come first.
modules, libraries = (argument.split() for argument in sys.argv[1:])
for name in libraries:
    importlib.import_module(name)
import numba, numpy, pandas, plotly.io, pyarrow, sklearn, threadpoolctl, torch

def settings():
    return {
        "warnings": list(warnings.filters),
        "csv": (csv.field_size_limit(), csv.list_dialects()),
        "environment": (dict(os.environ), os.getcwd(), list(sys.path)),
        "interpreter": (sys.getrecursionlimit(), sys.getswitchinterval(), sys.excepthook, gc.get_threshold()),
        "numbers": (repr(decimal.getcontext()), locale.setlocale(locale.LC_ALL)),
        "sockets": socket.getdefaulttimeout(),
        "signals": [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)],
        "logging": (logging.root.level, list(logging.root.handlers), logging.root.manager.disable),
        "random": (random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist()),
        "threads": (torch.get_num_threads(), pyarrow.cpu_count(), threadpoolctl.threadpool_info()),
        "torch": (torch.get_default_dtype(), torch.is_grad_enabled()),
        "numpy": (numpy.geterr(), numpy.get_printoptions()),
        "numba": {name: repr(value) for name, value in vars(numba.config).items() if name.isupper()},
        "pandas": repr(pandas.options.d),
        "scikit-learn": sklearn.get_config(),
        "plotly": (plotly.io.templates.default, plotly.io.json.config.default_engine),
    }

before = settings()
for name in modules:
    importlib.import_module(name)
print(*(name for name, value in settings().items() if value != before[name]))
"""


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("fairviz", cache_dir=None, exclude_type_checking_imports=True)


def test_no_modules_import_each_other_in_a_circle(graph):
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(graphlib.TopologicalSorter(imports).static_order()) == graph.modules


@pytest.mark.parametrize("package", ["cluster", "debias", "store", "studies", "views"])
def test_no_folders_import_each_other_in_a_circle(graph, package):
    for each in {f"fairviz.{package}", *graph.find_descendants(f"fairviz.{package}")}:
        assert not graph.nominate_cycle_breakers(each)


def libraries_of(modules):
    """The other packages' modules that these import when they load."""
    trees = [ast.parse(Path(find_spec(module).origin).read_bytes()) for module in modules]
    statements = [node for tree in trees for node in tree.body]
    names = {node.module for node in statements if isinstance(node, ast.ImportFrom)}
    names |= {alias.name for node in statements if isinstance(node, ast.Import) for alias in node.names}
    return sorted(name for name in names if not name.startswith("fairviz"))


def test_importing_changes_no_setting_of_the_process(graph):
    modules = sorted(each for each in graph.modules if not re.match(r"fairviz\.(ui|cli|__main__)", each))
    command = [sys.executable, "-c", SETTINGS, " ".join(modules), " ".join(libraries_of(modules))]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stdout.strip()) == (0, ""), run.stderr

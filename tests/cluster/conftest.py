import pytest

from fairviz.cluster import problem
from fairviz.cluster.search import kdtree, scan, tiles

PATHS = {
    "matrix": ("euclidean", 2),
    "matrix-sphere": ("haversine", 2),
    "costs": ("precomputed", 2),
    "tree-line": ("euclidean", 1),
    "tree": ("euclidean", 2),
    "tree-3d": ("euclidean", 3),
    "tree-manhattan": ("manhattan", 2),
    "tree-sphere": ("haversine", 2),
    "tiles": ("euclidean", 5),
    "tiles-fused": ("euclidean", 8),
    "blocks-manhattan": ("manhattan", 5),
}


@pytest.fixture
def fast_paths(monkeypatch):
    """Send even tiny problems down the paths for large ones, through deep trees and two stages."""
    monkeypatch.setattr(problem, "KEPT_PAIRS", 0)
    monkeypatch.setattr(scan, "PILOT", 3)
    monkeypatch.setattr(kdtree, "LEAF", 3)
    monkeypatch.setattr(tiles, "FEW", 0)
    monkeypatch.setattr(tiles, "POINTS", 20)
    monkeypatch.setattr(tiles, "SITES", 30)


@pytest.fixture(params=PATHS)
def path(request, monkeypatch):
    """The metric and number of axes that lead to each search."""
    if not request.param.startswith("matrix"):
        request.getfixturevalue("fast_paths")
    if request.param == "tiles-fused":
        monkeypatch.setattr(tiles, "FUSED_PAIRS", 0)
    return PATHS[request.param]

"""Input past a limit is refused, and the message states the limit."""

import gzip

import numpy as np
import pytest

from fairviz import InputError
from fairviz.data import Attribute, Source, limits, load_places, read_table, read_vectors
from tests.data.samples import csv, load, npy, people, text, vectors, written

FRAME = people()
FILES = {
    "csv": csv(FRAME),
    "parquet": written("t.parquet", FRAME.to_parquet),
    "xlsx": written("t.xlsx", FRAME.to_excel),
    "npy": npy(vectors()),
    "npz": written("v.npz", lambda file: np.savez_compressed(file, vectors())),
    "gzip": Source("t.csv.gz", gzip.compress(csv(FRAME).data)),
}


@pytest.mark.parametrize(
    ("limit", "kind"),
    [("ROWS", kind) for kind in FILES]
    + [("UNPACKED_BYTES", kind) for kind in ("gzip", "npz", "parquet")]
    + [("FILE_BYTES", "csv"), ("SHEET_BYTES", "xlsx"), ("COLUMNS", "csv"), ("DIMENSIONS", "npy")],
)
def test_files(monkeypatch, limit, kind):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(InputError, match="limit"):
        read_table(Source(f"{limit} {FILES[kind].name}", FILES[kind].data))


def test_a_huge_array_is_refused_from_its_header():
    header = {"descr": "<f4", "fortran_order": False, "shape": (10**9, 768)}
    with pytest.raises(InputError, match="1,000,000,000 rows, and the limit is 10,000,000"):
        read_vectors(written("v.npy", lambda file: np.lib.format.write_array_header_1_0(file, header)))


def test_too_many_values_until_they_are_pooled():
    frame = people(2000).assign(town=[f"town {i % 150 if i % 2 else 0}" for i in range(2000)])
    frame.loc[::4, "town"] = [f"village {i % 90}" for i in range(500)]
    with pytest.raises(InputError, match='"town" has 166 values, and the limit is 100'):
        load(frame, attributes=("town",))
    assert list(load(frame, attributes=(Attribute("town", pool_below=50),)).Z.town.cat.categories) == [
        "town 0",
        "Other",
    ]


def test_too_many_groups():
    random = np.random.default_rng(0)
    frame = people(3000).assign(**{name: random.choice(list("abcdefghijkl"), 3000) for name in "ABCD"})
    with pytest.raises(InputError, match="groups, and the limit is 5,000"):
        load(frame, attributes=tuple("ABCD"))


def test_too_many_costs(monkeypatch):
    monkeypatch.setattr(limits, "COSTS", 3)
    with pytest.raises(InputError, match="needs 4 costs"):
        load_places(text("x,y\n1,2\n3,4\n"), costs=text("a,b\n1,2\n3,4\n"))

"""Small inputs that the tests write for themselves."""

import io

import numpy as np
import pandas as pd

from fairviz.data import Attribute, LabelledChoices, Source, load_labelled


def people(n=120, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "id": [f"{i:05}" for i in random.permutation(n)],
            "sex": random.choice(["Female", "Male"], n),
            "region": random.choice(["Île-de-France", "NA", "None", "Köln, Süd"], n),
            "age": random.integers(18, 80, n),
            "job": random.choice(["nurse", "clerk", "driver"], n),
            "salary": random.uniform(900, 90_000, n).round(2),
            "hired": random.choice(["yes", "no"], n),
        }
    )


def vectors(n=120, d=6, seed=1):
    return np.random.default_rng(seed).normal(size=(n, d)).astype(np.float32)


def text(content, name="t.csv", encoding="utf-8"):
    return Source(name, content.encode(encoding))


def csv(frame, name="t.csv", **options):
    return text(frame.to_csv(index=False, **options), name)


def written(name, write):
    buffer = io.BytesIO()
    write(buffer)
    return Source(name, buffer.getvalue())


def npy(array, name="v.npy"):
    return written(name, lambda file: np.save(file, array))


def load(source, vectors=None, attributes=("sex", "region"), **choices):
    named = tuple(Attribute(each) if isinstance(each, str) else each for each in attributes)
    source = csv(source) if isinstance(source, pd.DataFrame) else source
    return load_labelled(
        source, LabelledChoices(**{"label": "hired", "attributes": named} | choices), vectors
    )


def reasons(dataset):
    return dict(dataset.summary.left_out.to_numpy())


def assert_same(one, other):
    np.testing.assert_allclose(one.X, other.X, atol=1e-6)
    np.testing.assert_array_equal(one.y, other.y)
    np.testing.assert_array_equal(one.train, other.train)
    np.testing.assert_array_equal(one.ids, other.ids)
    for a, b in zip(one.Z, other.Z, strict=True):
        assert one.Z[a].str.casefold().tolist() == other.Z[b].str.casefold().tolist()

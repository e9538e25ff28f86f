"""The two made-up examples, each built to show one lesson."""

import numpy as np
import pandas as pd

from fairviz.data.datasets import Labelled, Places, Summary
from fairviz.data.files.source import digest_of
from fairviz.data.labelled.features.encoding import Encoding, Grouping

ATTRIBUTES = {"gender": ("man", "woman"), "age": ("older", "younger"), "origin": ("abroad", "local")}

# Name, homes, center and spread in km, and the share of homes on a low income.
DISTRICTS = (
    ("Old Town", 480, (0.0, 0.0), 0.30, 0.20),
    ("Harbour", 420, (1.9, -1.0), 0.26, 0.70),
    ("Mill Quarter", 360, (0.2, 2.0), 0.28, 0.45),
    ("Station", 300, (-1.9, -0.7), 0.27, 0.30),
    ("North Farms", 70, (-4.6, 5.0), 0.70, 0.15),
    ("East Hills", 60, (7.4, 3.6), 0.70, 0.05),
    ("Lakeside", 60, (-7.6, -2.6), 0.65, 0.10),
    ("South Farms", 50, (5.6, -5.0), 0.70, 0.20),
)


def applicants(n: int = 12_000, dimensions: int = 64, seed: int = 0) -> Labelled:
    """Embeddings on which a classifier is fair to each attribute, and unfair to their combinations.

    Older women and younger men are labelled qualified less often, and one direction of the embedding
    gives that pairing away. A classifier leans on it, and so misses those who are qualified. Each gender
    and each age holds one favoured and one disfavoured pairing, which cancel.
    """
    random = np.random.default_rng(seed)
    codes = random.integers(2, size=(n, len(ATTRIBUTES)))
    signs = 2.0 * codes - 1
    pairing = signs[:, 0] * signs[:, 1]
    y = random.random(n) < 0.5 + 0.22 * pairing
    hidden = random.normal(size=(n, dimensions))
    hidden[:, 0] = 4 * (hidden[:, 0] + np.where(y, 1.05, -1.05))  # wide, so that projections barely tilt it
    hidden[:, 1:4] += signs * (1.7, 1.5, 1.3)
    hidden[:, 4] += 2 * pairing
    rotation, _ = np.linalg.qr(random.normal(size=(dimensions, dimensions)))
    groupings = tuple(Grouping(column, values) for column, values in ATTRIBUTES.items())
    Z = pd.DataFrame(
        {each.column: pd.Categorical.from_codes(codes[:, i], each.values) for i, each in enumerate(groupings)}
    )
    train, dev, test = np.split(np.arange(n), [n // 2, 3 * n // 4])
    return Labelled(
        name="Synthetic applicants",
        digest=digest_of("synthetic", n, dimensions, seed),
        example="synthetic",
        about=f"Synthetic data: {n:,} made-up job applicants, each an embedding of {dimensions} numbers "
        "with a label that says whether they are qualified.",
        X=(hidden @ rotation).astype(np.float32),
        feature_names=tuple(f"dim_{i}" for i in range(dimensions)),
        y=y,
        label="applicant",
        positive="qualified",
        Z=Z,
        train=train,
        dev=dev,
        test=test,
        rows=Z.assign(applicant=pd.Categorical.from_codes(y.astype(int), ["not qualified", "qualified"])),
        row_numbers=np.arange(1, n + 1),
        summary=Summary(n),
        arguments=("--example", "synthetic"),
        encoding=Encoding("file", dimensions, groupings),
    )


def town(seed: int = 0) -> Places:
    """Dense districts and far-off farms. The farms draw k-means' centers away from most of the homes."""
    random = np.random.default_rng(seed)
    names, homes, centers, spreads, low_income = (np.array(each) for each in zip(*DISTRICTS, strict=True))
    district = np.repeat(np.arange(len(homes)), homes)
    n = len(district)
    points = (centers[district] + random.normal(size=(n, 2)) * spreads[district, None]).round(3)
    income = np.where(random.random(n) < low_income[district], "low income", "higher income")
    return Places(
        name="Synthetic town",
        digest=digest_of("town", seed),
        example="town",
        about=f"Synthetic data: {n:,} homes in a made-up town of four dense districts and four hamlets.",
        points=points,
        columns=("x", "y"),
        metric="euclidean",
        unit="km",
        rows=pd.DataFrame(
            {"x": points[:, 0], "y": points[:, 1], "district": names[district], "income": income}
        ),
        row_numbers=np.arange(1, n + 1),
        summary=Summary(n),
        arguments=("--example", "town"),
        suggested_k=6,
    )

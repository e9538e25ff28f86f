"""Six homes and six plots on which no plan of three sites is proportional.

Any two homes are entitled to a site, and one of the two villages gets at most one. A village is a triangle
of homes with a plot a third of the way along each side, like a pinwheel. Whichever plot opens, the two homes
farther from it are both nearer to the next plot round, by a factor of at least sqrt(7) / 2.
"""

from functools import cache

import numpy as np
import pandas as pd

from fairviz.data import Places, Summary


@cache
def two_villages() -> Places:
    turns = np.radians([90, 210, 330])
    homes = np.column_stack([np.cos(turns), np.sin(turns)])
    plots = (2 * homes + np.roll(homes, -1, axis=0)) / 3
    east = np.array([4.0, 0.0])
    points = np.vstack([homes, homes + east])
    return Places(
        name="Two villages",
        digest="two villages",
        about="Made up: two villages, each with three homes and three plots where a site may open.",
        points=points,
        columns=("x", "y"),
        metric="euclidean",
        unit="km",
        candidates=np.vstack([plots, plots + east]),
        names=np.array([f"Home {number}" for number in range(1, 7)]),
        candidate_names=np.array([f"Plot {letter}" for letter in "ABCDEF"]),
        rows=pd.DataFrame(points, columns=["x", "y"]),
        row_numbers=np.arange(1, 7),
        summary=Summary(6),
        arguments=(),
        suggested_k=3,
    )

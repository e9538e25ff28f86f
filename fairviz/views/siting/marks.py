"""What stands for the people in a picture: a dot for each point, or grid cells that hide individuals."""

import numpy as np

from fairviz.data import Places
from fairviz.studies.siting.privacy import LEAST
from fairviz.views.siting.projection import Projection


class Dots:
    """One dot for each point, with its area in proportion to its weight. The heaviest come first."""

    def __init__(self, places: Places, projection: Projection) -> None:
        weights = places.weights
        weighted = weights is not None and weights.min() < weights.max()
        self.order = np.argsort(-weights, kind="stable") if weights is not None and weighted else slice(None)
        self.xy = projection.points[self.order]
        self.arrays = {"xy": self.xy.astype(np.float32)}
        self.note = ""
        if weights is not None and weighted:
            self.arrays["size"] = np.ceil(255 * np.sqrt(weights[self.order] / weights.max())).astype(np.uint8)
            self.note = f"Dot area shows {places.weight_column or 'weight'}."

    def commonest(self, values: np.ndarray) -> np.ndarray:
        return values[self.order]

    def average(self, values: np.ndarray) -> np.ndarray:
        return values[self.order]


class Cells:
    """Squares of a fixed grid. Points too few for a square pass to the next larger one, or are not drawn."""

    def __init__(self, places: Places, projection: Projection) -> None:
        weights = np.ones(places.n) if places.weights is None else places.weights
        waiting = np.flatnonzero(weights > 0)
        people = weights if weights.sum() >= len(waiting) else np.ones(places.n)  # shares count no heads
        low, high = np.quantile(projection.points[waiting], [0.01, 0.99], axis=0)
        extent = (high - low).max() or 1.0
        sides = 2.0 ** (np.round(np.log2(extent / np.clip(len(waiting) ** 0.5 / 3, 12, 64))) + np.arange(4))
        self.cell = np.full(places.n, -1)
        squares = np.empty((0, 3))
        for side in sides[sides < extent / 2.5]:
            corners = np.floor(projection.points[waiting] / side)
            keys, found, rows = np.unique(corners @ [1, 1j], return_inverse=True, return_counts=True)
            full = (rows >= LEAST) & (np.bincount(found, people[waiting], len(keys)) >= LEAST)
            self.cell[waiting[full[found]]] = len(squares) + (np.cumsum(full) - 1)[found[full[found]]]
            new = np.column_stack([keys.real + 0.5, keys.imag + 0.5, np.ones(len(keys))])[full] * side
            squares, waiting = np.vstack([squares, new]), waiting[~full[found]]
        self.drawn = np.flatnonzero(self.cell >= 0)
        self.rows = np.bincount(self.cell[self.drawn], minlength=len(squares))
        density = self._sum(weights) / squares[:, 2] ** 2
        self.xy = squares[:, :2]
        self.arrays = {
            "xy": self.xy.astype(np.float32),
            "side": squares[:, 2].astype(np.float32),
            "size": (17 * np.ceil(15 * (density / density.max(initial=0)) ** 0.4)).astype(np.uint8),
        }
        self.note = f"Each square stands for at least {LEAST} people; darker is denser."
        if len(waiting):
            self.note += " People too scattered for a square are counted but not drawn."

    def _sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.cell[self.drawn], values[self.drawn], len(self.rows))

    def commonest(self, values: np.ndarray) -> np.ndarray:
        base = int(values.max()) + 1
        pairs, counts = np.unique(self.cell[self.drawn] * base + values[self.drawn], return_counts=True)
        cells, seen = np.divmod(pairs[np.argsort(-counts, kind="stable")], base)
        return seen[np.unique(cells, return_index=True)[1]]

    def average(self, values: np.ndarray) -> np.ndarray:
        return self._sum(values) / self.rows

    def nearest(self, xy: np.ndarray) -> np.ndarray:
        """Where to draw something that must not be placed exactly."""
        return self.xy[np.square(self.xy - xy).sum(axis=1).argmin()] if len(self.xy) else np.zeros(2)

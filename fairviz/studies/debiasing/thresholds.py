"""From which score a row is called positive."""

import math

import numpy as np

from fairviz.studies.settings import Option


def threshold_option(scores: np.ndarray, natural: float | None) -> Option:
    """A slider over the scores in round steps. With no natural threshold it starts in the middle."""
    low, high = (0.0, 1.0) if natural == 0.5 else (float(scores.min()), float(scores.max()))
    digits = 2 - math.ceil(math.log10((high - low) or 1))
    digits = min(digits, 0) if natural != 0.5 and (scores % 1 == 0).all() else digits
    step = 10.0**-digits
    low, high = round(math.floor(low / step) * step, digits), round(math.ceil(high / step) * step, digits)
    start = round((low + high) / 2, digits) if natural is None else natural
    explained = "A row is called positive when its score is at least this."
    return Option(start, "Threshold", explained, low=low, high=max(high, low + step), step=step)

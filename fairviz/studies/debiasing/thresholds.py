"""From which score a row is called positive."""

import math

import numpy as np

from fairviz.studies.settings import Option

_OVERSHOOT = 0.1  # a regression on a 0/1 label strays this far beyond 0 and 1


def evident_threshold(scores: np.ndarray) -> float | None:
    """0.5 for probabilities and 0 for margins, where the scores show which they are and it parts them."""
    low, high = scores.min(), scores.max()
    if low >= -_OVERSHOOT and high <= 1 + _OVERSHOOT and -low < high / 2:
        return 0.5 if low <= 0.5 <= high else None
    centred = -low >= min(high / 2, max(1, high / 5))  # and no positive scale that strays below 0
    return 0.0 if high > 0 and centred else None


def matching_threshold(scores: np.ndarray, y: np.ndarray, low_is_positive: bool) -> float:
    """A round score that calls about as many rows positive as truly are."""
    at = np.quantile(scores, y.mean() if low_is_positive else 1 - y.mean(), method="nearest")
    return round(float(at), _digits(scores) + 1)


def threshold_option(scores: np.ndarray, start: float) -> Option:
    """A slider in round steps, over the scores and `start`."""
    digits = _digits(scores)
    step = 10.0**-digits
    low = round(math.floor(min(scores.min(), start) / step) * step, digits)
    high = round(math.ceil(max(scores.max(), start) / step) * step, digits)
    return Option(start, "Threshold", low=low, high=max(high, low + step), step=step)


def _digits(scores: np.ndarray) -> int:
    """The decimals of a step that parts the scores into at most about a hundred."""
    digits = 2 - math.ceil(math.log10(np.ptp(scores) or 1) - 0.05)
    return min(digits, 0) if (scores % 1 == 0).all() else digits

"""Amounts of people, distances and factors, as a council member would say them."""

import math

import numpy as np

from fairviz.data import Places
from fairviz.studies.siting.sites import Spot, coordinates_of

FRACTIONS = {
    2: "half", 3: "a third", 4: "a quarter", 5: "a fifth", 6: "a sixth", 7: "a seventh", 8: "an eighth",
    9: "a ninth", 10: "a tenth", 20: "a twentieth", 50: "a fiftieth", 100: "a hundredth",
}  # fmt: skip


def number(value: float, digits: int = 3) -> str:
    if math.isnan(value):
        return "none"
    if value and not 1e-4 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.{max(0, digits - 1 - math.floor(math.log10(abs(rounded) or 100)))}f}"


def distance(places: Places, value: float, digits: int = 3) -> str:
    return f"{number(value, digits)} {'' if math.isnan(value) else places.unit}".strip()


def whole_people(places: Places) -> bool:
    """Whether weights read as head counts. Shares that add up to 1 do not."""
    weights = places.weights
    return weights is None or weights.sum() >= 1_000 or bool((weights == np.round(weights)).all())


def amount(places: Places, weight: float) -> str:
    return f"{weight:,.0f}" if whole_people(places) and weight < 1e15 else number(weight)


def people(places: Places, weight: float) -> str:
    if not whole_people(places):
        return f"people with a weight of {number(weight)}"
    return f"{amount(places, weight)} {'person' if round(weight) == 1 else 'people'}"


def claim(places: Places, entitlement: float) -> float:
    """The least group that is entitled: whole people round up."""
    return float(math.ceil(entitlement * (1 - 1e-12))) if whole_people(places) else entitlement


def rho(value: float) -> str:
    """With enough digits that a plan which can be blocked never reads as 1."""
    if value == math.inf:
        return "infinite"
    if value == 1:
        return "1"
    return number(value, max(3, min(14, 1 - math.floor(math.log10(value - 1)))))


def percent(share: float) -> str:
    """Rounded down, so that a near miss never reads as 100%."""
    return "under 1%" if 0 < share < 0.01 else f"{math.floor(share * 100 + 1e-9):,}%"


def price(share: float) -> str:
    if math.isnan(share):
        return "not comparable"
    return "0%" if abs(share) < 5e-4 else f"{share:+,.1%}".replace("-", "−")


def nearer(factor: float) -> str:
    return "nearer" if factor == 1 else f"over {factor:g} times nearer"


def shorter(factor: float) -> str:
    """What follows "would travel", for trips that all shrink by `factor` or more."""
    if factor > 2:
        return f"less than {FRACTIONS[max(each for each in FRACTIONS if each < factor)]} as far"
    return f"{saving(factor)} less"


def saving(factor: float) -> str:
    """By how much every trip shrinks, rounded down."""
    saved = 100 * min(1 - 1 / factor, 0.99)
    decimals = max(0, -math.floor(math.log10(saved)))
    return f"at least {math.floor(saved * 10**decimals + 1e-9) / 10**decimals:.{decimals}f}%"


def site(places: Places, spot: Spot) -> str:
    """Its name, or else where it lies."""
    name = places.site_name(spot) if isinstance(spot, int) else ""
    named = name and (places.names is not None or places.candidate_names is not None)
    where = coordinates_of(places, [spot])
    if named or where is None or where.shape[1] > 3:
        return f"no. {name}" if name.isdecimal() else name or "between the points"
    at = ", ".join(f"{each:.4f}" if places.geographic else f"{each:.7g}" for each in where[0])
    return f"{name} ({at})" if name else at

"""Ranges of numbers as people write them: "70+", "<18", "under 18", "18-24", ">=0.5"."""

import re
from dataclasses import dataclass

import numpy as np

from fairviz.data.tables import cells

NUMBER = r"(-?(?:\d+(?:[.,]\d+)?|\.\d+))"
YEARS = r" ?(years?( old)?|yrs?|y|yo|jahre|ans)\b"
FORMS = {
    ">=": ("(?:>=|=>|≥|at least) ?#", r"# ?(?:\+|plus|(?:or|and|&) (?:more|over|older|above|higher|up))"),
    ">": ("(?:>|over|above|(?:more|older|greater) than) ?#",),
    "<=": ("(?:<=|=<|≤|at most|up to) ?#", "# (?:or|and|&) (?:less|under|younger|below|lower|fewer)"),
    "<": ("(?:<|under|below|(?:less|younger|fewer) than) ?#",),
    "=": ("=* ?#", "# ?(?:-|–|—|to) ?#"),
}
WORDS = {">=": "{} or more", ">": "over {}", "<=": "{} or less", "<": "under {}", "=": "{}"}


@dataclass(frozen=True)
class Span:
    sign: str  # a key of FORMS
    ends: tuple[float, ...]  # two for a range, and otherwise one

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest number in it."""
        low, high = min(self.ends), max(self.ends)
        return (
            {">": np.nextafter(low, np.inf), "<": -np.inf, "<=": -np.inf}.get(self.sign, low),
            {"<": np.nextafter(high, -np.inf), ">": np.inf, ">=": np.inf}.get(self.sign, high),
        )

    @property
    def words(self) -> str:
        return WORDS[self.sign].format(" to ".join(map(written, self.ends)))

    def holds(self, numbers: np.ndarray) -> np.ndarray:
        low, high = self.bounds
        return (low <= numbers) & (numbers <= high)


def span_of(text: str) -> Span | None:
    bare = re.sub(YEARS, "", cells.key(text)).strip()
    for sign, forms in FORMS.items():
        for form in forms:
            if found := re.fullmatch(form.replace("#", NUMBER), bare):
                return Span(sign, tuple(float(each.replace(",", ".")) for each in found.groups()))
    return None


def written(number: float) -> str:
    return np.format_float_positional(number, trim="-")

"""The vocabulary of debiasing: terms, names of groups, and how figures are written."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fairviz.debias import NOT_GIVEN, Key
from fairviz.views.terms import Term

UNKNOWN = "cannot estimate"

F1 = Term("F1", "Accuracy from 0 to 1 that weighs both classes alike (macro F1). Higher is better.")
TPR = Term("Found (TPR)", "True positive rate: of those who truly are positive, the share the model finds.")
FPR = Term(
    "False alarms (FPR)", "False positive rate: of those who are not positive, the share called positive."
)
SELECTED = Term("Selection rate", "The share of all rows that the model calls positive.")
AVERAGE = Term(
    "Average gap",
    "How far a group's rate lies from the overall rate, on average over the groups, in percentage points. "
    "Also called average violation. Even a perfectly fair model shows some by chance. Those who lack an "
    "attribute are tested as a group, but are not in this average.",
)
LARGEST = Term(
    "Largest gap",
    "The widest gap of any group whose attributes are given (maximum violation). In a small group it may be luck.",
)
FINDINGS = Term(
    "Beyond chance",
    "Groups whose gap is outside their chance band. A perfectly fair model has any such group only 1 time in 20.",
)
RANK = Term(
    "Rank", "How many independent directions the embeddings still have. Each one removed is lost for good."
)
LEAKAGE = Term(
    "Leakage",
    "How well a fresh linear classifier, called a probe, can still recognise the most exposed group (AUC): "
    "0.5 is guessing and 1 is always.",
)
REACHED = Term(
    "Slack reached",
    "The smallest slack that the model really meets, on the training rows and on dev rows it never saw. It is the "
    "largest of any group's gap divided by its share of positives: 5 points in a group that is half positive is 0.1.",
)
CUT = Term(
    "Cut in average gap", "How much of the baseline's average gap is gone on test, with a 95% interval."
)
DIRECTION = (
    "Orange, “worse” and “lost” mean that the model errs more, or picks less. Where being called positive "
    "harms a person, as with a risk score, compare groups on false alarms."
)
BAND_NOTE = "A dot outside its grey band is beyond chance."


@dataclass(frozen=True)
class Measure:
    term: Term
    counted: str  # whom the rate is a share of
    worse: int  # the sign of a gap that means more errors, or fewer picks
    below: str
    above: str
    nobody: str  # opens a finding that is not about the worse off


MEASURES = {
    "tpr": Measure(TPR, "positives", -1, "missed more", "found more", "misses no group beyond chance, but "),
    "fpr": Measure(
        FPR, "negatives", 1, "flagged less", "flagged more", "over-flags no group beyond chance, but "
    ),
    "selection_rate": Measure(
        SELECTED, "rows", -1, "picked less", "picked more", "under-picks no group beyond chance, but "
    ),
}


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if math.isnan(share):
        return UNKNOWN
    nearest = min(abs(share), abs(1 - share))
    return f"{share:.{max(0, math.ceil(-2 - math.log10(nearest) - 1e-9)) if nearest else 0}%}"


def contrast(share: float, other: float) -> tuple[str, str]:
    """Two rates, with decimals where they would otherwise read the same."""
    forms = [(percent(share), percent(other)), *((f"{share:.{n}%}", f"{other:.{n}%}") for n in (1, 2, 3))]
    return next((pair for pair in forms if float(pair[0][:-1]) != float(pair[1][:-1])), forms[0])


def points(gap: float, signed: bool = False) -> str:
    """A difference of two rates, in percentage points, without the unit."""
    return UNKNOWN if math.isnan(gap) else f"{100 * gap:{'+' if signed else ''}.1f}"


_VAGUE = re.compile(
    r"[^a-z].*|.{0,2}|(over|under|up to) .*|yes|true|false|other|none|unknown|low|high|medium", re.I
)


def short_names(keys: Sequence[Key]) -> list[str]:
    """Such as "woman · older". A value that would not explain itself keeps its attribute: "race: Other"."""
    uses = Counter(str(value) for _, value in {pair for key in keys for pair in key} if value is not None)

    def short(attribute: str, value: str) -> str:
        unclear = uses[value] > 1 or _VAGUE.fullmatch(value) or "·" in value
        return f"{attribute}: {value}" if unclear else value

    return [
        " · ".join(short(name, NOT_GIVEN if value is None else str(value)) for name, value in key)
        for key in keys
    ]

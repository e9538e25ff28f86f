"""What the user says about a labelled table. None asks for a proposal, and "" or () means none."""

from dataclasses import dataclass
from typing import Any, Self

from fairviz.data.choices import Reading
from fairviz.data.labelled.features.encoding import with_tuples


@dataclass(frozen=True)
class Attribute:
    """A protected attribute, and how its values become groups."""

    column: str
    cuts: tuple[float, ...] | None = None  # () makes each number a group of its own
    keep: tuple[str, ...] = ()  # pool every other value
    pool_below: int = 0  # pool values that have fewer rows than this
    cut_above: bool = False  # a number equal to a cut goes in the bin above it, as in "0.5 or more"


@dataclass(frozen=True, kw_only=True)
class LabelledChoices(Reading):
    label: str | None = None
    positive: str | None = None  # a value of the label, or a cut of its numbers such as ">=0.5"
    attributes: tuple[Attribute, ...] | None = None
    features: tuple[str, ...] | None = None  # columns, or one column of lists
    scale: bool | None = None  # False keeps numeric features in their units, as vectors
    text: str | None = None  # a column to embed with `text_model`
    text_model: str | None = None
    array: str | None = None  # which matrix of the vectors file
    prediction: str | None = None
    flip: bool | None = None  # whether the predictions run backwards; None asks if they seem to
    predicted_positive: tuple[str, ...] = ()  # the predictions that mean positive; all others mean negative
    scores: bool = False  # the predictions are scores, though they look like classes or codes
    skip_unclear: bool = False  # leave out rows whose prediction is neither a class nor a score
    allow_constant: bool = False  # the predictions may be the same for everyone
    split: str | None = None
    id: str | None = None
    person: str | None = None  # rows that share this stay in one split
    missing: tuple[str, ...] = ()  # values that mean "not known", besides an empty cell
    split_seed: int = 0

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        if saved.get("attributes"):
            saved = saved | {"attributes": [Attribute(**with_tuples(each)) for each in saved["attributes"]]}
        return super().from_dict(saved)

"""The saved recipe that turns a table into features and groups, the same way every time."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from fairviz.errors import InputError

Kind = Literal["none", "table", "columns", "lists", "file", "text"]


@dataclass(frozen=True)
class Grouping:
    """How one column becomes a protected attribute.

    `values` names the bins between the `cuts`, if any, and then each spelling that is a group of its own.
    `other` names the pool of all the rest.
    """

    column: str
    values: tuple[str, ...]
    cuts: tuple[float, ...] = ()
    other: str | None = None
    cut_above: bool = False  # a number equal to a cut falls in the bin above it, and not the one below
    pooled: tuple[str, ...] | None = ()  # the values seen in the pool; None where that was not recorded


@dataclass(frozen=True)
class Feature:
    """How one column becomes numbers: one indicator per category, or (number - mean) / scale."""

    column: str
    categories: tuple[str, ...] | None = None
    mean: float = 0.0
    scale: float = 1.0


@dataclass(frozen=True)
class Encoding:
    """Everything learnt while loading that new rows need. `fairviz.data.encode` applies it.

    `kind` says where X comes from: mixed columns that are encoded and scaled ("table"), numeric columns
    kept in their units ("columns"), one column of lists, a separate file, or a column of text.
    """

    kind: Kind
    dimensions: int
    attributes: tuple[Grouping, ...]
    features: tuple[Feature, ...] = ()
    text_model: str | None = None
    id_column: str | None = None
    missing: tuple[str, ...] = ()
    cut_texts: bool = False  # embed only as much of a text as the model takes at once

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        try:
            attributes = tuple(Grouping(**_with_tuples(each)) for each in saved["attributes"])
            features = tuple(Feature(**_with_tuples(each)) for each in saved["features"])
            return cls(**_with_tuples({**saved, "attributes": attributes, "features": features}))
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"The saved encoding is damaged ({error}). Save the model again.") from None


def _with_tuples(saved: dict[str, Any]) -> dict[str, Any]:
    """Undo JSON's turning of tuples into lists."""
    return {key: tuple(value) if isinstance(value, list) else value for key, value in saved.items()}

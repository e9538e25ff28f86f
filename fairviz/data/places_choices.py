"""What the user says about their places. None asks for a proposal, and "" or () means none."""

from dataclasses import dataclass

from fairviz.data.choices import Reading

METRICS = ("euclidean", "manhattan", "haversine")


@dataclass(frozen=True, kw_only=True)
class PlacesChoices(Reading):
    columns: tuple[str, ...] | None = None  # latitude first for "haversine"; or one column holding both
    metric: str | None = None  # between coordinates; travel costs override it
    unit: str = ""
    weight: str | None = None
    name: str | None = None
    id: str | None = None
    cost_columns: tuple[str, ...] | None = None  # point, site and cost of a long file; () for a wide one

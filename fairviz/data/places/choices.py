"""What the user says about their places. None asks for a proposal, and "" or () means none."""

from dataclasses import dataclass

from fairviz.data.choices import Reading

METRICS = ("euclidean", "manhattan", "haversine")
OPTIONS = {
    "metric": METRICS,
    "pair_order": ("lat,lon", "lon,lat"),
    "cost_rows": ("points", "sites"),
    "cost_sites": ("points", "separate"),
    "cost_direction": ("both", "one"),
    "cost_absent": ("unreachable", "skip"),
}
COST_ANSWERS = (
    "cost_key",
    "cost_rows",
    "cost_sites",
    "cost_direction",
    "cost_absent",
    "cost_ignore",
    "unreachable",
    "cost_keep",
)


@dataclass(frozen=True, kw_only=True)
class PlacesChoices(Reading):
    columns: tuple[str, ...] | None = None  # latitude first for "haversine"; or one column holding both
    metric: str | None = None  # between coordinates; travel costs override it
    unit: str = ""
    weight: str | None = None
    name: str | None = None
    id: str | None = None
    cost_columns: tuple[str, ...] | None = None  # point, site and cost of a long file; () for a wide one

    # The rest answer questions, which are asked only where the files do not show the answer.
    pair_order: str | None = None  # of two degrees in one cell
    cost_key: str | None = None  # the points' column that the costs refer to; "" for row order
    cost_rows: str | None = None  # what each row of a wide file stands for
    cost_sites: str | None = None  # whether a site is the point of the same name
    cost_direction: str | None = None  # whether a cost given one way also holds for the way back
    cost_absent: str | None = None  # what becomes of a point that the costs never mention
    cost_ignore: tuple[str, ...] | None = None  # what looks like a site in the costs, and is none
    unreachable: tuple[str, ...] | None = None  # the costs that stand for no route, such as -1
    cost_keep: tuple[str, ...] | None = None  # sites and costs that look like neither, and are real

"""Sites as people name them: by candidate number, counted from 1, or by coordinates."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fairviz import data
from fairviz.cluster import Problem
from fairviz.data import Places, Source
from fairviz.data.files.source import digest_of
from fairviz.data.places.same_sites import same_sites
from fairviz.errors import InputError

Spot = int | tuple[float, ...]
"""A row of the candidates, or coordinates anywhere."""


@dataclass(frozen=True, eq=False)
class Outline:
    """The user's own rings of (longitude, latitude), to draw behind the sites."""

    name: str
    digest: str
    rings: tuple[np.ndarray, ...]

    @classmethod
    def read(cls, source: Source) -> "Outline":
        return cls(source.name, source.digest, data.read_outline(source))


def problem_of(places: Places) -> Problem:
    """Shared by every plan for these places, so that its search is built once."""
    key = digest_of("problem", places.digest)
    return places.cache.get(key, lambda: _problem(places), lambda problem: problem.nbytes)


def _problem(places: Places) -> Problem:
    if places.costs is not None:
        return Problem(places.costs, places.weights, None, places.fixed, "precomputed")
    assert places.points is not None
    return Problem(places.points, places.weights, places.candidates, places.fixed, places.metric)


def count_sites(places: Places) -> int:
    return places.n if places.candidate_names is None else len(places.candidate_names)


def separate_sites(places: Places) -> bool:
    """Whether the candidates are other than the points, which existing sites may have joined."""
    if places.candidates is None or places.points is None or places.costs is not None:
        return places.candidate_names is not None
    return not np.array_equal(places.candidates[: places.n], places.points)


def with_fixed(places: Places, rows: Iterable[int]) -> Places:
    """The same places, with more candidates that must stay open."""
    added = [row for row in dict.fromkeys(rows) if row not in places.fixed]
    if not added:
        return places
    flags = ("--fix", write_numbers(added))
    return replace(
        places,
        fixed=(*places.fixed, *added),
        digest=digest_of(places.digest, flags),
        arguments=(*places.arguments, *flags) if places.arguments else (),
    )


def write_numbers(rows: Iterable[int]) -> str:
    return ",".join(str(row + 1) for row in rows)


def read_numbers(text: str, places: Places) -> tuple[int, ...]:
    words, count = [word.strip() for word in text.split(",")], count_sites(places)
    if not all(word.isdecimal() and len(word) < 12 and 1 <= int(word) <= count for word in words):
        raise InputError(f'"{text}" must name candidate sites by their numbers, from 1 to {count:,}.')
    return tuple(int(word) - 1 for word in words)


def write_spot(spot: Spot) -> str:
    return f"#{spot + 1}" if isinstance(spot, int) else ",".join(map(repr, spot))


def read_spot(text: str, places: Places) -> Spot:
    if text.startswith("#") and "," not in text:
        return read_numbers(text[1:], places)[0]
    if places.costs is not None:
        raise InputError(f'With travel costs, a site is a candidate\'s number such as "#3", not "{text}".')
    try:
        spot = tuple(map(float, text.split(",")))
    except ValueError:
        spot = ()
    if len(spot) != len(places.columns) or not np.isfinite(spot).all():
        raise InputError(
            f'"{text}" is no site. Give {", ".join(places.columns)} as numbers with commas between them, '
            'or a candidate\'s number such as "#3".'
        )
    return spot


def spots_of(places: Places, centers: np.ndarray) -> tuple[Spot, ...]:
    """Column numbers or coordinates as spots. One that lies exactly on a candidate is that candidate."""
    if centers.ndim == 1:
        return tuple(centers.tolist())
    sites = places.sites
    assert sites is not None
    spots: list[Spot] = []
    for center in centers:
        near = np.flatnonzero(sites[:, 0] == center[0])
        same = near[(sites[near] == center).all(axis=1)].tolist()
        spots.append(min(same, key=lambda row: row not in places.fixed) if same else tuple(center.tolist()))
    return tuple(spots)


def recognise(
    places: Places, spots: tuple[Spot, ...], named: np.ndarray | None = None, only_fixed: bool = False
) -> tuple[Spot, ...]:
    """The same spots, with coordinates that stand for a candidate or a fixed site replaced by its row."""
    if places.costs is not None or not spots:
        return spots
    found, here = list(spots), coordinates_of(places, spots)
    assert here is not None and places.sites is not None
    for row in set(places.fixed).difference(spots):  # candidates may share a place with a fixed site
        twins = np.flatnonzero((here == places.sites[row]).all(axis=1))
        if spare := [at for at in twins if found[at] not in places.fixed]:
            found[spare[0]] = row
    free = [at for at, spot in enumerate(found) if not isinstance(spot, int)]
    taken = {spot for spot in found if isinstance(spot, int)}
    if free and not (only_fixed and taken.issuperset(places.fixed)):
        written = np.array([found[at] for at in free], float)
        rows = same_sites(written, places, None if named is None else named[free], taken, only_fixed)
        for at, row in zip(free, rows.tolist(), strict=True):
            found[at] = found[at] if row < 0 else row
    return tuple(found)


def coordinates_of(places: Places, spots: Iterable[Spot]) -> np.ndarray | None:
    """A row for each spot; None when the candidates have no coordinates."""
    if places.sites is None:
        return None
    return np.array([places.sites[spot] if isinstance(spot, int) else spot for spot in spots], float)

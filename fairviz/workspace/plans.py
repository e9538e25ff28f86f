"""What a visitor has asked of one set of places: k, the method, fixed sites and plans of their own."""

import hashlib
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from fairviz.data import Places
from fairviz.data.files.source import digest_of
from fairviz.studies.siting.planning import with_existing
from fairviz.studies.siting.settings import Siting
from fairviz.studies.siting.sites import Spot, count_sites

KEPT_PLANS = 20
_digests: WeakKeyDictionary[Places, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class OwnPlan:
    """Sites placed by hand or read from a file. They stand in for the plan computed for `k` and `method`."""

    spots: tuple[Spot, ...]
    k: int
    method: str
    file: str = ""  # that the sites began in
    aside: bool = False  # a link has asked for another plan in its place


@dataclass(frozen=True)
class PlanEdits:
    """One step of Undo. Methods take the places as loaded, without the sites fixed here."""

    k: int | None = None
    method: str = Siting.method
    fixed: tuple[int, ...] = ()
    own: tuple[OwnPlan, ...] = ()  # the latest last
    sites: str = ""  # the digest of the candidates that `fixed` and `own` refer to
    drawn: int = 0  # in a drawing, how many points that digest covers: later ones change no site's number

    def fits(self, places: Places) -> bool:
        """Whether the fixed sites and own plans mean anything on these places."""
        spots = [*self.fixed, *(spot for plan in self.own for spot in plan.spots)]
        if not spots:
            return True
        then = replace(places, points=places.points[: self.drawn]) if self.drawn else places  # type: ignore[index]
        return self.sites == sites_digest(then) and all(_is_spot(spot, places) for spot in spots)

    def on(self, places: Places) -> "PlanEdits":
        """Only what holds on these places."""
        return self if self.fits(places) else PlanEdits(self.k, self.method)

    def shown(self) -> OwnPlan | None:
        """The visitor's plan for these very settings, if it holds every fixed site."""
        return next(
            (each for each in self.own if self._stands_in(each) and set(self.fixed) <= set(each.spots)), None
        )

    def k_range(self, places: Places) -> tuple[int, int]:
        most = count_sites(places) if places.arguments else len(np.unique(places.sites, axis=0))  # type: ignore[arg-type]
        least, plan = max(1, len({*places.fixed, *self.fixed})), self.shown()
        return least, max(least, most, plan.k if plan else 0)

    def k_for(self, places: Places) -> int:
        """The k asked for, or the nearest that these places allow."""
        least, most = self.k_range(places)
        usual = places.suggested_k or (Siting.k if places.arguments else 3)
        return min(max(self.k or usual, least), most)

    def with_fixed(self, rows: tuple[int, ...], places: Places) -> "PlanEdits":
        return replace(self.on(places), fixed=rows)._stamped(places)

    def with_plan(self, spots: tuple[Spot, ...], k: int, places: Places, file: str = "") -> "PlanEdits":
        """Fixed sites join it. A plan with more sites than `k` raises it."""
        edits = self.on(places)
        spots = with_existing(replace(places, fixed=edits.fixed), spots)
        plan = OwnPlan(spots, max(k, len(with_existing(places, spots))), self.method, file)
        others = replace(edits, k=plan.k).without_plan().own[-KEPT_PLANS:]
        return replace(edits, k=plan.k, own=(*others, plan))._stamped(places)

    def without_plan(self) -> "PlanEdits":
        """Without the visitor's plan for these settings."""
        return replace(self, own=tuple(p for p in self.own if not self._stands_in(p)))

    def set_aside(self) -> "PlanEdits":
        return replace(self, own=tuple(replace(p, aside=True) if self._stands_in(p) else p for p in self.own))

    def back_to(self, plan: OwnPlan) -> "PlanEdits":
        fixed, others = (row for row in self.fixed if row in plan.spots), (p for p in self.own if p != plan)
        there = replace(self, k=plan.k, method=plan.method, fixed=tuple(fixed), own=tuple(others)).set_aside()
        return replace(there, own=(*there.own, replace(plan, aside=False)))

    def _stands_in(self, plan: OwnPlan) -> bool:
        return (plan.k, plan.method, plan.aside) == (self.k, self.method, False)

    def _stamped(self, places: Places) -> "PlanEdits":
        return replace(self, sites=sites_digest(places), drawn=0 if places.arguments else places.n)


def sites_digest(places: Places) -> str:
    """Of what a site's number means. Another weight or name column leaves it as it is. Saved files hold it."""
    if places not in _digests:
        if places.costs is not None:
            sites = digest_of(list(map(str, places.candidate_names)))  # type: ignore[arg-type]
        else:
            sites = hashlib.sha256(np.ascontiguousarray(places.sites, "<f8").data).hexdigest()
        _digests[places] = digest_of(sites, places.fixed)
    return _digests[places]


def _is_spot(spot: Spot, places: Places) -> bool:
    if isinstance(spot, int):
        return 0 <= spot < count_sites(places)
    return places.costs is None and len(spot) == len(places.columns)

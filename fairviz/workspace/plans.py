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


@dataclass(frozen=True)
class PlanEdits:
    """One step of Undo. Methods take the places as loaded, without the sites fixed here."""

    k: int | None = None
    method: str = Siting.method
    fixed: tuple[int, ...] = ()
    own: tuple[OwnPlan, ...] = ()  # the latest last
    sites: str = ""  # the digest of the candidates that `fixed` and `own` refer to

    def fits(self, places: Places) -> bool:
        """Whether the fixed sites and own plans mean anything on these places."""
        spots = [*self.fixed, *(spot for plan in self.own for spot in plan.spots)]
        return not spots or (self.sites == sites_digest(places) and all(_is_spot(s, places) for s in spots))

    def on(self, places: Places) -> "PlanEdits":
        """Only what holds on these places."""
        return self if self.fits(places) else PlanEdits(self.k, self.method)

    def shown(self) -> OwnPlan | None:
        """The visitor's plan for these very settings, if it holds every fixed site."""
        plans = (each for each in self.own if (each.k, each.method) == (self.k, self.method))
        return next((each for each in plans if set(self.fixed) <= set(each.spots)), None)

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
        return replace(self.on(places), fixed=rows, sites=sites_digest(places))

    def with_plan(self, spots: tuple[Spot, ...], k: int, places: Places, file: str = "") -> "PlanEdits":
        """Fixed sites join it. A plan with more sites than `k` raises it."""
        edits = self.on(places)
        spots = with_existing(replace(places, fixed=edits.fixed), spots)
        plan = OwnPlan(spots, max(k, len(with_existing(places, spots))), self.method, file)
        others = replace(edits, k=plan.k).without_plan().own[-KEPT_PLANS:]
        return replace(edits, k=plan.k, own=(*others, plan), sites=sites_digest(places))

    def without_plan(self) -> "PlanEdits":
        """Without the visitor's plan for these settings."""
        return replace(self, own=tuple(p for p in self.own if (p.k, p.method) != (self.k, self.method)))

    def back_to(self, plan: OwnPlan) -> "PlanEdits":
        fixed = tuple(row for row in self.fixed if row in plan.spots)
        return replace(self, k=plan.k, method=plan.method, fixed=fixed)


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

"""Make a plan or audit a given one, and find the complaint to show with it."""

from dataclasses import dataclass, replace

import numpy as np

from fairviz import cluster, data
from fairviz.cluster import Coalition, Plan
from fairviz.data import Places, Reading, Source
from fairviz.data.files.source import digest_of
from fairviz.progress import Progress, part, silent
from fairviz.studies.settings import command
from fairviz.studies.siting.settings import METHODS, Siting
from fairviz.studies.siting.sites import Spot, coordinates_of, problem_of, recognise, spots_of, write_spot

DRAWN_FILE = "points.csv"
SITES_FILE = "sites.csv"


@dataclass(frozen=True, eq=False)
class Outcome:
    """A plan and its strongest complaint, when only gains of more than `factor` count.

    If rho is above the factor, the complaint is the blocking coalition. Otherwise it is the nearest miss: the
    largest group that would gain that much. It is None if there is no such group, or if the audit was sampled.
    """

    places: Places
    settings: Siting
    plan: Plan
    spots: tuple[Spot, ...]  # one for each center
    complaint: Coalition | None
    digest: str
    factor: float = 1.0
    added: int = 0  # fixed sites that a given plan did not list, which come last in `spots`

    @property
    def given(self) -> bool:
        return self.plan.method == "given"

    @property
    def title(self) -> str:
        return "Your plan" if self.given else METHODS[self.plan.method]

    @property
    def blocked(self) -> bool:
        return self.complaint is not None and self.complaint.blocks

    @property
    def weights(self) -> np.ndarray:
        return np.ones(self.places.n) if self.places.weights is None else self.places.weights

    @property
    def members(self) -> np.ndarray:
        """For each point, whether it is part of the complaint."""
        inside = np.zeros(self.places.n, bool)
        if self.complaint:
            inside[self.complaint.members] = True
        return inside

    @property
    def site_names(self) -> list[str]:
        """Empty for a center that lies on no candidate."""
        return [self.places.site_name(spot) if isinstance(spot, int) else "" for spot in self.spots]

    @property
    def statuses(self) -> list[str]:
        """For each center: "fixed" if it had to stay open, "spare" if only added to reach k, else "new"."""
        return np.select([self.plan.is_fixed, self.plan.is_filled], ["fixed", "spare"], "new").tolist()

    def per_site(self, values: np.ndarray) -> np.ndarray:
        """The sum of `values` over the points that each center serves."""
        return np.bincount(self.plan.labels + 1, values, len(self.spots) + 1)[1:]

    def command(self, *more: str, from_file: bool = False) -> str:
        """Points that were drawn by hand have no file until they are saved as `DRAWN_FILE`.

        A given plan's sites are spelt out or, with `from_file`, read from their export as `SITES_FILE`.
        """
        inputs = self.places.arguments or (DRAWN_FILE, "--columns", ",".join(self.places.columns))
        words = self.settings.arguments()
        if self.given:
            at = words.index("--method")
            centers = [f"--center={write_spot(spot)}" for spot in self.spots[: len(self.spots) - self.added]]
            words[at : at + 2] = ["--plan", SITES_FILE] if from_file else centers
        counted = [] if self.factor == 1 else ["--complaint-rho", str(self.factor)]
        return command("cluster", inputs, words, counted, more)


def make_plan(places: Places, settings: Siting, progress: Progress = silent) -> Outcome:
    plan = cluster.solve(
        problem_of(places),
        settings.k,
        settings.method,
        **settings.for_solver(),
        progress=part(progress, 0, 0.9),
    )
    spots = spots_of(places, plan.centers if plan.center_indices is None else plan.center_indices)
    return _outcome(places, settings, plan, spots, part(progress, 0.9, 1))


def audit_plan(
    places: Places, settings: Siting, spots: tuple[Spot, ...], progress: Progress = silent
) -> Outcome:
    """Audit the sites that a user lists. Fixed sites that it lacks are added, and counted in `added`."""
    listed = recognise(places, spots)
    spots = with_existing(places, listed)
    settings = replace(settings, method=Siting.method)
    centers = np.array(spots) if places.costs is not None else coordinates_of(places, spots)
    assert centers is not None
    plan = cluster.evaluate(
        problem_of(places), centers, settings.k, **settings.for_audit(), progress=part(progress, 0, 0.6)
    )
    return _outcome(places, settings, plan, spots, part(progress, 0.6, 1), len(spots) - len(listed))


def with_existing(places: Places, spots: tuple[Spot, ...]) -> tuple[Spot, ...]:
    """The spots, followed by the fixed sites that they leave out."""
    spots = recognise(places, spots, only_fixed=True)
    return (*spots, *(row for row in places.fixed if row not in spots))


def read_spots(source: Source, places: Places) -> tuple[Spot, ...]:
    """The sites in a plan's file. The file readers are slow to import, and an example needs none."""
    from fairviz.data.places.same_sites import namesakes
    from fairviz.data.places.sites import known_sites, read_sites

    spots = spots_of(places, data.read_plan(source, places))
    if all(isinstance(spot, int) for spot in spots):
        return spots
    return recognise(places, spots, namesakes(read_sites(source, known_sites(places), Reading()), places))


def at_factor(outcome: Outcome, factor: float, progress: Progress = silent) -> Outcome:
    """The same plan, with only gains of more than `factor` counted as complaints."""
    if factor == outcome.factor:
        return outcome
    complaint = _complaint(outcome.places, outcome.plan, factor, progress)
    return replace(outcome, complaint=complaint, factor=factor, digest=digest_of(outcome.digest, factor))


def _outcome(
    places: Places, settings: Siting, plan: Plan, spots: tuple[Spot, ...], progress: Progress, added: int = 0
) -> Outcome:
    digest = digest_of(places.digest, settings.arguments(), plan.method, spots, added)
    return Outcome(
        places, settings, plan, spots, _complaint(places, plan, 1.0, progress), digest, added=added
    )


def _complaint(places: Places, plan: Plan, factor: float, progress: Progress) -> Coalition | None:
    audit = plan.audit
    if audit.candidate is not None and audit.rho > factor:
        share = audit.coalition_weight / audit.entitlement
        return Coalition(audit.candidate, audit.rho, audit.coalition, audit.coalition_weight, share, True)
    return None if audit.sample else cluster.nearest_miss(problem_of(places), plan, factor, progress)

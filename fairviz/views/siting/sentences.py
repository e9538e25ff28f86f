"""What a plan means, in plain sentences."""

import math
from collections.abc import Sequence

import numpy as np

from fairviz.cluster import Sample
from fairviz.data import Places
from fairviz.studies.siting.comparing import Score
from fairviz.studies.siting.complaints import Makeup
from fairviz.studies.siting.planning import Outcome, with_existing
from fairviz.studies.siting.sites import Spot, separate_sites
from fairviz.views.siting import words
from fairviz.views.terms import count, left_out

HOW = {
    "proportional": "The plan starts from the shortest trips it can find, answers every complaint it can, "
    "and then shortens trips again wherever that leaves it as fair.",
    "greedy": "Greedy Capture grows a ball around every possible site at one rate. A site opens when its "
    "ball holds enough people who have none yet. Spare sites go where they shorten trips most.",
    "local": "Local Capture starts from random sites. While a large enough group would rather have another "
    "site, it opens that one and closes the least used.",
    "approvals": "Expanding approvals gives everyone an equal budget. The site that its nearest people can "
    "pay for soonest opens, and they pay.",
    "lp": "LP rounding finds the cheapest fractional plan that keeps some site near every large group, and "
    "rounds it to whole sites.",
    "exact": "The exact method searches all plans for the one with the lowest rho.",
    "kmedian": "k-median swaps sites until no swap shortens the average trip. It ignores fairness.",
    "kmeans": "k-means puts each site at the middle of its people, to make squared distances small. It "
    "ignores fairness, so a few far-off people can draw sites away from the many.",
    "given": "The plan was given, and only audited here.",
}


def finding(outcome: Outcome) -> str:
    """The headline. A plan that leaves people with no route is never called fair without saying so."""
    unserved = outcome.plan.unserved_weight
    if not unserved or outcome.blocked:
        return _fairness(outcome)
    return f"{_fairness(outcome)} But {words.people(outcome.places, unserved)} can reach none of its sites."


def _fairness(outcome: Outcome) -> str:
    method, complaint = outcome.plan.method, outcome.complaint
    unnamed = {"proportional": "This plan", "exact": "This plan", "given": "Your plan"}
    subject = unnamed.get(method, f"The {outcome.title} plan")
    verb = "seems, in a sample," if outcome.plan.sample else "is"
    if complaint and complaint.blocks:
        gain = (
            _why_infinite(outcome) or f"another site would cut each trip by {words.saving(outcome.plan.rho)}"
        )
        return f"{subject} {verb} unfair to {words.people(outcome.places, complaint.weight)}: {gain}."
    if outcome.plan.rho > 1:
        return (
            f"{subject} {verb} fair up to a rho of {outcome.factor:g}: no large enough group could cut its "
            f"trips by over {1 - 1 / outcome.factor:.1%}."
        )
    return f"{subject} {verb} fair: no large enough group would rather have another site."


def _why_infinite(outcome: Outcome) -> str:
    """Why rho is infinite, if it is."""
    if outcome.plan.rho < math.inf:
        return ""
    stranded = np.isinf(outcome.plan.distances[outcome.plan.audit.coalition])
    if stranded.all():
        return "they can reach none of its sites, and one other site would serve them all"
    if stranded.any():
        return "each can reach none of its sites, or is counted right at a site that it leaves closed"
    return "they are counted at one spot, and it has no site"


def rule(outcome: Outcome) -> str:
    least = words.people(outcome.places, words.claim(outcome.places, outcome.plan.audit.entitlement))
    return f"With {count(outcome.plan.k, 'site')} to share, any {least} can claim one."


def detail(outcome: Outcome) -> str:
    """The rule, and whatever else must be read with the finding."""
    plan, places = outcome.plan, outcome.places
    parts = [left_out(places.summary), _kept_open(outcome), rule(outcome)]
    if places.candidates_dropped:
        parts.append(f"The audit leaves out {count(places.candidates_dropped, 'unreadable candidate site')}.")
    if (opened := len(outcome.spots)) < plan.k:
        parts.append(f"The plan opens {opened:,}.")
    elif opened > plan.k:
        parts.append(
            f"The plan opens {opened:,}, more than k, which flatters it: audit it with k = {opened:,}."
        )
    if len(places.fixed) == plan.k and not outcome.given:
        parts.append("Every site is fixed, so none was chosen: raise k to add one.")
    if plan.unserved_weight and outcome.blocked:
        parts.append(f"No open site can be reached by {words.people(places, plan.unserved_weight)}.")
    if plan.rho == math.inf:
        change = "from no route to a route" if plan.unserved_weight else "from a trip to no trip at all"
        parts.append(f"Going {change} is a gain without limit, so rho is infinite.")
    if plan.proved and plan.rho > 1:
        parts.append("The search proved that no plan on these candidate sites is fairer.")
    if plan.proved is False:
        parts.append("It is not proved that no fairer plan exists.")
    if plan.sample:
        parts.append(sampling(plan.sample))
    if plan.sample and outcome.complaint and outcome.complaint.share < 1 - 1e-9:
        parts.append("Counted in full, the group shown falls short of a claim: audit everyone to be sure.")
    return " ".join(filter(None, parts))


def _kept_open(outcome: Outcome) -> str:
    if not outcome.added:
        return ""
    opened = len(outcome.spots)
    return (
        f"Your plan lists {count(opened - outcome.added, 'site')}. With {count(outcome.added, 'fixed site')} "
        f"that it leaves out but that must stay open, {opened:,} were audited."
    )


def sampling(sample: Sample) -> str:
    return (
        f"Sampled: {sample.size:,} drawn, eps = {sample.eps:.2g}, delta = {sample.delta:g}. Except with "
        f"chance delta, no group {1 + sample.eps:.2f} times that size gains more than rho."
    )


def verdict(outcome: Outcome) -> str:
    """The caption under a finished plan."""
    complaint, places = outcome.complaint, outcome.places
    if complaint is None and outcome.plan.sample:
        return "The sampled audit found no blocking group. It does not look for a nearest miss."
    nearer = words.nearer(outcome.factor)
    if complaint is None:
        return f"Nothing blocks this plan. Nobody at all would be {nearer} to another candidate site."
    who = words.people(places, complaint.weight)
    if complaint.blocks:
        return complaint_caption(places, complaint.weight, outcome.plan.rho)
    least = words.amount(places, words.claim(places, outcome.plan.audit.entitlement))
    return (
        f"Nothing blocks this plan. The nearest miss: {who} (highlighted) would be {nearer} to the starred "
        f"site, short of the {least} needed."
    )


def unseen(outcome: Outcome) -> str:
    """The caption when the complaint is too scattered to colour any square of a private map."""
    what = "the site that the complaining group would rather have" if outcome.blocked else "the nearest miss"
    return f"The star is {what}. Its people are the majority in no square, so they are not marked."


def complaint_caption(places: Places, weight: float, rho: float) -> str:
    gain = f"travel {words.shorter(rho)} with" if rho < math.inf else "gain a route, or need no trip, with"
    return (
        f"These {words.people(places, weight)} (orange) would each {gain} the starred site. "
        "Lines show where they go now."
    )


def taken(places: Places, listed: Sequence[Spot]) -> str:
    """What became of a given plan."""
    added = len(with_existing(places, tuple(listed))) - len(listed)
    more = f" It leaves out {count(added, 'fixed site')}, which the audit keeps open." if added else ""
    return f"The plan lists {count(len(listed), 'site')}.{more}"


def wanted_site(outcome: Outcome) -> str:
    """The complaint without a map. It may name a person's point, so it has no place in a report."""
    complaint, places = outcome.complaint, outcome.places
    if complaint is None:
        return verdict(outcome)
    who, where = words.people(places, complaint.weight), words.site(places, complaint.candidate)
    if complaint.blocks:
        return f"The site that {who} would rather have is {where}."
    least = words.amount(places, words.claim(places, outcome.plan.audit.entitlement))
    return f"The nearest miss is {where}, wanted by {who} of the {least} needed."


def refusals(scores: Sequence[Score]) -> list[str]:
    """Why a method is missing from a comparison, once for each method."""
    return list(
        {
            each.method: f"No {each.title} plan for k = {each.k}: {each.refusal}"
            for each in scores
            if each.refusal
        }.values()
    )


def off_the_list(places: Places, scores: Sequence[Score]) -> list[str]:
    """Why k-means can seem to beat every plan that could be built."""
    if not separate_sites(places) or not any(each.method == "kmeans" and not each.refusal for each in scores):
        return []
    return ["k-means puts its sites anywhere, not only at the candidates, so its trips may be out of reach."]


def trade_off(scores: Sequence[Score]) -> str:
    """The first plan against k-median's."""
    ours, cheapest = scores[0], next((each for each in scores if each.method == "kmedian"), None)
    if cheapest is None or cheapest is ours or math.isnan(price := ours.price(scores)):
        return ""
    trips = f"{abs(price):.1%} {'longer' if price > 0 else 'shorter'} than"
    return (
        f"Trips are on average {'as short as' if abs(price) < 5e-4 else trips} under k-median, which ignores "
        f"fairness and has a rho of {words.rho(cheapest.rho).replace('infinite', 'infinity')}."
    )


def who(outcome: Outcome, makeup: Sequence[Makeup]) -> str:
    """The most over-represented category, or the two means."""
    group = "the group that can complain" if outcome.blocked else "the group that comes nearest"
    if not makeup:
        return "There is no group to describe."
    top = max(makeup, key=lambda each: each.coalition - each.everyone)
    if top.numeric:
        ours, all_ = words.number(top.coalition), words.number(top.everyone)
        return f"{top.label} averages {ours} in {group}, against {all_} for everyone."
    return f"Of {group}, {top.coalition:.0%} are “{top.label}”, against {top.everyone:.0%} of everyone."

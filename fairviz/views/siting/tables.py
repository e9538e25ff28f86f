"""A plan's figures with their meanings, and the formatted tables."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fairviz.data import Places
from fairviz.studies.siting.comparing import Score
from fairviz.studies.siting.complaints import Makeup
from fairviz.studies.siting.planning import Outcome
from fairviz.views.listing import Listing
from fairviz.views.siting import words
from fairviz.views.terms import Stat, Term

RHO = Term(
    "Unfairness (rho)",
    "The most that a group large enough for a site of its own could all gain from one other site. At 2, each "
    "of them would travel half as far or less. At 1 no such group gains anything: the plan is proportional.",
)
MEAN = Term(
    "Average trip", "The distance to the nearest open site, averaged over everyone who can reach one."
)
WORST = Term("Longest trip", "The longest distance from anyone to their nearest open site.")
PRICE = Term(
    "Price of fairness",
    "How much longer the average trip is than in the k-median plan, which seeks only short trips.",
)
UNSERVED = Term("Cannot reach a site", "People with no route to any open site. Trip figures leave them out.")


def stats(outcome: Outcome, scores: Sequence[Score] = (), digits: int = 3) -> list[Stat]:
    """The price of fairness is there when `scores` holds k-median's. `digits` are the longest trip's."""
    plan, places = outcome.plan, outcome.places
    aside = "1 is fair"
    if plan.sample:
        aside = f"sampled: eps {plan.sample.eps:.2g}, delta {plan.sample.delta:g}"
    figures = [
        Stat(RHO, words.rho(plan.rho), aside),
        Stat(MEAN, words.distance(places, plan.mean_distance)),
        Stat(WORST, words.distance(places, plan.worst_distance, digits)),
    ]
    if any(each.method == "kmedian" for each in scores):
        figures.append(Stat(PRICE, words.price(Score.of(plan).price(scores)), "extra travel over k-median"))
    if plan.unserved_weight:
        figures.append(Stat(UNSERVED, words.amount(places, plan.unserved_weight)))
    return figures


def plans(places: Places, scores: Sequence[Score], digits: int = 3) -> Listing:
    made = [each for each in scores if not each.refusal]
    table: dict[str, list[Any]] = {"Plan": [each.title for each in made]}
    if len({each.k for each in made}) > 1:
        table["k"] = [each.k for each in made]
    table[RHO.name] = [each.rho for each in made]
    if any(each.sample for each in made):
        table["Sampled: eps, delta"] = [
            f"{each.sample.eps:.2g}, {each.sample.delta:g}" if each.sample else "" for each in made
        ]
    table[MEAN.name] = [each.mean_distance for each in made]
    table[WORST.name] = [each.worst_distance for each in made]
    if any(each.method == "kmedian" for each in made):
        table[PRICE.name] = [each.price(made) for each in made]
    if any(each.unserved_weight for each in made):
        table[UNSERVED.name] = [each.unserved_weight for each in made]
    formats: dict[str, Callable[[float], str]] = {
        RHO.name: words.rho,
        MEAN.name: partial(words.distance, places),
        WORST.name: partial(words.distance, places, digits=digits),
        PRICE.name: words.price,
        UNSERVED.name: partial(words.amount, places),
    }
    return Listing(pd.DataFrame(table), formats)


def sites(outcome: Outcome) -> Listing:
    plan, places, weights = outcome.plan, outcome.places, outcome.weights
    served = outcome.per_site(weights)
    travelled = outcome.per_site(weights * np.where(plan.labels >= 0, plan.distances, 0))
    rows = pd.DataFrame(
        {
            "Site": np.arange(1, len(served) + 1),
            "Where": [words.site(places, spot) for spot in outcome.spots],
            "Status": outcome.statuses,
            "Serves": served,
            MEAN.name: travelled / np.where(served > 0, served, np.nan),
        }
    )
    return Listing(
        rows, {"Serves": partial(words.amount, places), MEAN.name: partial(words.distance, places)}
    )


def makeup(rows: Sequence[Makeup]) -> pd.DataFrame:
    def show(each: Makeup, value: float) -> str:
        return words.number(value) if each.numeric else f"{value:.0%}"

    return pd.DataFrame(
        [(each.label, show(each, each.coalition), show(each, each.everyone)) for each in rows],
        columns=["Who", "In the group", "Everyone"],
    )

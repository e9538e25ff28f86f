"""The test against chance: beside brute force, and by simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, hypergeom

from fairviz import InputError, audit_predictions
from fairviz.debias import audit_groups, changes, find_groups
from fairviz.debias.compare.selection import bootstrap


def lopsided(n, rng):
    """Some groups are large, and many hold two or three."""
    shares = {"a": [0.6, 0.3, 0.08, 0.012, 0.005, 0.003], "b": [0.5, 0.5], "c": [0.8, 0.18, 0.02]}
    return pd.DataFrame({name: rng.choice(len(p), n, p=p) for name, p in shares.items()})


def one_in_twenty(alarms):
    low, high = binom.interval(0.998, len(alarms), 0.05)
    return low <= sum(alarms) <= high


@pytest.mark.parametrize("n", [150, 2000])  # the two ways of drawing
def test_bands_match_shuffling_the_rows(n):
    rng = np.random.default_rng(0)
    Z, predicted = lopsided(n, rng), rng.random(n) < 0.7
    result = audit_predictions(np.ones(n, bool), predicted, Z)
    table = result.table
    held = np.array([np.isin(np.arange(n), result.members(g)) for g in table.index]).astype(int)
    hits = rng.permuted(np.tile(predicted, (4000, 1)), axis=1) @ held.T
    like = table.groupby("depth").depth.transform("size")
    chances = []
    for size, rivals in zip(table["size"], like, strict=True):
        mass = hypergeom.pmf(np.arange(size + 1), n, predicted.sum(), size)
        chances.append(rivals * np.minimum(mass.cumsum(), mass[::-1].cumsum()[::-1]))
    least = np.min([each[drawn] for each, drawn in zip(chances, hits.T, strict=True)], axis=0)
    strict, lax = np.quantile(least, [0.035, 0.065])
    for row, each in zip(table.itertuples(), chances, strict=True):
        low, high = ((edge + predicted.mean()) * row.size for edge in (row.band_low, row.band_high))
        widest, narrowest = np.flatnonzero(each >= strict * 0.999), np.flatnonzero(each > lax * 1.001)
        assert widest[0] <= round(low) <= narrowest[0] and narrowest[-1] <= round(high) <= widest[-1]
    gaps = hits / held.sum(axis=1) - predicted.mean()
    assert result.chance_average == pytest.approx(np.abs(gaps).mean(), rel=0.04)


@pytest.mark.parametrize("rate", [0.03, 0.5, 0.92])
def test_a_fair_model_is_accused_one_time_in_twenty(rate):
    rng = np.random.default_rng(1)
    Z = lopsided(3000, rng)
    groups, y = find_groups(Z.mask(rng.random(Z.shape) < 0.02)), np.ones(3000, bool)
    assert one_in_twenty(
        [audit_groups(y, rng.random(3000) < rate, groups, seed=s).findings > 0 for s in range(300)]
    )


def test_tiny_groups_do_not_hide_a_large_one():
    race = np.repeat(["a", "b", *map(str, range(40))], [647, 3516, *[2] * 40])
    flagged = np.r_[np.arange(647) < 38, np.arange(3516) < 86, np.zeros(80, bool)]
    table = audit_predictions(np.zeros(len(race), bool), flagged, race, rate="fpr").table
    assert table.set_index("name").finding["0 = a"]


def test_a_finding_alone_is_known_among_the_combinations():
    rng, seen = np.random.default_rng(2), set()
    for _ in range(40):
        Z, y = lopsided(800, rng), np.ones(800, bool)
        predicted = rng.random(800) < 0.6 + 0.09 * Z.b
        singles, every = (audit_predictions(y, predicted, Z, family) for family in ("indep", "gerry"))
        assert (every.chance.alone[: len(singles.groups)] == 1).tolist() == singles.table.finding.tolist()
        seen.add(singles.findings > 0)
    assert seen == {True, False}


@pytest.mark.parametrize("family", ["indep", "inter", "gerry"])
def test_those_who_lack_an_attribute_are_tested_but_not_averaged(family):
    Z = pd.DataFrame({"race": ["a", "b"] * 1000 + [None] * 300, "sex": ["f", "f", "m", "m"] * 575})
    found = np.r_[np.arange(2000) < 1600, np.arange(300) < 9]
    result = audit_predictions(np.ones(2300, bool), found, Z, family)
    last = result.table.iloc[-1]
    assert (last.group, last["size"], last.tpr, last.finding) == ({"race": None}, 300, 0.03, True)
    assert result.avg_violation == pytest.approx(result.table.gap[:-1].abs().mean())
    assert result.max_violation == pytest.approx(result.table.gap[:-1].abs().max())


def repeated(kind, rng, rate=0.4, people=250):
    """A fair model that treats each person's rows alike."""
    Z = lopsided(people, rng)
    sizes = np.minimum(rng.zipf(1.8, people), 200) if kind == "a few have most rows" else np.full(people, 6)
    who = np.repeat(np.arange(people), sizes)
    Z = Z.iloc[who].reset_index(drop=True)
    if kind == "an attribute varies":
        Z["b"] = rng.integers(2, size=len(Z))
    return rng.random(len(who)) < rng.beta(rate, 1 - rate, people)[who], Z, who


@pytest.mark.parametrize("kind", ["equally many rows", "a few have most rows", "an attribute varies"])
def test_people_are_reshuffled_whole(kind):
    rng, alarms, naive = np.random.default_rng(3), [], []
    for seed in range(120):
        predicted, Z, who = repeated(kind, rng)
        y = np.ones(len(who), bool)
        alarms.append(audit_groups(y, predicted, find_groups(Z, people=who), seed=seed).findings > 0)
        naive += [audit_groups(y, predicted, find_groups(Z)).findings > 0] if seed < 20 else []
    assert np.mean(alarms) < 0.11 and np.mean(naive) > 0.4


def test_copying_every_row_adds_no_certainty():
    rng = np.random.default_rng(4)
    Z = pd.DataFrame(rng.integers(2, size=(900, 2)))
    y, before, after = rng.random((3, 900)) < [[0.7], [0.5], [0.6]]
    before |= (Z[0] == 1).to_numpy() & (rng.random(900) < 0.5)
    who = np.repeat(np.arange(900), 9)
    once, often = find_groups(Z), find_groups(Z.iloc[who], people=who)
    one, many = audit_groups(y, before, once).table, audit_groups(y[who], before[who], often).table
    assert one.finding.any() and many.finding.tolist() == one.finding.tolist()
    assert many.band.tolist() == pytest.approx(one.band.tolist(), rel=0.15)
    assert many.low.tolist() == pytest.approx(one.low.tolist())
    assert changes(y[who], before[who], after[who], often).tpr_band == pytest.approx(
        changes(y, before, after, once).tpr_band, rel=0.1
    )
    spread = bootstrap(y, [before], once, 0)[0]["tpr"].std()
    assert bootstrap(y[who], [before[who]], often, 0)[0]["tpr"].std() == pytest.approx(spread, rel=0.1)


@pytest.mark.parametrize("people", [["a"] * 6, list("aabbcc"), list("abcdef")])
@pytest.mark.parametrize("predicted", [[1] * 6, [1, 0] * 3, [1, 1, 0, 0, 0, 0]])
def test_a_handful_of_people_prove_nothing(people, predicted):
    result = audit_predictions([1] * 6, predicted, list("xxyyyy"), people=people)
    assert result.findings == 0 and np.isfinite(result.bands).all()


def test_people_must_match_the_rows():
    with pytest.raises(InputError, match="2 of people"):
        audit_predictions([1, 0, 1], [1, 0, 0], list("xyx"), people=["a", "a"])


@pytest.mark.parametrize(("found", "cells"), [(32, 4), (20, 1)])
def test_people_who_are_all_alike_show_nothing_by_chance(found, cells):
    who = np.repeat(np.arange(32), 8)
    result = audit_groups(
        np.ones(256, bool), who < found, find_groups(pd.DataFrame({"a": who % cells}), people=who)
    )
    assert (result.chance_average, result.findings) == (0, 0)

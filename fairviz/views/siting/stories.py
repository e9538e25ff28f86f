"""Scenes: Greedy Capture opening by opening, Local Capture swap by swap, and a finished plan."""

from dataclasses import replace
from typing import Any

import numpy as np

from fairviz.cluster import CaptureHistory, SwapHistory
from fairviz.data import Places
from fairviz.data.files.source import digest_of
from fairviz.progress import Progress, silent
from fairviz.studies.siting.complaints import before_swaps, complaint_map
from fairviz.studies.siting.planning import Outcome
from fairviz.views.siting import sentences, words
from fairviz.views.siting.scene import PLAIN, Look, Scene, SceneBuilder
from fairviz.views.terms import count

NEVER = 2**16 - 1
SWAP_BYTES = 24 << 20
FAINT_BALLS = 30


def story(outcome: Outcome, look: Look = PLAIN, progress: Progress = silent) -> Scene:
    """How the plan came about, where the method keeps a history, and then its audit."""
    builder, history = _builder(outcome, look), outcome.plan.history
    if isinstance(history, CaptureHistory):
        _add_capture(builder, outcome, history)
    elif isinstance(history, SwapHistory):
        _add_swaps(builder, outcome, history, progress)
    _add_audit(builder, outcome)
    return builder.finish(digest_of("story", outcome.digest))


def still(outcome: Outcome, look: Look = PLAIN, progress: Progress = silent) -> Scene:
    """The finished plan and its audit."""
    builder = _builder(outcome, look)
    _add_audit(builder, outcome)
    return builder.finish(digest_of("still", outcome.digest))


def heat(outcome: Outcome, look: Look = PLAIN, progress: Progress = silent) -> Scene:
    """The plan, with each candidate coloured by how near it is to blocking."""
    builder, found = _builder(outcome, look), complaint_map(outcome, progress)
    order = np.argsort(found.shares)
    rows, shares = found.candidates[order], found.shares[order]
    blocks = shares >= 1 - 1e-12
    shades = np.where(blocks, 1, shares * 0.9999)
    builder.arrays["heat"] = np.column_stack([builder.projection.sites[rows], shades]).astype(np.float32)
    builder.extras["heatNames"] = [
        f"{outcome.places.site_name(row)}: {words.percent(share)} of enough to block"
        for row, share in zip(rows.tolist(), shares, strict=True)
    ]
    nearer = words.nearer(outcome.factor)
    shown = f"{len(rows):,} candidate sites"
    if len(rows) < found.out_of:
        shown += f" drawn at random from {found.out_of:,}"
    caption = (
        f"The more orange a site, the more people would be {nearer} to it than to their own. "
        f"Of {shown}, {f'{blocks.sum():,} (ringed)' if blocks.any() else 'none'} would have enough to block."
    )
    if len(rows) and shares[-1]:
        caption += f" The most wanted is {words.site(outcome.places, int(rows[-1]))}."
    builder.beats.append({"caption": caption})
    return builder.finish(digest_of("heat", outcome.digest))


def bare(places: Places, progress: Progress = silent) -> Scene:
    """The points and the candidates, before any plan."""
    if places.sites is None:  # sites known only by their costs must not turn the map into a diagram
        places = replace(places, candidates=places.points, candidate_names=None)
    builder = SceneBuilder(places, PLAIN)
    builder.beats.append({"caption": ""})
    return builder.finish(digest_of("bare", places.digest))


def _builder(outcome: Outcome, look: Look) -> SceneBuilder:
    """A scene that starts with the plan's final sites."""
    builder = SceneBuilder(outcome.places, look)
    builder.sites += [
        builder.locate(outcome, spot)
        | {"slot": slot, "kind": kind, "from": 0, "candidate": isinstance(spot, int)}
        for slot, (spot, kind) in enumerate(zip(outcome.spots, outcome.statuses, strict=True))
    ]
    return builder


def _add_audit(builder: SceneBuilder, outcome: Outcome) -> None:
    beat: dict[str, Any] = {
        "caption": sentences.verdict(outcome),
        "codes": builder.add_codes(outcome.plan.labels, outcome.members),
    }
    if outcome.complaint:
        beat["star"] = _star(
            builder, outcome, outcome.complaint.candidate, outcome.complaint.weight, outcome.blocked
        )
        if not (builder.arrays[beat["codes"]] % 2).any():
            beat["caption"] = sentences.unseen(outcome)
    builder.beats.append(beat)
    builder.extras["unserved"] = bool(outcome.plan.unserved_weight)


def _star(
    builder: SceneBuilder, outcome: Outcome, candidate: int, weight: float, blocks: bool
) -> dict[str, Any]:
    who = words.people(builder.places, weight)
    label = f"{who} want a site here" if blocks else f"Nearest miss: {who}"
    return builder.locate(outcome, candidate) | {"blocks": blocks, "label": label}


def _add_capture(builder: SceneBuilder, outcome: Outcome, history: CaptureHistory) -> None:
    places, beats, digits = outcome.places, builder.beats, 2 if builder.look.private else 3
    least = words.people(places, words.claim(places, outcome.plan.audit.entitlement))
    grows = "A ball grows" if builder.projection.ruler else "A reach grows, unseen here,"
    start = f"{grows} around every possible site. One opens when it holds {least} who have no site yet."
    if places.fixed:
        start += " Fixed sites are open from the start."
    radii = [0.0]
    beats.append({"caption": start})
    for slot, opening in enumerate(history.openings):
        if not opening.fixed:
            builder.sites[slot]["from"] = len(beats)
            radii.append(opening.radius)
            caption = (
                f"At a reach of {words.distance(places, opening.radius, digits)}, site {slot + 1} opens and "
                f"captures {words.people(places, opening.weight)}. It goes on capturing whoever it reaches."
            )
            beats.append({"caption": caption})
    reached = np.isfinite(history.capture_radius)
    radii.append(max(radii[-1], history.capture_radius.max(where=reached & (outcome.weights > 0), initial=0)))
    everyone = "Everyone" if reached[outcome.weights > 0].all() else "Everyone with a route"
    beats.append(
        {"caption": f"{everyone} is captured, with {len(history.openings)} of {outcome.plan.k} open."}
    )
    if builder.look.private:  # each radius is some one person's distance
        radii = [float(f"{radius:.2g}") for radius in radii]
    for beat, radius in zip(beats, radii, strict=True):
        beat["radius"] = radius

    opened_at = np.array([site["from"] for site in builder.sites])[history.captured_by]
    times = np.maximum(_time_of(history.capture_radius, np.array(radii)), opened_at)
    ticks = (NEVER - 1) // len(beats)
    builder.arrays["captured"] = np.ceil(builder.marks.average(times) * ticks).astype(np.uint16)
    builder.extras["capture"] = {
        "ticks": ticks,
        "codes": builder.add_codes(history.captured_by),
        "unit": places.unit,
    }
    if not builder.look.private:
        few = np.random.default_rng(0).permutation(len(builder.projection.sites))[:FAINT_BALLS]
        builder.arrays["faint"] = builder.projection.sites[few].astype(np.float32)
    if spare := int(outcome.plan.is_filled.sum()):
        for site in builder.sites[-spare:]:
            site["from"] = len(beats)
        caption = (
            f"That leaves {count(spare, 'spare site')} (dashed), put where trips shorten most. "
            "Everyone now goes to their nearest site."
        )
        beats.append({"caption": caption, "codes": builder.add_codes(outcome.plan.labels)})


def _time_of(radius: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """When the balls, which grow evenly from beat to beat, first reach each radius."""
    radius = np.minimum(radius, radii[-1])
    beat = np.searchsorted(radii, radius)
    step = radii[beat] - radii[np.maximum(beat - 1, 0)]
    return beat - np.divide(radii[beat] - radius, step, out=np.zeros(len(radius)), where=step > 0)


def _add_swaps(builder: SceneBuilder, outcome: Outcome, history: SwapHistory, progress: Progress) -> None:
    places, beats, swaps = outcome.places, builder.beats, history.swaps
    first = max(0, len(swaps) - max(1, SWAP_BYTES // places.n))
    caption = f"Local Capture starts from {count(len(history.start), 'site')}, any new ones picked at random."
    if first:
        caption = f"With this many points only the last swaps are shown. This is the plan after swap {first}."
    since = [0] * len(history.start)
    for number, (centers, labels, members) in enumerate(before_swaps(outcome, history, first), first):
        progress(number / len(swaps), "Replaying the swaps")
        swap, codes = swaps[number], builder.add_codes(labels, members)
        slot = centers.index(swap.closed)
        beats.append({"caption": caption, "codes": codes})
        beats.append(
            {
                "caption": sentences.complaint_caption(places, swap.coalition_weight, swap.rho),
                "codes": codes,
                "star": _star(builder, outcome, swap.opened, swap.coalition_weight, True),
            }
        )
        closing = {"slot": slot, "kind": "new", "from": since[slot], "until": len(beats)}
        builder.sites.append(builder.locate(outcome, swap.closed) | closing)
        since[slot] = builder.sites[slot]["from"] = len(beats)
        caption = (
            f"Swap {number + 1} of {len(swaps)}: site {slot + 1}, the least used, moves there. "
            f"Rho is now {words.rho(swap.rho_after)}."
        )
    beats.append({"caption": caption, "codes": builder.add_codes(outcome.plan.labels)})

"""Seconds per frame when playing Greedy Capture in Chromium: python -m benchmarks.player_speed [POINTS].

Both sides show the same points turning to their sites' colours under the same growing balls. Plotly gets its
fastest form: WebGL markers, a trace of one colour for each site, typed arrays, and no transitions.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Page
from plotly.offline import get_plotlyjs

from benchmarks import driving
from benchmarks.timing import Row
from fairviz.data import clicked_places
from fairviz.studies.siting.planning import make_plan
from fairviz.studies.siting.settings import Siting
from fairviz.views.siting import player, stories
from fairviz.views.siting.scene import Scene

# The player's own clock and frames, over the beats in which balls grow.
OURS = """async () => {
    const { timeline, scene } = document.querySelector(".fv-player").player;
    const end = scene.beats.findLastIndex((beat) => beat.radius !== undefined);
    const frame = () => new Promise(requestAnimationFrame);
    timeline.speed = end / 2;
    timeline.seek(0);
    timeline.play();
    const start = await frame();
    let frames = 0, now = start;
    for (; timeline.clock < end; frames++) now = await frame();
    timeline.seek(end);
    return { seconds: (now - start) / frames / 1000, captured: count(end * scene.capture.ticks) };
    function count(tick) { return scene.arrays.captured.filter((each) => each <= tick).length; }
}"""

THEIRS = """async (frameCount) => {
    const { scene } = document.querySelector(".fv-player").player, { xy, captured } = scene.arrays;
    const codes = scene.arrays[scene.capture.codes], sites = scene.sites.filter((site) => site.kind === "new");
    const end = scene.beats.findLastIndex((beat) => beat.radius !== undefined);
    const frames = Array.from({ length: frameCount + 1 }, (_, number) => {
        const time = (end * number) / frameCount, beat = Math.min(Math.floor(time), end - 1);
        const [from, to] = [beat, beat + 1].map((each) => scene.beats[each].radius / scene.ruler.perUnit);
        const r = from + (time - beat) * (to - from), groups = [[], ...sites.map(() => [])];
        captured.forEach((tick, i) => groups[tick <= time * scene.capture.ticks ? codes[i] >> 1 : 0].push(i));
        const data = groups.map((rows, code) => ({
            type: "scattergl", mode: "markers", hoverinfo: "skip",
            x: Float32Array.from(rows, (i) => xy[2 * i]), y: Float32Array.from(rows, (i) => xy[2 * i + 1]),
            marker: { size: 1, color: code ? scene.colours.sites[(code - 1) % 10] : scene.colours.muted },
        }));
        const shapes = sites.map(({ x, y, from }) => (
            { type: "circle", x0: x - r, x1: x + r, y0: y - r, y1: y + r, visible: from <= time }
        ));
        return { name: `${number}`, data, layout: { shapes } };
    });
    const [left, bottom, right, top] = scene.bounds, holder = document.createElement("div");
    document.body.replaceChildren(holder);
    await Plotly.newPlot(holder, structuredClone(frames[0].data), {
        width: 750, height: 440, showlegend: false, margin: { l: 0, r: 0, t: 0, b: 0 },
        xaxis: { range: [left, right], visible: false }, yaxis: { range: [bottom, top], visible: false },
    }, { plotGlPixelRatio: 1 });
    await Plotly.addFrames(holder, frames);
    const show = async (some) => {
        const timing = { frame: { duration: 0, redraw: true }, transition: { duration: 0 } };
        await Plotly.animate(holder, some.map((each) => each.name), timing);
        await new Promise(requestAnimationFrame);
    };
    await show(frames.slice(0, 2));
    const start = performance.now();
    await show(frames.slice(1));
    const seconds = (performance.now() - start) / frameCount / 1000;
    return { seconds, captured: holder.data.slice(1).reduce((sum, trace) => sum + trace.x.length, 0) };
}"""


def scene_of(points: int) -> Scene:
    random = np.random.default_rng(0)
    towns = random.normal(size=(14, 2)) * 6
    places = clicked_places(towns[random.integers(len(towns), size=points)] + random.normal(size=(points, 2)))
    return stories.story(make_plan(places, Siting(k=10, method="greedy")))


def load(page: Page, scene: Scene) -> None:
    page.set_content(f'<body style="width: 750px; margin: 0">{player.markup(scene, height=440)}</body>')


def rows(data: Path | None = None, points: int = 100_000) -> Iterator[Row]:
    """The points are made up, so `data` is not read."""
    scene = scene_of(points)
    with driving.chromium() as browser:
        page = browser.new_page(viewport=driving.SCREEN)
        load(page, scene)
        ours = page.evaluate(OURS)
        page.add_script_tag(content=get_plotlyjs())
        theirs = page.evaluate(THEIRS, 12)
    yield Row(
        f"Playing {points:,} points in Chromium, per frame",
        "Plotly frames",
        ours["seconds"],
        theirs["seconds"],
        target=20,
        agrees=ours["captured"] == theirs["captured"] == points,
        note=f"{1 / ours['seconds']:.0f} against {1 / theirs['seconds']:.1f} frames a second; the display "
        f"caps both at 60. The scene is {len(scene.body) / 1e6:.1f} MB.",
    )


if __name__ == "__main__":
    print(*rows(None, *map(int, sys.argv[1:2])))

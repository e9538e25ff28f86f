"""Thirty visitors step through each lesson on a `--workshop` server, reached over loopback."""

import asyncio
import random

import numpy as np

from benchmarks import driving
from benchmarks.visitors import Visitor

CLASS = 30
PAUSE = (2.0, 6.0)  # seconds between clicks: a lesson in about a minute, ten times a real class's pace
ONWARD = ("Try it", "Explain", "Next step")


async def walk(url: str, lesson: int, seed: int, pause: tuple[float, float]) -> list[float]:
    """The wait after each click of one visitor's way through a lesson."""
    dice, waits = random.Random(seed), []
    async with Visitor(url, "lessons", f"lesson={lesson}") as visitor:
        await asyncio.sleep(dice.uniform(0, pause[1]))
        await visitor.act()
        while onward := [each for each in ONWARD if each in visitor.buttons]:
            await asyncio.sleep(dice.uniform(*pause))
            waits.append(await visitor.act(onward[0]))
        if visitor.errors:
            raise RuntimeError(visitor.errors[0])
    return waits


async def heavy(url: str) -> None:
    """One visitor compares every method on Adult, again and again with a new seed."""
    for seed in range(1, 100):
        async with Visitor(url, "compare", f"example=adult&seed={seed}") as visitor:
            await visitor.act()


async def p95(url: str, lesson: int, visitors: int, pause: tuple[float, float]) -> float:
    waits = await asyncio.gather(*(walk(url, lesson, seed, pause) for seed in range(visitors)))
    return float(np.percentile(np.concatenate(waits), 95))


async def measure(url: str) -> None:
    print("| Lesson | Class | Lone visitor | 95th percentile | Ratio |\n|---|---|---|---|---|")

    async def row(lesson: int, label: str, lone: float, pause: tuple[float, float]) -> None:
        wait = await p95(url, lesson, CLASS, pause)
        print(
            f"| {lesson} | {label} | {1000 * lone:.0f} ms | {1000 * wait:.0f} ms | {wait / lone:.1f} |",
            flush=True,
        )

    for lesson in (4, 3, 2, 1):
        alone = [await walk(url, lesson, seed, (0.1, 0.2)) for seed in range(3)]
        lone = float(np.percentile(alone, 95))
        await row(lesson, f"{CLASS} visitors", lone, PAUSE)
    await row(1, f"{CLASS} visitors, no pause between clicks", lone, (0, 0))
    hog = asyncio.create_task(heavy(url))
    await row(1, f"{CLASS} visitors and one heavy job", lone, PAUSE)
    hog.cancel()


if __name__ == "__main__":
    with driving.serve([*driving.FAIRVIZ, "--workshop"]) as (address, _):
        asyncio.run(measure(address))

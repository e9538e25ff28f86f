"""Latitude and longitude: how they are written, and the slips that put a place in the wrong sea."""

import re

import numpy as np

from fairviz.data.sieve import Sieve
from fairviz.errors import InputError

PART = r"\d+(?:[.,]\d+)?"
WRITTEN = re.compile(
    rf"(?=.*[°ºNSEW])(?P<before>[-NSEW]?) *(?P<degrees>{PART})"
    rf"""(?:[°º :]+(?P<minutes>{PART})(?:['′’ :]+(?P<seconds>{PART}))?)?[°º'′’"″” ]*(?P<after>[NSEW]?)"""
)
OCEAN = 20  # degrees; nearer than this, a place may well lie across the meridian from the rest
ENOUGH = 20  # points, to tell where the rest of them lie


def read_degrees(sieve: Sieve, column: str, hemispheres: str) -> np.ndarray:
    """Plain numbers, or as in 33.9 S and 33°54'S. `hemispheres` is "NS" or "EW"."""
    values = sieve.table.numbers(column, small=True).copy()
    if (unread := np.isnan(values)).any():
        values[unread] = [_written(text, hemispheres) for text in sieve.table.texts(column)[unread]]
    sieve.drop_unread(column, ~np.isfinite(values))
    return values


def _written(text: str, hemispheres: str) -> float:
    if not (found := WRITTEN.fullmatch(text.upper())):
        return np.nan
    whole, minutes, seconds = (
        float((each or "0").replace(",", ".")) for each in found.group("degrees", "minutes", "seconds")
    )
    side = found["before"] + found["after"]
    if side not in ("", "-", *hemispheres) or max(minutes, seconds) >= 60:
        return np.nan
    return (whole + minutes / 60 + seconds / 3600) * (-1 if side in ("-", hemispheres[1]) else 1)


def look_like_degrees(points: np.ndarray) -> bool:
    """One small patch of the globe, far from 0, 0 and to several decimals: what a GIS calls Y and X."""
    points = points[np.isfinite(points).all(axis=1) & points.any(axis=1)]
    if not len(points) or (np.abs(points) > (90, 180)).any() or (points == points.round(3)).mean() > 0.5:
        return False
    return bool(np.abs(points).max(axis=1).min() > 3 * np.ptp(points, axis=0).max())


def check_degrees(sieve: Sieve, points: np.ndarray, names: tuple[str, ...]) -> np.ndarray:
    """The points with longitudes from -180 to 180. Impossible ones are left out."""
    latitude, longitude = points.T
    east = longitude[sieve.used]
    if east.size and east.min() >= 0 and east.max() <= 360 and (east > 180).sum() > max(1, 0.1 * east.size):
        longitude = np.where(longitude > 180, longitude - 360, longitude)
        sieve.notes.append("Longitudes run from 0 to 360, so those above 180 were taken as west.")
    before = sieve.used.sum()
    for values, name, what, most in (
        (latitude, names[0], "latitude", 90),
        (longitude, names[1], "longitude", 180),
    ):
        bad = np.flatnonzero((np.abs(values) > most) & sieve.used)
        reasons = {
            i: f'"{name}" is {values[i]:.12g}, an impossible {what} (beyond ±{most})' for i in bad.tolist()
        }
        if 2 * len(bad) > before:
            raise InputError(
                f"{sieve.table.name}, row {sieve.table.row_numbers[bad[0]]}: {reasons[bad[0]]}, as in "
                "most rows. Swap latitude and longitude, or use them as plain x and y (--columns)."
            )
        sieve.drop(np.abs(values) > most, reasons.__getitem__)
    return np.column_stack([latitude, longitude])


def drop_strays(sieve: Sieve, points: np.ndarray, among: np.ndarray | None = None) -> None:
    """Leave out what lies far from the people, at 0, 0 or at their mirror image. `among` are the people."""
    origin = (points[:, 0] == 0) & (points[:, 1] == 0)
    if among is None:
        among = points[sieve.used & ~origin]
        if len(among) < ENOUGH:
            return
    if origin.any() and np.abs(among).max(axis=1).min() > np.ptp(among, axis=0).max():
        sieve.drop(origin, "it lies at 0, 0, far from all the others, which stands for an unknown place")
    low, high = np.quantile(among[:: 1 + len(among) // 10_000], [0.05, 0.95], axis=0)
    middle, reach = (low + high) / 2, max((high - low).max(), 0.5)

    def away(spots: np.ndarray) -> np.ndarray:
        return np.abs((spots - middle + 180) % 360 - 180).max(axis=1)

    if (far := away(points) > 4 * reach).any():
        swapped = far & (away(points[:, ::-1]) < reach)
        sieve.drop(
            swapped, "its latitude and longitude look swapped: only that would put it among the points"
        )
        signless = far & (away(points) > OCEAN) & (away(points * (1, -1)) < reach)
        sieve.drop(signless, "its longitude seems to have the wrong sign: only that keeps it from the points")

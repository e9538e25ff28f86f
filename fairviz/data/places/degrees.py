"""Latitude and longitude: how they are written, and the slips that put a place in the wrong sea."""

import re

import numpy as np

from fairviz.data.tables.row_filter import RowFilter

PART = r"\d+(?:[.,]\d+)?"
WRITTEN = re.compile(
    rf"(?=.*[°ºNSEW])(?P<before>[-NSEW]?) *(?P<degrees>{PART})"
    rf"""(?:[°º :]+(?P<minutes>{PART})(?:['′’ :]+(?P<seconds>{PART}))?)?[°º'′’"″” ]*(?P<after>[NSEW]?)"""
)
AXES = {"latitude": 90, "longitude": 180}
OCEAN = 20  # degrees; nearer than this, a place may well lie across the meridian from the rest
ENOUGH = 20  # points, to tell where the rest of them lie


def read_degrees(row_filter: RowFilter, column: str, hemispheres: str) -> np.ndarray:
    """Plain numbers, or as in 33.9 S and 33°54'S. `hemispheres` is "NS" or "EW"."""
    values = row_filter.table.numbers(column, small=True).copy()
    if (unread := np.isnan(values)).any():
        values[unread] = [_written(text, hemispheres) for text in row_filter.table.texts(column)[unread]]
    row_filter.drop_unread(column, ~np.isfinite(values))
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


def look_like_degrees(points: np.ndarray, spread: float = 1 / 3) -> bool:
    """A patch of the globe to several decimals, at most `spread` times as wide as it is far from 0, 0."""
    points = points[np.isfinite(points).all(axis=1) & points.any(axis=1)]
    if not len(points) or (np.abs(points) > (90, 180)).any() or (points == points.round(3)).mean() > 0.5:
        return False
    return bool(spread * np.abs(points).max(axis=1).min() > np.ptp(points, axis=0).max())


def middle_of(points: np.ndarray) -> np.ndarray:
    """The latitude and longitude of the points' center, also across the 180th meridian."""
    north, east = np.radians(points[:: 1 + len(points) // 10_000]).T
    x, y, z = (np.cos(north) * np.cos(east)).sum(), (np.cos(north) * np.sin(east)).sum(), np.sin(north).sum()
    return np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)])


def km(points: np.ndarray, spot: np.ndarray) -> np.ndarray:
    (north, east), (up, over) = np.radians(points).T, np.radians(spot)
    cosine = np.sin(north) * np.sin(up) + np.cos(north) * np.cos(up) * np.cos(east - over)
    return 6371 * np.arccos(np.clip(cosine, -1, 1))


def mostly_impossible(row_filter: RowFilter, points: np.ndarray, names: tuple[str, ...]) -> str:
    """Why these cannot be latitudes and longitudes, if most cannot."""
    for values, name, what, most in zip(points.T, names, AXES, (90, 360), strict=True):
        bad = np.flatnonzero((np.abs(values) > most) & row_filter.used)
        if 2 * len(bad) > row_filter.used.sum():
            return f"{row_filter.table.where(bad[0])}: {_impossible(name, what, values[bad[0]])}, as in most rows."
    return ""


def check_degrees(row_filter: RowFilter, points: np.ndarray, names: tuple[str, ...]) -> np.ndarray:
    """The points with longitudes from -180 to 180. Impossible ones are left out."""
    latitude, longitude = points.T
    east = longitude[row_filter.used]
    if east.size and east.min() >= 0 and east.max() <= 360 and (east > 180).sum() > max(1, 0.1 * east.size):
        longitude = np.where(longitude > 180, longitude - 360, longitude)
        row_filter.note("Longitudes run from 0 to 360, so those above 180 were taken as west.")
    row_filter.drop(np.abs(latitude) > 90, lambda i: _impossible(names[0], "latitude", latitude[i]))
    row_filter.drop(np.abs(longitude) > 180, lambda i: _impossible(names[1], "longitude", longitude[i]))
    return np.column_stack([latitude, longitude])


def _impossible(name: str, what: str, value: float) -> str:
    return f'"{name}" is {value:.12g}, an impossible {what} (beyond ±{AXES[what]})'


def drop_strays(row_filter: RowFilter, points: np.ndarray, among: np.ndarray | None = None) -> None:
    """Leave out what lies far from the people, at 0, 0 or at their mirror image. `among` are the people."""
    origin = (points[:, 0] == 0) & (points[:, 1] == 0)
    if among is None:
        among = points[row_filter.used & ~origin]
        if len(among) < ENOUGH:
            return
    if origin.any() and np.abs(among).max(axis=1).min() > np.ptp(among, axis=0).max():
        row_filter.drop(origin, "it lies at 0, 0, far from all the others, which stands for an unknown place")
    low, high = np.quantile(among[:: 1 + len(among) // 10_000], [0.05, 0.95], axis=0)
    middle, reach = (low + high) / 2, max((high - low).max(), 0.5)

    def away(spots: np.ndarray) -> np.ndarray:
        return np.abs((spots - middle + 180) % 360 - 180).max(axis=1)

    if (far := away(points) > 4 * reach).any():
        swapped = far & (away(points[:, ::-1]) < reach)
        row_filter.drop(
            swapped, "its latitude and longitude look swapped: only that would put it among the points"
        )
        signless = far & (away(points) > OCEAN) & (away(points * (1, -1)) < reach)
        row_filter.drop(
            signless, "its longitude seems to have the wrong sign: only that keeps it from the points"
        )

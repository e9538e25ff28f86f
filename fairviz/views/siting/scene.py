"""What the canvas player is sent: a JSON header and typed arrays, in one run of bytes.

A scene is a list of keyframes, called beats, and the player's time runs from one to the next. A site is open
`from` one beat `until` another. A beat's `codes` give each mark 2 x (its site's slot + 1), +1 if it complains.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairviz.data import Places, world_outline
from fairviz.studies.siting.planning import Outcome
from fairviz.studies.siting.privacy import gives_away
from fairviz.studies.siting.sites import Outline, Spot, separate_sites
from fairviz.views import style
from fairviz.views.siting.marks import Cells, Dots
from fairviz.views.siting.projection import pad_of, projection_of

PAD = [0, 0, 16, 10]
CORNERS = 200_000  # an outline with more is thinned, so that panning stays smooth
NAMED = 3_000  # up to this many points or candidates can be named on hover
BLURRED = "A site that would reveal someone's home is drawn on the nearest square instead."


@dataclass(frozen=True)
class Look:
    """A `private` scene holds nothing that tells where any one person is. A `pad` is for drawing on."""

    outline: Outline | None = None
    private: bool = False
    pad: bool = False

    @property
    def digest(self) -> tuple[object, ...]:
        return self.outline and self.outline.digest, self.private, self.pad


PLAIN = Look()


@dataclass(frozen=True, eq=False)
class Scene:
    header: dict[str, Any]
    body: bytes

    def pack(self, **options: Any) -> bytes:
        text = json.dumps(self.header | {"options": options}, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        return b"".join([len(text).to_bytes(4, "little"), text, self.body])


class SceneBuilder:
    """Collects the sites, beats and arrays of a scene."""

    def __init__(self, places: Places, look: Look) -> None:
        self.places, self.look = places, look
        self.projection = pad_of(places) if look.pad else projection_of(places)
        self.marks = (Cells if look.private else Dots)(places, self.projection)
        self.arrays = dict(self.marks.arrays)
        self.sites: list[dict[str, Any]] = []
        self.beats: list[dict[str, Any]] = []
        self.extras: dict[str, Any] = {}
        self.blurred = False
        if self.projection.globe:
            self._add_rings("world", world_outline())
            if look.outline:
                self._add_rings("outline", look.outline.rings)
        if isinstance(self.marks, Dots):
            self._add_names(self.marks)

    def locate(self, outcome: Outcome, spot: Spot) -> dict[str, Any]:
        """A spot's place and name. A private scene gives the nearest square for one that tells of a person."""
        if isinstance(spot, int):
            xy, name = self.projection.sites[spot], self.places.site_name(spot)
        else:
            assert self.projection.project is not None
            xy, name = self.projection.project(np.array([spot]))[0], ""
        if isinstance(self.marks, Cells) and gives_away(outcome, spot):
            xy, name, self.blurred = self.marks.nearest(xy), "", True
        return {"x": float(xy[0]), "y": float(xy[1]), "name": name}

    def add_codes(self, labels: np.ndarray, members: np.ndarray | bool = False) -> str:
        name, codes = f"codes{len(self.arrays)}", self.marks.commonest(2 * (labels + 1) + members)
        self.arrays[name] = codes.astype(np.min_scalar_type(2 * int(labels.max()) + 3))
        return name

    def finish(self, digest: str) -> Scene:
        sites = np.array([[each["x"], each["y"]] for each in self.sites]).reshape(-1, 2)
        spread = [self.marks.xy, sites, self.arrays.get("candidates", sites)]
        if "side" in self.arrays:
            spread += [self.marks.xy + sign * self.arrays["side"][:, None] / 2 for sign in (-1, 1)]
        everything = np.vstack(spread)
        header = {
            "id": "private" if self.look.private else digest,
            "bounds": PAD
            if self.look.pad
            else [*everything.min(axis=0).tolist(), *everything.max(axis=0).tolist()],
            "ruler": self.projection.ruler,
            "globe": self.projection.globe,
            "note": f"{self.projection.note} {self.marks.note} {BLURRED * self.blurred}".strip(),
            "sites": self.sites,
            "beats": self.beats,
        }
        return assemble(header | self.extras, self.arrays)

    def _add_rings(self, name: str, rings: Sequence[np.ndarray]) -> None:
        stride, gap = 1 + sum(map(len, rings)) // CORNERS, np.full((1, 2), np.nan)
        pieces = [piece for ring in rings for piece in (ring[:-1:stride], ring[-1:], gap)]
        self.arrays[name] = np.concatenate(pieces, dtype=np.float32)

    def _add_names(self, dots: Dots) -> None:
        places = self.places
        if places.names is not None and places.n <= NAMED:
            self.extras["names"] = list(map(str, places.names[dots.order]))
        if places.candidate_names is not None and separate_sites(places):
            self.arrays["candidates"] = self.projection.sites.astype(np.float32)
            if len(places.candidate_names) <= NAMED:
                self.extras["candidateNames"] = list(map(str, places.candidate_names))


def blank_pad() -> Scene:
    header = {"id": "blank", "bounds": PAD, "note": "", "sites": [], "beats": [{"caption": ""}]}
    return assemble(header, {"xy": np.empty((0, 2), np.float32)})


def assemble(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Scene:
    body, index = bytearray(), {}
    for name, array in arrays.items():
        index[name] = [array.dtype.name, len(body), array.size]
        body += array.tobytes() + bytes(-array.nbytes % 4)
    colours = {"sites": style.CATEGORIES, "harm": style.HARM, "muted": style.MUTED}
    return Scene(header | {"arrays": index, "colours": colours}, bytes(body))

"""The canvas player's script and style sheet, which pages and reports share."""

from base64 import b64encode
from functools import cache
from importlib.resources import files

from fairviz.views.siting.scene import Scene

PARTS = (
    "scene",
    "camera",
    "backdrop",
    "people",
    "sites",
    "lens",
    "picture",
    "timeline",
    "gestures",
    "editor",
    "player",
)


def _read(name: str) -> str:
    return files("fairviz.views.siting").joinpath("canvas", name).read_text(encoding="utf-8")


@cache
def script() -> str:
    """Defines `mount(parent, bytes, send)`. The parts share one scope, so they import nothing."""
    return "\n".join(_read(f"{part}.js") for part in PARTS)


@cache
def sheet() -> str:
    return _read("player.css")


def markup(scene: Scene, **options: object) -> str:
    """The player and its scene, as HTML for a stand-alone file."""
    start = (
        "const holder = document.currentScript.previousElementSibling;\n"
        "mount(holder, Uint8Array.from(atob(holder.dataset.scene), (each) => each.charCodeAt(0)), () => {});"
    )
    return (
        f'<style>{sheet()}</style><div data-scene="{b64encode(scene.pack(**options)).decode()}"></div>'
        f'<script>"use strict";{{\n{script()}\n{start}\n}}</script>'
    )

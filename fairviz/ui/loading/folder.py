"""The host's --data folder: the only place on its disk that a page may read."""

import os
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from fairviz.data import Source
from fairviz.errors import InputError
from fairviz.ui.server import host

MOST = 5_000  # entries looked at


def files(suffixes: Collection[str]) -> list[str]:
    """Names within the folder, of files in these formats."""
    return [name for name in islice(_walk(), MOST) if Source(name).suffix in suffixes]


def models() -> list[str]:
    """Names within the folder, of sentence-transformers models."""
    return [
        name.removesuffix("/modules.json") for name in islice(_walk(), MOST) if name.endswith("/modules.json")
    ]


def source(name: str) -> Source:
    path = _inside(name)
    if path is None or not path.is_file():
        raise InputError(f"{name} is not in the shared folder.")
    return Source.at(path, name)


def refreshed(old: Source) -> Source:
    """The same source, unless its file has changed on disk."""
    if old.path is None:
        return old
    new = source(old.name)
    return old if (new.path, new.stamp) == (old.path, old.stamp) else new


def text_model(name: str) -> str:
    """A model's folder within the shared one or, outside a workshop, its name on Hugging Face."""
    if name in models():
        return str(_inside(name))
    if host.workshop():
        raise InputError("In a workshop, only the text models in the host's shared folder can be used.")
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name) or Path(name).exists():
        raise InputError(
            "Give a model's name, such as sentence-transformers/all-MiniLM-L6-v2. To use a model's folder, "
            "put it in a folder that you share with: fairviz --data FOLDER"
        )
    return name


def _inside(name: str) -> Path | None:
    """Where `name` leads, following links, if that is within the folder."""
    root = host.data_folder()
    path = Path(os.path.realpath(root / name)) if root else None
    return path if root and path and path.is_relative_to(root) else None


def _walk() -> Iterator[str]:
    if (root := host.data_folder()) is None:
        return
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        for each in sorted(names):
            name = Path(parent, each).relative_to(root).as_posix()
            if not each.startswith(".") and (not Path(parent, each).is_symlink() or _inside(name)):
                yield name

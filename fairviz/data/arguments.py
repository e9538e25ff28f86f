"""Choices as command-line words, for answers and to load a dataset again. `fairviz.cli` reads them back."""

import shlex
from typing import Any

from fairviz.data.choices import Reading
from fairviz.data.name_lists import join_names
from fairviz.errors import Answer


def flags(**choices: object) -> list[str]:
    """The words that make these choices. None makes none."""
    words = []
    for field, value in choices.items():
        flag = field.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            text = join_names(value) if isinstance(value, tuple) else str(value)
            words += [f"--{flag}={text}"] if text[:1] in ("", "-") else [f"--{flag}", text]
    return words


def answer(words: str, **choices: Any) -> Answer:
    """An answer that makes these choices, with the flags that make them too."""
    typed = choices
    if choices.get("metric") == "haversine":
        typed = dict(zip(("lat", "lon"), choices["columns"], strict=True))
    return Answer(words, shlex.join(flags(**typed)), choices)


def file_and_reading(name: str, how: Reading) -> list[str]:
    words = flags(sheet=how.sheet, header_row=how.header_row, decimal=how.decimal, match_by=how.match_by)
    return [f"./{name}" if name.startswith("-") else name, *words]

"""The arguments that every kind of input shares. Readers load only when needed."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from fairviz import data
from fairviz.data.choices import DECIMAL_MARKS
from fairviz.data.name_lists import split_names
from fairviz.errors import InputError

NAMES: dict[str, Any] = {"type": split_names, "metavar": "A,B"}


def input_paths(args: Namespace) -> list[str]:
    """Every file that these arguments read, so that no export overwrites one."""
    named = (getattr(args, name, None) for name in ("file", "vectors", "candidates", "existing", "costs"))
    return [path for path in named if path]


def add_file(parser: ArgumentParser, what: str, examples: dict[str, str]) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help=what)
    parser.add_argument("--example", choices=list(examples), help="use a built-in example in place of FILE")


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading FILE").add_argument
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first visible one with a table)")
    add("--header-row", type=int, metavar="N", help="the row of column names, or 0 for none (default: found)")
    add("--decimal", choices=list(DECIMAL_MARKS), help="the decimal mark, where 1.234 could mean either")


def given(args: Namespace, choices: type) -> dict[str, Any]:
    values = {each.name: getattr(args, each.name, None) for each in fields(choices)}
    return {name: value for name, value in values.items() if value is not None}


def source_at(path: str | None) -> "data.Source | None":
    return data.Source.at(path) if path else None


def is_example(args: Namespace, has_choices: object) -> bool:
    if bool(args.file) == bool(args.example):
        raise InputError("Give either a FILE or --example.")
    if args.example and has_choices:
        raise InputError("An example comes with its own columns and files. Give --example without them.")
    return bool(args.example)

"""The arguments that say which labelled table to load, or which new rows."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from typing import Any

from fairviz import data
from fairviz.cli.inputs import NAMES, add_file, add_reading, given, is_example, source_at
from fairviz.data.choices import Reading
from fairviz.data.examples.catalogue import LABELLED_EXAMPLES
from fairviz.data.labelled.choices import Attribute, LabelledChoices
from fairviz.data.name_lists import split_names
from fairviz.errors import InputError
from fairviz.progress import Progress, silent


def add_audit_inputs(parser: ArgumentParser) -> None:
    """For `audit`: with a column of predictions, no features are read unless they are named."""
    _add_labelled(parser)
    parser.set_defaults(auditing=True)


def add_training_inputs(parser: ArgumentParser) -> None:
    """For `compare` and `debias`."""
    _add_labelled(parser)
    parser.set_defaults(auditing=False)


def add_apply_inputs(parser: ArgumentParser) -> None:
    """For `apply`. Add the MODEL argument first."""
    parser.add_argument("file", metavar="FILE", help="new rows: a table or vectors, as in training")
    _add_vectors(parser.add_argument_group("vectors").add_argument)
    add_reading(parser)


def labelled_from(args: Namespace, progress: Progress = silent) -> "data.Labelled":
    choices = replace(LabelledChoices(**given(args, LabelledChoices)), attributes=_attributes(args))
    if is_example(args, choices != LabelledChoices() or args.vectors):
        return data.labelled_example(args.example)
    source = data.Source.at(args.file)
    if not choices.label or not choices.attributes:
        table = data.read_table(source, choices, progress)
        guess = data.propose_labelled(table, choices)
        attributes = ",".join(each.column for each in guess.attributes or ())
        raise InputError(
            f"Name the label and the protected attributes of {source.name}, such as: "
            f"--label {guess.label or 'COL'} --attributes {attributes or 'A,B'}"
        )
    if choices.prediction is None and not args.auditing:
        choices = replace(choices, prediction="")
    if (
        args.auditing
        and choices.features is None
        and not (args.vectors or choices.text or choices.text_model)
    ):
        without = replace(choices, features=())
        if data.propose_labelled(data.read_table(source, choices, progress), without).prediction:
            choices = without
    loaded = data.load_labelled(source, choices, source_at(args.vectors), progress)
    return loaded if args.auditing else loaded.for_training


def encoded_from(
    args: Namespace, encoding: "data.Encoding", progress: Progress = silent, need_attributes: bool = False
) -> "data.Encoded":
    return data.encode(
        encoding,
        data.Source.at(args.file),
        source_at(args.vectors),
        need_attributes=need_attributes,
        reading=Reading(**given(args, Reading)),
        array=args.array,
        progress=progress,
    )


def _add_labelled(parser: ArgumentParser) -> None:
    add_file(parser, "a table with a row for each person or item", LABELLED_EXAMPLES)
    add = parser.add_argument_group(
        "columns", 'Give "" for a role to refuse the proposed column.'
    ).add_argument
    add("--label", metavar="COL", help="the true outcome")
    add(
        "--positive",
        metavar="VALUE",
        help='its value that counts as positive, or a cut such as ">=0.5" (default: 1, true or yes)',
    )
    add("--attributes", **NAMES, help="the protected attributes")
    add(
        "--cuts",
        action="append",
        metavar="COL=30,50",
        help='bin a numeric attribute; "COL>=0.5" puts a cut in the bin above it (default: thirds)',
    )
    add("--keep", action="append", metavar="COL=A,B", help="keep these values, and pool the rest as Other")
    add("--pool", action="append", metavar="COL=N", help="pool values with fewer than N rows as Other")
    add("--missing", **NAMES, help="values that mean unknown, besides an empty cell")
    add("--split", metavar="COL", help="holds train, dev and test (default: drawn at random)")
    add("--split-seed", type=int, metavar="N", help="seed of the random split (default: 0)")
    add("--person", metavar="COL", help="rows that share this stay in one split")
    add("--id", metavar="COL", help="identifies each row, in --vectors and in exports")
    add = parser.add_argument_group(
        "predictions", "Where they can be read in two ways, fairviz asks."
    ).add_argument
    add("--prediction", metavar="COL", help="a model's predictions or scores")
    add("--flip", action=BooleanOptionalAction, help="a low score means positive, or yes and no are swapped")
    add("--predicted-positive", **NAMES, help="the predictions that mean positive; all others mean negative")
    add("--scores", action="store_true", help="read them as scores, though they look like classes or codes")
    add("--skip-unclear", action="store_true", help="leave out rows whose prediction is no class or score")
    add("--allow-constant", action="store_true", help="accept one prediction for everyone")
    add = parser.add_argument_group(
        "features", "With none named, the proposed columns are used."
    ).add_argument
    add("--features", **NAMES, help="columns (FIRST..LAST for a run), or one column of lists")
    add("--scale", action=BooleanOptionalAction, help="scale each feature (default: unless they are vectors)")
    _add_vectors(add)
    add("--text", metavar="COL", help="a column of text to embed")
    add("--text-model", metavar="MODEL", help="a sentence-transformers model: its name or folder")
    add_reading(parser)


def _add_vectors(add: Any) -> None:
    add("--vectors", metavar="FILE", help="a vector for each row, matched by ID or by order")
    add("--array", metavar="NAME", help="which matrix of a .npz or safetensors file")
    add("--match-by", choices=["id", "order"], help="how the vectors meet the rows (default: found)")


def _attributes(args: Namespace) -> tuple[Attribute, ...] | None:
    attributes = {name: Attribute(name) for name in args.attributes or ()}
    for flag in ("cuts", "keep", "pool"):
        for word in getattr(args, flag) or ():
            signs = ("=", ">=") if flag == "cuts" else ("=",)
            named = [
                name for name in attributes for sign in signs if word.lower().startswith(name.lower() + sign)
            ]
            if not named:
                raise InputError(f'--{flag} "{word}" must start with one of --attributes and "=".')
            name = max(named, key=len)
            (above, _, value), each = word[len(name) :].partition("="), attributes[name]
            try:
                if flag == "cuts":
                    each = replace(each, cuts=tuple(map(float, split_names(value))), cut_above=bool(above))
                elif flag == "pool":
                    each = replace(each, pool_below=int(value))
                else:
                    each = replace(each, keep=split_names(value))
            except ValueError:
                raise InputError(f'--{flag} "{word}" needs numbers after the "=".') from None
            attributes[name] = each
    return tuple(attributes.values()) or None

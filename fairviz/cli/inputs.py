"""The arguments that say what to load, and the datasets that they give. Readers load only when needed."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from typing import Any

from fairviz import data
from fairviz.data.choices import DECIMAL_MARKS, METRICS, Attribute, LabelledChoices, PlacesChoices, Reading
from fairviz.data.examples import LABELLED_EXAMPLES, PLACES_EXAMPLES
from fairviz.data.words import split_names
from fairviz.errors import InputError
from fairviz.progress import Progress, silent

NAMES: dict[str, Any] = {"type": split_names, "metavar": "A,B"}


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
    _add_reading(parser)


def add_places_inputs(parser: ArgumentParser) -> None:
    """For `cluster`."""
    _add_file(parser, "a table with a row for each place", PLACES_EXAMPLES)
    add = parser.add_argument_group(
        "places", "With no columns named, the proposed ones are used."
    ).add_argument
    add("--columns", **NAMES, help="plain coordinates (FIRST..LAST for a run), or one column holding both")
    add("--lat", metavar="COL", help="latitude in degrees; distances are then great-circle km")
    add("--lon", metavar="COL", help="longitude in degrees")
    add("--metric", choices=METRICS, help="distance between --columns (default: euclidean)")
    add("--unit", help="what to call one unit of distance or cost")
    add("--weight", metavar="COL", help="how many people a row stands for")
    add("--name", metavar="COL", help="what to call each place")
    add("--id", metavar="COL", help="identifies each row in exports")
    add("--candidates", metavar="FILE", help="sites where a center may open (default: the places)")
    add("--existing", metavar="FILE", help="sites that must stay open; they count toward k")
    add("--costs", metavar="FILE", help="travel costs, as a matrix or a list of pairs")
    add("--cost-columns", type=split_names, metavar="POINT,SITE,COST", help="the columns of a list of pairs")
    _add_reading(parser)


def labelled_from(args: Namespace, progress: Progress = silent) -> "data.Labelled":
    choices = replace(LabelledChoices(**_given(args, LabelledChoices)), attributes=_attributes(args))
    if _is_example(args, choices != LabelledChoices() or args.vectors):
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
    return data.load_labelled(source, choices, _source(args.vectors), progress)


def encoded_from(
    args: Namespace, encoding: "data.Encoding", progress: Progress = silent, need_attributes: bool = False
) -> "data.Encoded":
    return data.encode(
        encoding,
        data.Source.at(args.file),
        _source(args.vectors),
        need_attributes=need_attributes,
        reading=Reading(**_given(args, Reading)),
        array=args.array,
        progress=progress,
    )


def places_from(args: Namespace, progress: Progress = silent) -> "data.Places":
    choices = PlacesChoices(**_given(args, PlacesChoices))
    if args.lat or args.lon:
        if not (args.lat and args.lon) or args.columns or args.metric not in (None, "haversine"):
            raise InputError("Give --lat and --lon together, without --columns or --metric.")
        choices = replace(choices, columns=(args.lat, args.lon), metric="haversine")
    elif args.columns and args.metric == "haversine":
        choices = replace(choices, columns=data.in_order(args.columns, args.metric))
    files = [_source(name) for name in (args.candidates, args.existing, args.costs)]
    if _is_example(args, choices != PlacesChoices() or any(files)):
        return data.places_example(args.example)
    return data.load_places(data.Source.at(args.file), choices, files[0], files[1], files[2], progress)


def input_paths(args: Namespace) -> list[str]:
    """Every file that these arguments read, so that no export overwrites one."""
    named = (getattr(args, name, None) for name in ("file", "vectors", "candidates", "existing", "costs"))
    return [path for path in named if path]


def _add_file(parser: ArgumentParser, what: str, examples: dict[str, str]) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help=what)
    parser.add_argument("--example", choices=list(examples), help="use a built-in example in place of FILE")


def _add_labelled(parser: ArgumentParser) -> None:
    _add_file(parser, "a table with a row for each person or item", LABELLED_EXAMPLES)
    add = parser.add_argument_group(
        "columns", 'Give "" for a role to refuse the proposed column.'
    ).add_argument
    add("--label", metavar="COL", help="the true outcome")
    add("--positive", metavar="VALUE", help="its value that counts as positive (default: 1, true or yes)")
    add("--prediction", metavar="COL", help="a model's predictions or scores")
    add("--attributes", **NAMES, help="the protected attributes")
    add("--cuts", action="append", metavar="COL=30,50", help="bin a numeric attribute (default: thirds)")
    add("--keep", action="append", metavar="COL=A,B", help="keep these values, and pool the rest as Other")
    add("--pool", action="append", metavar="COL=N", help="pool values with fewer than N rows as Other")
    add("--missing", **NAMES, help="values that mean unknown, besides an empty cell")
    add("--split", metavar="COL", help="holds train, dev and test (default: drawn at random)")
    add("--split-seed", type=int, metavar="N", help="seed of the random split (default: 0)")
    add("--person", metavar="COL", help="rows that share this stay in one split")
    add("--id", metavar="COL", help="identifies each row, in --vectors and in exports")
    add = parser.add_argument_group(
        "features", "With none named, the proposed columns are used."
    ).add_argument
    add("--features", **NAMES, help="columns (FIRST..LAST for a run), or one column of lists")
    add("--scale", action=BooleanOptionalAction, help="scale each feature (default: unless they are vectors)")
    _add_vectors(add)
    add("--text", metavar="COL", help="a column of text to embed")
    add("--text-model", metavar="MODEL", help="a sentence-transformers model: its name or folder")
    _add_reading(parser)


def _add_vectors(add: Any) -> None:
    add("--vectors", metavar="FILE", help="a vector for each row, matched by ID or by order")
    add("--array", metavar="NAME", help="which matrix of a .npz or safetensors file")


def _add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading FILE").add_argument
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first with a table)")
    add("--header-row", type=int, metavar="N", help="the row of column names, or 0 for none (default: found)")
    add("--decimal", choices=list(DECIMAL_MARKS), help="the decimal mark, where 1.234 could mean either")


def _given(args: Namespace, choices: type) -> dict[str, Any]:
    values = {each.name: getattr(args, each.name) for each in fields(choices)}
    return {name: value for name, value in values.items() if value is not None}


def _source(path: str | None) -> "data.Source | None":
    return data.Source.at(path) if path else None


def _is_example(args: Namespace, has_choices: object) -> bool:
    if bool(args.file) == bool(args.example):
        raise InputError("Give either a FILE or --example.")
    if args.example and has_choices:
        raise InputError("An example comes with its own columns and files. Give --example without them.")
    return bool(args.example)


def _attributes(args: Namespace) -> tuple[Attribute, ...] | None:
    attributes = {name: Attribute(name) for name in args.attributes or ()}
    for flag in ("cuts", "keep", "pool"):
        for word in getattr(args, flag) or ():
            named = [name for name in attributes if word.lower().startswith(f"{name.lower()}=")]
            if not named:
                raise InputError(f'--{flag} "{word}" must start with one of --attributes and "=".')
            name = max(named, key=len)
            value, each = word[len(name) + 1 :], attributes[name]
            try:
                if flag == "cuts":
                    each = replace(each, cuts=tuple(map(float, split_names(value))))
                elif flag == "pool":
                    each = replace(each, pool_below=int(value))
                else:
                    each = replace(each, keep=split_names(value))
            except ValueError:
                raise InputError(f'--{flag} "{word}" needs numbers after the "=".') from None
            attributes[name] = each
    return tuple(attributes.values()) or None

"""`fairviz apply`."""

import argparse

from fairviz.cli import labelled_inputs, options, output, results
from fairviz.errors import InputError
from fairviz.store.models import load_model
from fairviz.views.terms import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model that --save or a page wrote")
    labelled_inputs.add_apply_inputs(parser)
    results.add_row_outputs(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if not (args.out or args.vectors_out):
        raise InputError(
            "Say where the results go: --out FILE for predictions, --vectors-out FILE for vectors."
        )
    results.check_outputs(args, args.model)
    saved = load_model(args.model)
    rows = labelled_inputs.encoded_from(args, saved.encoding, output.progress(), saved.model.needs_attributes)
    output.say_reading(rows.summary)
    results.write_rows(args, rows, saved.name, saved.model)
    if args.json:
        output.say_json(rows.summary, {"model": saved.name, "label": saved.label, "positive": saved.positive})
    else:
        output.say(f"{saved.name} ran on {count(len(rows.X), 'row')}.")
        output.say(f"A prediction of 1 means {saved.label} = {saved.positive}.")
    return 0

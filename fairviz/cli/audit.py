"""`fairviz audit`."""

import argparse
import sys

from fairviz.cli import inputs, options, output, results
from fairviz.errors import InputError
from fairviz.studies.debiasing import auditing, replay
from fairviz.studies.debiasing.settings import AuditSettings
from fairviz.views.debiasing import reports


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_audit_inputs(parser)
    options.add_settings(parser, AuditSettings)
    parser.add_argument(
        "--threshold",
        type=options.number,
        metavar="X",
        help="a score of X or more is positive (default: 0.5 or 0)",
    )
    parser.add_argument(
        "--fail-above", type=options.number, metavar="X", help="exit 1 if the largest gap (0 to 1) is above X"
    )
    results.add_outputs(parser, model=False)


def run(args: argparse.Namespace) -> int:
    settings = options.settings_from(args, AuditSettings)
    args.auditing = not settings.baseline  # the baseline needs the features
    data = results.load(args)
    scored = auditing.scores(data, settings.baseline, output.progress())
    threshold = scored.natural_threshold if args.threshold is None else args.threshold
    if threshold is None:
        raise InputError(
            f"The predictions are scores from {scored.values.min():g} to {scored.values.max():g}. "
            "Say from which score a row is positive, with --threshold X."
        )
    verdict = auditing.audit(data, scored, threshold, settings)
    command = replay.audit(data, settings, scored, threshold)
    results.write(args, data, verdict, lambda: reports.of_model(data, verdict, command))
    if args.json:
        about = {"split": verdict.split, "threshold": None if scored.hard else threshold, "command": command}
        output.say_json(data.summary, about | results.audit_json(verdict.audit))
    else:
        results.say(data, verdict)
        if not scored.hard:
            output.say(f"A score of {threshold:g} or more counts as positive.")
    if args.fail_above is not None and verdict.audit.max_violation > args.fail_above:
        output.say(
            f"The largest gap, {verdict.audit.max_violation:.4g}, is above {args.fail_above:g}.", sys.stderr
        )
        return 1
    return 0

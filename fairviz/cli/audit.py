"""`fairviz audit`."""

import argparse
import sys

from fairviz.cli import labelled_inputs, options, output, results
from fairviz.errors import InputError
from fairviz.studies.debiasing import auditing, replay
from fairviz.studies.debiasing.settings import AuditSettings
from fairviz.views.debiasing import reports


def add_arguments(parser: argparse.ArgumentParser) -> None:
    labelled_inputs.add_audit_inputs(parser)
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
    threshold = _threshold(scored, args.threshold)
    verdict = auditing.audit(data, scored, threshold, settings)
    command = replay.audit(data, settings, scored, threshold)
    results.write(args, data, verdict, lambda: reports.of_model(data, verdict, command))
    if args.json:
        about = {"split": verdict.split, "threshold": verdict.threshold, "command": command}
        output.say_json(data.summary, about | results.audit_json(verdict.audit))
    else:
        results.say(data, verdict)
    if args.fail_above is not None and verdict.audit.max_violation > args.fail_above:
        output.say(
            f"The largest gap, {verdict.audit.max_violation:.4g}, is above {args.fail_above:g}.", sys.stderr
        )
        return 1
    return 0


def _threshold(scored: auditing.Scores, given: float | None) -> float:
    """A threshold off the scale would show no gap and so pass any check."""
    low, high = scored.values.min(), scored.values.max()
    if given is None and scored.natural_threshold is not None:
        return scored.natural_threshold
    if scored.hard:
        raise InputError("The predictions are already yes or no. Leave out --threshold.")
    if given is None or not (low <= given <= high or (scored.natural_threshold == 0.5 and 0 <= given <= 1)):
        raise InputError(
            f"The predictions are scores from {low:g} to {high:g}. "
            "Say from which score in that range a row is positive, with --threshold X."
        )
    return given

"""`fairviz audit`."""

import argparse
import sys
from collections.abc import Iterator

from fairviz.cli import labelled_inputs, options, output, results
from fairviz.debias import Audit
from fairviz.errors import InputError
from fairviz.studies.debiasing import auditing, replay
from fairviz.studies.debiasing.settings import AuditSettings
from fairviz.views.debiasing import reports, sentences
from fairviz.views.terms import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    labelled_inputs.add_audit_inputs(parser)
    options.add_settings(parser, AuditSettings)
    parser.add_argument(
        "--threshold",
        type=options.number,
        metavar="X",
        help="a score of X or more is positive (default: 0.5 for probabilities, 0 for log-odds)",
    )
    parser.add_argument("--fail-on-findings", action="store_true", help="exit 1 if a gap is beyond chance")
    parser.add_argument(
        "--fail-above",
        type=options.number,
        metavar="X",
        help="exit 1 if the largest gap (0 to 1) is above X, even by chance",
    )
    results.add_outputs(parser, model=False)


def run(args: argparse.Namespace) -> int:
    settings = options.settings_from(args, AuditSettings)
    args.auditing = not settings.baseline  # the baseline needs the features
    data = results.load(args)
    scored = auditing.scores(data, settings.baseline, output.progress())
    threshold = _threshold(scored, args.threshold, args.fail_on_findings or args.fail_above is not None)
    verdict = auditing.audit(data, scored, threshold, settings)
    command = replay.audit(data, settings, scored, threshold)
    results.write(args, data, verdict, lambda: reports.of_model(data, verdict, command))
    if args.json:
        about = {"split": verdict.split, "threshold": verdict.threshold, "command": command}
        output.say_json(data.summary, about | results.audit_json(verdict.audit))
    else:
        results.say(data, verdict)
    failures = list(_failures(verdict.audit, args.fail_on_findings, args.fail_above))
    for each in failures:
        output.say(each, sys.stderr)
    return int(bool(failures))


def _failures(audit: Audit, on_findings: bool, above: float | None) -> Iterator[str]:
    if on_findings and audit.findings:
        yield f"Failed: {count(audit.findings, 'group')} beyond chance."
    if above is None:
        return
    # Those who lack an attribute are not in the largest gap, but a finding about them must not pass.
    found = audit.table.query("finding")["gap"].abs().to_numpy().max(initial=0)
    if (largest := max(audit.max_violation, found)) > above:
        luck = (
            "" if found > above else " That could be chance: --fail-on-findings counts only gaps beyond it."
        )
        yield f"The largest gap, {largest:.4g}, is above {above:g}.{luck}"


def _threshold(scored: auditing.Scores, given: float | None, gated: bool) -> float:
    """A threshold off the scale would show no gap and so pass any check."""
    if given is None and scored.threshold is not None:
        return scored.threshold
    if scored.hard:
        raise InputError("The predictions are already yes or no. Leave out --threshold.")
    ask = "Say at which score in that range a row is called positive, with --threshold X."
    if given is None:
        raise InputError(f"{sentences.scale(scored)} {ask}")
    called, low, high = scored.called(given), scored.values.min(), scored.values.max()
    on_scale = low <= given <= high or (scored.threshold == 0.5 and 0 <= given <= 1)
    if not on_scale or (gated and called.all() == called.any()):
        raise InputError(
            f"The predictions are scores from {low:g} to {high:g}, so at {given:g} everyone gets one answer. {ask}"
        )
    return given

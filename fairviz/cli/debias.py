"""`fairviz debias`."""

import argparse
import math
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from fairviz.cli import labelled_inputs, options, output, results
from fairviz.data import Labelled
from fairviz.debias import InlpStep
from fairviz.errors import InputError
from fairviz.studies.debiasing import erasing, replay, training
from fairviz.studies.debiasing.settings import SLACK, ConstraintSettings, InlpSettings
from fairviz.studies.debiasing.verdicts import Verdict
from fairviz.views.debiasing import reports, sentences
from fairviz.views.report import Report

Result = tuple[Verdict, Callable[[], Report], dict[str, Any]]
"""The final model, its report, and what the method adds to the JSON."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    labelled_inputs.add_training_inputs(parser)
    parser.add_argument("--method", choices=list(METHODS), default="inlp", help="(default: inlp)")
    inlp = parser.add_argument_group("inlp; --groups serves leace and constrained too")
    inlp.add_argument(
        "--steps",
        type=int,
        help="how many projections to make (default: up to 10, stopping once the groups are hidden and "
        "before the task is ruined)",
    )
    options.add_settings(inlp, InlpSettings, skip={"steps"})
    constrained = parser.add_argument_group("constrained")
    constrained.add_argument(
        "--slack",
        type=options.number,
        metavar="NU",
        help=f"a group's allowed gap over its share of positives, or inf for any (default: {SLACK.default})",
    )
    options.add_settings(constrained, ConstraintSettings, skip={"groups"})
    results.add_outputs(parser)


def run(args: argparse.Namespace) -> int:
    _refuse_other_methods_flags(args)
    data = results.load(args)
    verdict, report, extra = METHODS[args.method](args, data)
    results.write(args, data, verdict, report)
    if args.json:
        about = {
            "method": args.method,
            "split": verdict.split,
            "baseline": results.figures(verdict.before or verdict.audit),
        }
        output.say_json(data.summary, about | extra | results.audit_json(verdict.audit))
    else:
        results.say(data, verdict)
    return 0


def _refuse_other_methods_flags(args: argparse.Namespace) -> None:
    if args.slack is not None and args.method != "constrained":
        raise InputError("--slack needs --method constrained.")
    if args.steps is not None and args.method != "inlp":
        raise InputError("--steps needs --method inlp.")
    if args.method == "thresholds" and args.groups != InlpSettings.groups:
        raise InputError(
            "--method thresholds always sets one threshold for each intersection. Leave out --groups."
        )
    if args.vectors_out and args.method not in ("inlp", "leace"):
        raise InputError("--vectors-out needs --method inlp or leace: the others change no vectors.")
    for method, kind in (("inlp", InlpSettings), ("constrained", ConstraintSettings)):
        for name, option in kind.options().items():
            if (
                args.method != method
                and name not in ("groups", "steps")
                and getattr(args, name) != option.default
            ):
                raise InputError(f"{kind.flag(name)} needs --method {method}.")


def _inlp(args: argparse.Namespace, data: Labelled) -> Result:
    settings = options.settings_from(
        argparse.Namespace(**vars(args) | {"steps": args.steps or 0}), InlpSettings
    )
    stages = list(erasing.inlp(data, settings, output.progress(), choose_steps=args.steps is None))
    last, ruin = stages[-1].step, erasing.ruin(stages)
    steps = [
        {"step": each.step, "rank": each.rank}
        | results.figures(each.audit)
        | {"single_leakage": each.single_leak.auc if each.single_leak else None}
        | {"intersection_leakage": each.intersection_leak.auc if each.intersection_leak else None}
        for each in (stage.step for stage in stages)
    ]
    if args.save or args.out or args.vectors_out:
        _refuse_useless_output(last, chosen=args.steps is None)
    if ruin:
        output.say(f"Warning: {ruin}", sys.stderr)
    if not args.json:
        output.say_table(
            pd.DataFrame(steps).drop(columns=["selection_rate", "near_constant"]).round(3).fillna("n/a")
        )
        if last.stopped:
            output.say(f"Stopped at step {last.step}. {last.stopped}")
    return (
        stages[-1].verdict,
        lambda: reports.of_inlp(data, stages, replace(settings, steps=last.step)),
        {"steps": steps, "stopped": last.stopped, "warning": ruin},
    )


def _refuse_useless_output(last: InlpStep, chosen: bool) -> None:
    if last.rank == 0:
        raise InputError(
            f"After {last.step} steps nothing is left of the features, so there is nothing worth saving. "
            "Run without the output files to see each step, and choose fewer --steps."
        )
    if chosen and last.step == 0:
        raise InputError(
            f"INLP took no step, so the output would not be debiased. {last.stopped} "
            "Give --steps to go on regardless, or try --method constrained."
        )


def _constrained(args: argparse.Namespace, data: Labelled) -> Result:
    settings = options.settings_from(args, ConstraintSettings)
    slack = SLACK.default if args.slack is None else args.slack
    if slack < 0:
        raise InputError(f"--slack must be 0 or more, not {slack:g}.")
    grid = training.constraints(data, settings, slack if math.isfinite(slack) else None, output.progress())
    chosen = grid.on.get(slack, grid.off)
    fit = chosen.fit
    if not args.json:
        output.say(
            f"Slack asked: {slack:g}. Reached: {fit.train_reached:.3f} on train, {fit.dev_reached:.3f} on dev."
        )
        output.say(sentences.slack_met(chosen))
    return (
        chosen.verdict,
        lambda: reports.of_slack(data, grid, chosen, replay.constrained(data, settings, slack)),
        {"slack": slack, "met": fit.met, "train_reached": fit.train_reached, "dev_reached": fit.dev_reached},
    )


def _one_model(args: argparse.Namespace, data: Labelled) -> Result:
    progress = output.progress()
    verdict = (
        training.leace(data, args.groups, progress)
        if args.method == "leace"
        else training.thresholds(data, progress)
    )
    command = replay.method(data, args.method, args.groups)
    return (
        verdict,
        lambda: reports.of_model(data, verdict, command),
        {"needs_attributes": args.method != "leace"},
    )


METHODS = {"inlp": _inlp, "leace": _one_model, "constrained": _constrained, "thresholds": _one_model}

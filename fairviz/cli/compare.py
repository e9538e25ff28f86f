"""`fairviz compare`."""

import argparse
from dataclasses import asdict
from typing import Any

from fairviz import parallel
from fairviz.cli import labelled_inputs, options, output, results
from fairviz.debias import BUDGETS, Choice
from fairviz.studies.debiasing import comparing, replay
from fairviz.studies.debiasing.settings import CompareSettings
from fairviz.views.debiasing import recommendation, reports

INTERVALS = ("f1", "tpr", "fpr", "avg_violation", "max_violation", "cut", "margin")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    labelled_inputs.add_training_inputs(parser)
    options.add_settings(parser, CompareSettings)
    parser.add_argument(
        "--model", type=int, metavar="N", help="show and save this model (default: the recommended one)"
    )
    options.add_scheduler(parser)
    results.add_outputs(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.settings_from(args, CompareSettings)
    data = results.load(args)
    with parallel.scheduler(args.scheduler):
        swept = comparing.sweep(data, settings.seed, output.progress())
    budgets = sorted({settings.budget, *BUDGETS}) if args.json else [settings.budget]
    selections = {budget: comparing.select(data, swept, budget) for budget in budgets}
    selection = selections[settings.budget]
    number = swept.number(selection.recommended) if args.model is None else args.model
    verdict = comparing.look_at(data, swept, number, comparing.rows_for(swept, selection, number))
    command = replay.compare(data, settings, args.model)
    if args.json:
        selected = [
            _row(swept, choice) | {"budget": each.budget, "recommended": choice is each.recommended}
            for each in selections.values()
            for choice in each.choices
        ]
        rows = {"baseline": _row(swept, selection.baseline), "selected": selected}
        output.say_json(data.summary, rows | {"model": number, "command": command})
    else:
        output.say(f"{recommendation.finding(selection)}\n{recommendation.detail(selection)}")
        numbers = [swept.number(each) for each in recommendation.ordered(selection)]
        output.say_table(recommendation.table(selection, brief=True).text().assign(Model=numbers))
        results.say(data, verdict)
    results.write(
        args, data, verdict, lambda: reports.of_comparison(data, swept, selection, number, verdict, command)
    )
    return 0


def _row(swept: comparing.Sweep, choice: Choice) -> dict[str, Any]:
    candidate = choice.candidate
    return results.figures(choice.audit) | {
        "model": swept.number(choice),
        "method": candidate.method,
        "groups": candidate.groups,
        "setting": candidate.setting,
        "needs_attributes": candidate.needs_attributes,
        "levelling_down": choice.levelling_down,
        "chance_average": choice.audit.chance_average,
        "intervals": {name: asdict(getattr(choice, name)) for name in INTERVALS},
        "dev": results.figures(candidate.dev),
    }

"""What the debiasing commands share: a verdict on the terminal, as JSON, and as files."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fairviz.cli import inputs, labelled_inputs, options, output
from fairviz.data import Encoded, Labelled
from fairviz.debias import Audit, Metrics, Model
from fairviz.errors import InputError
from fairviz.store import exports, files
from fairviz.store.models import SavedModel
from fairviz.studies.debiasing.verdicts import Verdict
from fairviz.views.debiasing import sentences, tables
from fairviz.views.terms import count

if TYPE_CHECKING:
    from fairviz.views.report import Report

SHOWN_GROUPS = 10


def add_row_outputs(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--out", metavar="FILE", help="write each row's prediction (.csv or .parquet)")
    parser.add_argument(
        "--vectors-out", metavar="FILE", help="write debiased vectors (.npz, .parquet or .npy)"
    )


def add_outputs(parser: argparse.ArgumentParser, model: bool = True) -> None:
    options.add_json(parser)
    options.add_report(parser)
    parser.add_argument("--groups-out", metavar="FILE", help="write a row for each group (.csv or .parquet)")
    if model:
        parser.add_argument("--save", metavar="MODEL", help="write the model, for fairviz apply")
        add_row_outputs(parser)


def check_outputs(args: argparse.Namespace, *also_read: str) -> None:
    named = {
        name: getattr(args, name, None) for name in ("report", "groups_out", "save", "out", "vectors_out")
    }
    files.check_targets(named.values(), [*inputs.input_paths(args), *also_read])
    exports.check_ending(named["groups_out"], exports.TABLE_ENDINGS)
    exports.check_ending(named["out"], exports.TABLE_ENDINGS)
    exports.check_ending(named["vectors_out"], exports.VECTOR_ENDINGS)


def load(args: argparse.Namespace) -> Labelled:
    check_outputs(args)
    data = labelled_inputs.labelled_from(args, output.progress())
    output.say_reading(data.summary)
    exports.check_lines_up(data, getattr(args, "vectors_out", None))
    return data


def write_rows(args: argparse.Namespace, rows: Labelled | Encoded, name: str, model: Model) -> None:
    if args.out:
        files.write(args.out, exports.table_bytes(exports.predictions(rows, model), args.out))
    if args.vectors_out:
        if model.eraser is None:
            raise InputError(f"{name} changes no vectors. --vectors-out needs INLP or LEACE.")
        files.write(args.vectors_out, exports.vector_bytes(rows, model, args.vectors_out))


def write(args: argparse.Namespace, data: Labelled, verdict: Verdict, report: Callable[[], "Report"]) -> None:
    if args.report:
        files.write(args.report, report().html())
    if args.groups_out:
        files.write(
            args.groups_out,
            exports.table_bytes(exports.groups(verdict.audit, verdict.changes), args.groups_out),
        )
    if "save" in args and verdict.model:
        if args.save:
            SavedModel.of(data, verdict.name, verdict.model).save(args.save)
        write_rows(args, data, verdict.name, verdict.model)


def figures(of: Metrics) -> dict[str, Any]:
    names = ("f1", "tpr", "fpr", "selection_rate", "avg_violation", "max_violation", "near_constant")
    return {name: getattr(of, name) for name in names}


def audit_json(audit: Audit) -> dict[str, Any]:
    groups = exports.group_figures(audit).drop(columns="name").to_dict("records")
    found = {"rate": audit.rate, "chance_average": audit.chance_average, "findings": audit.findings}
    return figures(audit) | found | {"groups": groups}


def say(data: Labelled, verdict: Verdict) -> None:
    moved = [sentences.who_moved(verdict)] if verdict.before else []
    lines = [*sentences.lead(verdict), *moved, *sentences.cautions(data, verdict)]
    output.say("\n".join([*lines, sentences.basis(data, verdict), ""]))
    output.say_stats(sentences.stats(verdict))
    output.say_table(tables.groups(verdict.audit).text().head(SHOWN_GROUPS))
    if (more := len(verdict.audit.groups) - SHOWN_GROUPS) > 0:
        output.say(f"And {count(more, 'more group')}: see --groups-out or --json.")

"""What can be taken home from any verdict."""

from collections.abc import Callable

from fairviz.data import Labelled
from fairviz.store import exports, files
from fairviz.store.models import SavedModel
from fairviz.studies.debiasing.verdicts import Verdict
from fairviz.ui import takehome
from fairviz.ui.takehome import Download
from fairviz.views.report import Report


def show(data: Labelled, verdict: Verdict, command: str, report: Callable[[], Report]) -> None:
    offered = [
        Download("Report", "report.html", lambda: report().html()),
        Download(
            "Group table",
            "groups.csv",
            lambda: files.csv_bytes(exports.groups(verdict.audit, verdict.changes)),
        ),
    ]
    if model := verdict.model:
        offered += [
            Download(
                "Predictions", "predictions.csv", lambda: files.csv_bytes(exports.predictions(data, model))
            ),
            Download("Model", "model.fairviz", SavedModel.of(data, verdict.name, model).to_bytes),
        ]
        if model.eraser is not None:
            offered.append(
                Download(
                    "Debiased vectors",
                    "vectors.npz",
                    lambda: exports.vector_bytes(data, model, "vectors.npz"),
                )
            )
    takehome.show(command, offered)

"""A workspace as one file: a zip of `workspace.json` and, only if asked, the visitor's files. It holds no code."""

import io
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

import msgspec

from fairviz.data import LabelledChoices, PlacesChoices, Source, limits
from fairviz.errors import InputError
from fairviz.studies.siting.settings import METHODS
from fairviz.workspace.history import History
from fairviz.workspace.inputs import DRAWN, EXAMPLES, OWN, ROLES, Inputs, Kind
from fairviz.workspace.plans import PlanEdits
from fairviz.workspace.state import MOST_VALUES, Drawing, Workspace, as_drawing

VERSION = 1
NAME = "workspace.fairviz-workspace"
CONTENTS = "workspace.json"
CONTENTS_BYTES = 16 * 1024**2
C = TypeVar("C")


@dataclass(frozen=True)
class _Header:
    version: int


@dataclass(frozen=True)
class _SavedInputs(Generic[C]):
    showing: str
    choices: C
    columns: tuple[str, ...] | None
    files: dict[str, str]  # names by role. With the data, each is in the zip as KIND/ROLE


@dataclass(frozen=True)
class _Saved(_Header):
    page: str
    labelled: _SavedInputs[LabelledChoices]
    places: _SavedInputs[PlacesChoices]
    values: dict[str, str] = field(default_factory=dict)
    linked: dict[str, str] = field(default_factory=dict)
    plans: dict[str, PlanEdits] = field(default_factory=dict)
    plans_left_out: tuple[str, ...] = ()
    drawing: Drawing = ()
    outline: str = ""  # its name. It is in the zip as "outline"


def save(workspace: Workspace, page: str, with_data: bool) -> bytes:
    """A plan that began in a file counts as data."""
    plans = {name: history.present for name, history in workspace.plans.items()}
    kept = {
        name: edits if with_data else replace(edits, own=tuple(each for each in edits.own if not each.file))
        for name, edits in plans.items()
    }
    members = {
        f"{kind}/{role}": each for kind, of in workspace.inputs.items() for role, each in of.files.items()
    }
    members |= {"outline": workspace.outline} if workspace.outline else {}
    saved = _Saved(
        VERSION,
        page,
        _saved_inputs(workspace.inputs["labelled"]),
        _saved_inputs(workspace.inputs["places"]),
        workspace.values,
        workspace.linked,
        kept,
        (*(name for name in plans if kept[name] != plans[name]), *workspace.absent_plans),
        workspace.drawing.present,
        workspace.outline.name if workspace.outline and with_data else "",
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(CONTENTS, msgspec.json.format(msgspec.json.encode(saved)))
        for name, source in members.items() if with_data else ():
            archive.writestr(name, source.path.read_bytes() if source.path else source.data or b"")
    return buffer.getvalue()


def load(source: Source) -> tuple[Workspace, str]:
    """The workspace, and the page that it was saved from."""
    content = source.read()
    try:
        source.check_zip(content, limits.UNPACKED_BYTES)
        archive = zipfile.ZipFile(io.BytesIO(content))
        limits.check_bytes(archive.getinfo(CONTENTS).file_size, CONTENTS_BYTES, f"{source.name}'s settings")
        text = archive.read(CONTENTS)
        if (version := msgspec.json.decode(text, type=_Header).version) > VERSION:
            raise InputError(
                f"{source.name} was saved by a newer fairviz (format {version}). Upgrade to open it."
            )
        saved = msgspec.json.decode(text, type=_Saved)
        return _restored(saved, archive), saved.page
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        ValueError,
        EOFError,
        RuntimeError,
        msgspec.MsgspecError,
    ):
        raise InputError(
            f"{source.name} is not a whole fairviz workspace. Give the file that “Save workspace” wrote."
        ) from None


def _saved_inputs(inputs: Inputs) -> _SavedInputs:
    names = {role: source.name for role, source in inputs.files.items()} | inputs.awaited
    return _SavedInputs(inputs.showing, inputs.edits, inputs.columns, names)


def _restored(saved: _Saved, archive: zipfile.ZipFile) -> Workspace:
    if len(saved.values) > MOST_VALUES or not all(each.method in METHODS for each in saved.plans.values()):
        raise ValueError
    return Workspace(
        inputs={kind: _restored_inputs(kind, getattr(saved, kind), archive) for kind in EXAMPLES},
        values=saved.values,
        linked=saved.linked,
        plans={name: History(edits) for name, edits in saved.plans.items()},
        drawing=History(as_drawing(saved.drawing)),
        outline=Source(saved.outline, archive.read("outline")) if saved.outline else None,
        absent_plans=dict.fromkeys(saved.plans_left_out, "saved"),
    )


def _restored_inputs(kind: Kind, saved: _SavedInputs, archive: zipfile.ZipFile) -> Inputs:
    if saved.showing not in (*EXAMPLES[kind], OWN, *[DRAWN] * (kind == "places")):
        raise ValueError
    inputs, held = Inputs(kind, saved.showing, saved.choices, columns=saved.columns), archive.namelist()
    for role in (each for each in ROLES[kind] if each in saved.files):
        if f"{kind}/{role}" in held:
            inputs.files[role] = Source(saved.files[role], archive.read(f"{kind}/{role}"))
        else:
            inputs.awaited[role] = saved.files[role]
    if kind == "labelled" and saved.choices.text_model:
        inputs.awaited_model = saved.choices.text_model
        inputs.edit(text_model=None)
    if inputs.awaited or (inputs.showing == OWN and not inputs.complete):
        inputs.absence = "saved"
    return inputs

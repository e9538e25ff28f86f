"""Which data is in use for one kind of work, and the visitor's own files with what was said about them."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from fairviz.data import LABELLED_EXAMPLES, PLACES_EXAMPLES, LabelledChoices, PlacesChoices, Source
from fairviz.data.places.choices import COST_ANSWERS
from fairviz.errors import Answer
from fairviz.studies.loading import Survey

Kind = Literal["labelled", "places"]
Absence = Literal["", "link", "restart", "expired", "saved"]
"""Why a file that the visitor expects is not there."""

EXAMPLES: dict[Kind, dict[str, str]] = {"labelled": LABELLED_EXAMPLES, "places": PLACES_EXAMPLES}
ROLES: dict[Kind, tuple[str, ...]] = {
    "labelled": ("table", "vectors"),
    "places": ("table", "candidates", "existing", "costs"),
}
OWN, DRAWN = "own", "drawn"
_ABOUT_FILE = {  # the choices that speak of each file, and go with it
    "table": ("sheet", "header_row", "decimal"),
    "vectors": ("array", "match_by", "features", "text", "text_model"),
    "costs": ("cost_columns", *COST_ANSWERS),
}


class Lease:
    """Results computed from a set of files are kept for as long as some workspace holds its lease."""


@dataclass
class Inputs:
    """`edits` holds only what the visitor has set, so every other role follows the proposal.

    Fields are replaced and never changed in place, so a shallow copy can go its own way.
    """

    kind: Kind
    showing: str  # an example's key, OWN or DRAWN
    edits: Any
    files: dict[str, Source] = field(default_factory=dict)
    columns: tuple[str, ...] | None = None  # of the table that the edits were made for
    answers: tuple[tuple[Answer, dict[str, Any]], ...] = ()  # each with the edits that it replaced
    feature_mode: str = ""  # the kind of features asked for, where the choices alone do not show it
    survey: Survey | None = None
    dataset: Any = None
    loaded: object = None  # the files and edits that `dataset` came from
    lease: Lease = field(default_factory=Lease)
    absence: Absence = ""
    awaited: dict[str, str] = field(default_factory=dict)  # by role, the files that a saved workspace names
    awaited_model: str = ""  # the text model that it names, which only the visitor may choose to download

    @classmethod
    def fresh(cls, kind: Kind) -> "Inputs":
        return cls(
            kind, next(iter(EXAMPLES[kind])), LabelledChoices() if kind == "labelled" else PlacesChoices()
        )

    @property
    def name(self) -> str:
        """Of the visitor's table, or empty."""
        return self.files["table"].name if "table" in self.files else self.awaited.get("table", "")

    @property
    def complete(self) -> bool:
        return "table" in self.files and not self.awaited

    def show(self, what: str) -> None:
        self.showing, self.absence = what, "saved" if self.awaited else ""

    def edit(self, **changes: Any) -> None:
        self.edits = replace(self.edits, **changes)

    def answer(self, answer: Answer) -> None:
        self.answers += ((answer, {name: getattr(self.edits, name) for name in answer.choices}),)
        self.edit(**answer.choices)

    def holds(self, answer: Answer) -> bool:
        return all(getattr(self.edits, name) == value for name, value in answer.choices.items())

    def attach(self, role: str, source: Source) -> None:
        """While a further file loads, or if it cannot, the data in use stays. A replaced file's does not."""
        if role in self.files:
            self._drop(role)
        elif role not in self.awaited:
            self._forget_choices(role)
        self.awaited = {each: name for each, name in self.awaited.items() if each != role}
        self.files = self.files | {role: source}
        self.show(OWN if self.name else self.showing)

    def remove(self, role: str) -> None:
        """The table takes its companions with it. Its choices stay, for a corrected file."""
        for each in {*self.files, *self.awaited} if role == "table" else [role]:
            self._drop(each)
        self.show(next(iter(EXAMPLES[self.kind])) if self.showing == OWN and not self.name else self.showing)

    def _drop(self, role: str) -> None:
        for answer, replaced in self.answers[::-1]:  # they spoke of the files as they were
            if self.holds(answer):
                self.edit(**replaced)
        self._forget_choices(role)
        self.files = {each: source for each, source in self.files.items() if each != role}
        self.awaited = {each: name for each, name in self.awaited.items() if each != role}
        self.survey, self.dataset, self.loaded, self.lease = None, None, None, Lease()

    def _forget_choices(self, role: str) -> None:
        self.edit(**dict.fromkeys(_ABOUT_FILE.get(role, ())))

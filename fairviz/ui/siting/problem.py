"""The siting problem in the workspace, as both siting pages and the lessons read and change it."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from fairviz.data import Places, Source
from fairviz.errors import InputError
from fairviz.studies.siting import planning, sites
from fairviz.studies.siting.settings import METHODS, Siting
from fairviz.ui import layout, link, session
from fairviz.views.terms import count
from fairviz.workspace.history import History
from fairviz.workspace.inputs import OWN
from fairviz.workspace.plans import PlanEdits

ABSENT = {
    "link": "This link was made from an uploaded plan, and links hold no data.",
    "restart": "The app was restarted: load your file again.",
    "expired": "Your uploaded plan was cleared after a time without use.",
    "saved": "This workspace was saved without its data, so it holds no uploaded plan.",
}


class ProblemState:
    """`given` is the dataset, and `name` says whose edits these are. By default, those of the data in use."""

    def __init__(self, given: Places, name: str = "", start: PlanEdits | None = None) -> None:
        self.given, self._start = given, History(start or PlanEdits())
        self.name = name or session.workspace().inputs["places"].showing

    @property
    def history(self) -> History[PlanEdits]:
        return session.workspace().plans.get(self.name, self._start)

    @history.setter
    def history(self, history: History[PlanEdits]) -> None:
        session.workspace().plans[self.name] = history

    @property
    def edits(self) -> PlanEdits:
        return self.history.present.on(self.given)

    @property
    def k(self) -> int:
        return self.edits.k_for(self.given)

    @property
    def places(self) -> Places:
        """With the sites that the visitor fixed."""
        return sites.with_fixed(self.given, self.edits.fixed)

    def push(self, edits: PlanEdits) -> None:
        self.history = self.history.then(edits)

    def set_k(self, k: int) -> None:
        self.push(replace(self.history.present, k=k))

    def set_method(self, method: str) -> None:
        self.push(replace(self.history.present, method=method))

    def fix(self, rows: tuple[int, ...]) -> None:
        """The visitor's plan stays if it holds these sites, even to fewer decimals."""
        edits, plan = self.edits.with_fixed(rows, self.given), self.edits.shown()
        if plan and len(planning.with_existing(replace(self.given, fixed=rows), plan.spots)) == len(
            plan.spots
        ):
            edits = edits.with_plan(plan.spots, plan.k, self.given, plan.file)
        self.push(edits)

    def upload(self, source: Source) -> None:
        """An uploaded plan brings its own k."""
        self.push(self.edits.with_plan(planning.read_spots(source, self.places), 0, self.given, source.name))
        session.workspace().absent_plans.pop(self.name, None)

    def follow_link(self, with_plan: bool) -> None:
        """Read the link, and write it. Only `with_plan` does it speak of the method and of an own plan."""
        names = ("k", "fix", "method", "sites", "plan") if with_plan else ("k", "fix")
        if said := {name: text for name in names if (text := link.take(name)) is not None}:
            self.push(self._from_link(said, with_plan))
        edits, private = self.edits, self.name == OWN
        link.put("k", str(self.k))
        if edits.fixed and not private:
            link.put("fix", sites.write_numbers(edits.fixed))
        if with_plan:
            link.put("method", edits.method)
        if with_plan and self.name in session.workspace().absent_plans and not edits.shown():
            link.put("plan", OWN)
        elif with_plan and (plan := edits.shown()):
            if private or plan.file:  # nothing that began in an upload travels in a link
                link.put("plan", OWN)
            else:
                link.put("sites", " ".join(map(sites.write_spot, plan.spots)))

    def _from_link(self, said: dict[str, str], with_plan: bool) -> PlanEdits:
        edits, options = self.edits, Siting.options()
        for name in ("k", "method"):
            with suppress(KeyError, ValueError):
                edits = replace(edits, **{name: options[name].read(said[name])})
        if self.name == OWN:
            return edits
        with suppress(InputError):
            edits = edits.with_fixed(
                sites.read_numbers(said["fix"], self.given) if "fix" in said else (), self.given
            )
            if spots := tuple(sites.read_spot(text, self.given) for text in said.get("sites", "").split()):
                shown = edits.shown()
                same = shown and shown.spots == spots
                return (
                    edits if same else edits.set_aside().with_plan(spots, edits.k_for(self.given), self.given)
                )
        uploaded = [each for each in edits.own if each.file and each.k == edits.k]
        if "plan" in said and session.current().own_link and uploaded:
            return edits.back_to(uploaded[-1])
        if "plan" in said and not session.workspace().inputs["places"].absence:
            session.workspace().absent_plans[self.name] = session.current().absence
        return edits.set_aside() if with_plan else edits

    def notices(self) -> None:
        """Say so whenever the plan on screen is not the one that the visitor made or expects."""
        workspace, edits = session.workspace(), self.edits
        if (absence := workspace.absent_plans.get(self.name)) and not edits.shown():
            words = f"{ABSENT[absence]} This is not that plan: load it under “Audit a plan from a file”."
            if _notice(words, "Dismiss"):
                del workspace.absent_plans[self.name]
                st.rerun()
        if not self.history.present.fits(self.given):
            words = "Your plan and fixed sites are set aside, because the candidate sites have changed since."
            if _notice(words, "Forget them"):
                self.push(edits)
                st.rerun()
        elif edits.own and not edits.shown():
            plan = edits.own[-1]
            why = f"it was made for k = {plan.k}" if plan.k != edits.k else "it lacks a site that must stay"
            why = (
                f"you chose {METHODS[edits.method]}"
                if plan.k == edits.k and plan.method != edits.method
                else why
            )
            why = "a link asked for another" if plan.aside else why
            which = f"from {plan.file}" if plan.file else f"of {count(len(plan.spots), 'site')}"
            if _notice(f"Your plan {which} is set aside: {why}. This one is computed.", "Back to my plan"):
                self.push(edits.back_to(plan))
                st.rerun()


def _notice(words: str, action: str) -> bool:
    with st.container(horizontal=True, vertical_alignment="center"):
        layout.warning(words)
        return st.button(action)

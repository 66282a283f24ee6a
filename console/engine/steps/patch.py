from collections.abc import Iterable, Iterator
from typing import Self

from console.engine import shell
from console.engine.conditions import Exists, stale_owner
from console.engine.documents import absence, agrees, diff_lines, project, ref_of
from console.engine.permissions import access
from console.engine.steps.context import Changed, StepContext
from console.engine.steps.step import Applied, Irreversible, Step, StepType
from console.model import kinds, names
from console.model.cluster import Access, Cluster
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.record import Ref


class Patch(StepType, frozen=True):
    """A JSON merge patch. It is sent only while the fields that it sets are as they were `before`."""

    target: Ref
    changes: Json
    before: Json | None  # None: whatever they are by then.
    status: bool = False
    if_present: bool = False  # Otherwise an object that is gone or replaced stops the run.

    @classmethod
    def of(cls, document: Json, changes: Json, why: str, *, if_present: bool = False, title: str = "") -> Self:
        """A patch with `status` at its top goes to that subresource."""
        before = project(document, changes)
        return cls(ref_of(document), changes, before, "status" in changes, if_present, why=why, title=title)

    @property
    def approves(self) -> bool:
        return self.target.key.kind == kinds.INSTALL_PLAN and Fields(self.changes).at("spec").flag("approved")

    def subject(self) -> Ref:
        return self.target

    def required(self) -> Ref | None:
        return self.target if self.target.uid and not self.if_present else None

    def apply(self, context: StepContext) -> None:
        target = context.resolve(self.target)

        def changes_for(document: Json | None) -> Json | None:
            if (fault := absence(target, document)) and self.if_present:
                return None
            if fault := fault or self.edited(document or {}):
                raise Changed(fault)
            return None if agrees(document or {}, self.changes) else self.changes

        context.patch(target.key, changes_for, status=self.status)

    def edited(self, document: Json) -> str:
        as_planned = self.before is None or agrees(document, self.before) or agrees(document, self.changes)
        return "" if as_planned else f"someone else changed the fields of {self.target.key} that the plan would set"

    def dry_run(self, cluster: Cluster) -> bool:
        return bool(self.target.uid and cluster.patch(self.target.key, self.changes, status=self.status, dry_run=True))

    def inverse(self, applied: Applied) -> Iterator[Step | Irreversible]:
        key, present = self.target.key, applied.cluster.get(self.target.key)
        if present is None or absence(self.target, present):
            yield Irreversible("{} was deleted or replaced after the run.", key)
        elif self.before is None or agrees(present, self.before):
            return
        elif key.kind == kinds.INSTALL_PLAN and Fields(present).at("status").text("phase") != "RequiresApproval":
            yield Irreversible("OLM has already run {}, and an install cannot be reversed.", key)
        elif not agrees(present, self.changes):
            yield Irreversible("{} was changed again after the run, so it is left as it is.", key)
        elif stale_owner(applied.cluster, self.before, key.namespace):
            yield Irreversible(
                "The earlier owner reference of {} is not restored, because no object has that UID.", key
            )
        else:
            yield Patch(
                ref_of(present), self.before, self.changes, self.status, why="Restores the values from before the run."
            )

    def overwrites(self) -> Iterable[Key]:
        return (self.target.key,)

    def forbidden(self) -> str:
        metadata = Fields(self.changes).at("metadata").raw
        if self.target.key.kind == kinds.CSV and "annotations" in metadata:
            return "annotates a CSV (that would restart the operator's pods)"
        labels = metadata.get("labels", {})
        unmanaged = labels is None or labels.get(names.MANAGED, "true") != "true"
        return f"removes the label {names.MANAGED} (OLM needs it to see the object)" if unmanaged else ""

    def permissions(self) -> Iterable[Access]:
        return access("get", self.target.key), access("patch", self.target.key, "status" if self.status else "")

    def describe(self) -> str:
        return f"Patch {'the status of ' if self.status else ''}{self.target.key}"

    def diff(self) -> list[str]:
        return diff_lines(
            _set_fields(self.before or {}), self.changes if self.before is None else _set_fields(self.changes)
        )

    def kubectl(self) -> str:
        patch = shell.patch(self.target.key, self.changes, status=self.status)
        return shell.only_if(Exists(self.target).kubectl(), patch) if self.if_present else patch


def _set_fields(changes: Json) -> Json:
    """An empty value stays, as it is what a component label has."""
    values = ((name, _set_fields(value) if isinstance(value, dict) else value) for name, value in changes.items())
    return {name: value for name, value in values if value not in (None, {})}

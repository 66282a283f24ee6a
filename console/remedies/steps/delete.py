from collections.abc import Iterable, Iterator

from console.model import kinds
from console.model.cluster import Access, Cluster
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key
from console.model.record import Ref
from console.model.text import one_line
from console.remedies.conditions import Exists
from console.remedies.documents import absence, is_deleting, ref_of, restorable
from console.remedies.permissions import accesses
from console.remedies.steps.context import Changed, StepContext, retry_on_conflict
from console.remedies.steps.create import Create
from console.remedies.steps.step import Applied, Irreversible, Step, StepType
from console.remedies.wording import shell


class Delete(StepType, frozen=True):
    """It returns once the object is gone. Its spec must be as planned, since undo restores that."""

    DELETES = True
    document: Json
    orphan: bool = False
    if_present: bool = False  # Otherwise a successor under the same name stops the run.
    restorable: bool = True  # False for what undo should leave to OLM, such as a Job or a failed plan.
    wait: bool = True

    @property
    def target(self) -> Ref:
        return ref_of(self.document)

    def subject(self) -> Ref:
        return self.target

    def required(self) -> Ref | None:
        return self.target if self.target.uid and not self.if_present else None

    def apply(self, context: StepContext) -> None:
        target = context.resolve(self.target)

        def attempt() -> None:
            document = context.cluster.get(target.key)
            if document is None or (ref_of(document) != target and (self.if_present or context.resumed)):
                return
            if ref_of(document) != target or not is_deleting(document):
                if fault := absence(target, document) or self.edited(document):
                    raise Changed(fault)
                version = document["metadata"]["resourceVersion"] if self.restorable else ""
                context.delete(target, version, "Orphan" if self.orphan else "Background")

        retry_on_conflict(target.key, attempt)
        if self.wait:
            context.wait_until_gone(target)

    def edited(self, document: Json) -> str:
        planned, present = (
            Fields(version).at("metadata").number("generation") for version in (self.document, document)
        )
        return f"{self.target.key} was edited" if self.restorable and planned and planned != present else ""

    def dry_run(self, cluster: Cluster) -> bool:
        if self.target.uid:
            cluster.delete(self.target.key, uid=self.target.uid, dry_run=True)
        return bool(self.target.uid)

    def inverse(self, applied: Applied) -> Iterator[Step]:
        if self.restorable and Exists(self.target).unmet(applied.cluster):
            yield Create(restorable(self.document), if_absent=True, why="It was deleted.")

    def overwrites(self) -> Iterable[Key]:
        return (self.target.key,)

    def irreversible(self) -> Irreversible | None:
        lost = "{}, if left unused: only the backup keeps that." if self.unless else "{}, which only the backup keeps."
        words = "The UID of {}." if self.restorable else lost
        return Irreversible(words, self.target.key) if self.target.uid else None

    def forbidden(self) -> str:
        holds_data = self.target.key.kind in (kinds.CRD, kinds.NAMESPACE) or self.target.key.kind not in KINDS
        return "deletes a CRD, a custom resource, a namespace or a volume" if holds_data else ""

    def permissions(self) -> Iterable[Access]:
        return accesses(self.target.key, "get", "delete")

    def describe(self) -> str:
        return f"Delete {self.target.key}" + (", keeping what it owns" if self.orphan else "")

    def diff(self) -> list[str]:
        return [one_line(f"-{self.target.key}" + (f", UID {self.target.uid}" if self.target.uid else ""))]

    def kubectl(self) -> str:
        options = ["--cascade=orphan"] * self.orphan + ["--wait=false"] * (not self.wait)
        deletion = shell.kubectl("delete", self.target.key, *options, "--ignore-not-found")
        return (
            shell.only_if(Exists(self.target).kubectl(), deletion) if self.if_present and self.target.uid else deletion
        )

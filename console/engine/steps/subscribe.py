from collections.abc import Iterable

from msgspec import field

from console.engine import shell
from console.engine.conditions import Exists
from console.engine.documents import agrees, diff_lines, is_deleting, owners_of, project, ref_of
from console.engine.permissions import accesses
from console.engine.steps.context import StepContext, retry_on_conflict
from console.engine.steps.create import Create
from console.engine.steps.step import Applied, Irreversible, Step, StepType
from console.model.cluster import Access, Cluster
from console.model.fields import Json
from console.model.parsing import key_of
from console.model.record import Ref

PIN: Json = {"spec": {"startingCSV": None, "installPlanApproval": None}}


class Subscribe(StepType, frozen=True):
    """Create a pinned Subscription or, if whoever manages it was quicker, pin theirs."""

    document: Json
    wait_for_manager: float = field(default=0, name="patience")
    theirs_only: bool = False  # Create nothing.

    @property
    def target(self) -> Ref:
        return Ref(key_of(self.document))

    @property
    def pin(self) -> Json:
        return project(self.document, PIN)

    def subject(self) -> Ref:
        return self.target

    def apply(self, context: StepContext) -> None:
        key, cluster = self.target.key, context.cluster
        if self.wait_for_manager:
            what = f"its manager to re-create {key}"
            context.pacer.wait(what, lambda: Exists(self.target).unmet(cluster), self.wait_for_manager, optional=True)

        def attempt() -> None:
            existing = cluster.get(key)
            if existing and not is_deleting(existing):
                context.uid = ref_of(existing).uid
                context.patch(key, lambda document: None if agrees(document or {}, self.pin) else self.pin)
                context.add_owners(ref_of(existing), owners_of(self.document))
            elif not self.theirs_only:
                if existing:
                    context.wait_until_gone(ref_of(existing))
                context.create(self.document)

        retry_on_conflict(key, attempt)

    def dry_run(self, cluster: Cluster) -> bool:
        if self.theirs_only:
            return bool(cluster.patch(self.target.key, self.pin, dry_run=True))
        return Create(self.document, why="").dry_run(cluster)

    def inverse(self, applied: Applied) -> Iterable[Step | Irreversible]:
        # With no UID, only the run's label counts: a Subscription that was merely pinned is its manager's.
        return Create(self.document, why="").inverse(applied._replace(uid=""))

    def permissions(self) -> Iterable[Access]:
        return accesses(self.target.key, "get", "create", "patch")

    def describe(self) -> str:
        key, csv = self.target.key, self.pin["spec"]["startingCSV"]
        return f"Pin {key} to {csv} if it has been re-created" if self.theirs_only else f"Create {key}, pinned to {csv}"

    def diff(self) -> list[str]:
        return diff_lines({}, self.pin if self.theirs_only else self.document)

    def kubectl(self) -> str:
        theirs, pin = Exists(self.target).kubectl(), shell.patch(self.target.key, self.pin)
        choice = shell.only_if(theirs, pin if self.theirs_only else f"{pin}\nelse\n{shell.create(self.document)}")
        return (
            f"{shell.wait(theirs, self.wait_for_manager, optional=True)}\n{choice}" if self.wait_for_manager else choice
        )

"""What a step works with: the cluster, a way to wait, and writes that cannot hit the wrong object."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from console.engine.conditions import Gone
from console.engine.documents import absence, owners_of, ref_of, with_metadata
from console.engine.pacing import Pacer
from console.engine.updates import DependentsListed, Stop
from console.model import kinds, names
from console.model.cluster import Cluster, Propagation
from console.model.errors import ApiError
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of, parse_record
from console.model.record import Owner, Ref
from console.olm.v0.owner import owner_reference

T = TypeVar("T")

_DELETION = 180.0
_CONFLICTS = 20  # OLM rewrites the status of a stuck object several times a second.


class Changed(Stop):
    def __init__(self, fault: str) -> None:
        super().__init__(f"The cluster changed after the plan was made: {fault}. That object was not modified.")


@dataclass
class StepContext:
    """A step reads from `cluster`, and writes through the methods, which keep `wrote` true to what was sent."""

    cluster: Cluster
    pacer: Pacer
    run: str
    created: dict[Key, str]  # The UIDs that earlier steps recorded.
    dependents: Mapping[str, tuple[Ref, ...]]  # By their owner's UID, as noted in the journal.
    record: Callable[[DependentsListed], None]
    guard: Callable[[], None]  # Called just before each write. It raises if the write must not be sent.
    resumed: bool  # The step was begun before, so its write may have landed.
    wrote: bool = False
    uid: str = ""  # For the journal: of the object that the step created, or found in its place.
    damage: str = ""  # For the journal: what the step found to have been lost.

    def resolve(self, target: Ref) -> Ref:
        if not (uid := target.uid or self.created.get(target.key, "")):
            raise Stop(f"{target.key} was not modified, because the plan does not record its UID.")
        return Ref(target.key, uid)

    def wait_until_gone(self, target: Ref) -> None:
        self.pacer.wait(f"{target.key} to be deleted", lambda: Gone(target).unmet(self.cluster), _DELETION)

    def create(self, document: Json) -> None:
        """Labelled with the run, so that undo knows it from an object of that name that someone else made."""
        labels = Fields(document).at("metadata").mapping("labels") | {names.RUN: self.run}
        owners = self._live_owners(owners_of(document), key_of(document).namespace)
        marked = with_metadata(document, labels=labels, ownerReferences=owners)
        self.uid = ref_of(self._send(lambda: self.cluster.create(marked))).uid

    def note_dependents(self, owner: Ref, dependents: list[Ref]) -> None:
        """Once their owner is deleted, only the journal tells that they were its own."""
        if dependents:
            self.record(DependentsListed(self.pacer.clock.now(), owner.uid, tuple(dependents)))

    def delete(self, target: Ref, version: str = "") -> None:
        """What the object owns is kept. A pod is the exception, as some operators rely on its lock going with it."""
        key, uid = target
        propagation: Propagation = "Background" if key.kind == kinds.POD else "Orphan"
        self._send(lambda: self.cluster.delete(key, uid=uid, resource_version=version, propagation=propagation))

    def patch(self, key: Key, changes_for: Callable[[Json | None], Json | None], *, status: bool = False) -> None:
        """Read, decide, and patch that very version. A status patch ignores the UID, but not the version."""

        def attempt() -> None:
            document = self.cluster.get(key)
            if (changes := changes_for(document)) and document:
                guard = {"uid": ref_of(document).uid, "resourceVersion": document["metadata"]["resourceVersion"]}
                guarded = changes | {"metadata": Fields(changes).at("metadata").raw | guard}
                self._send(lambda: self.cluster.patch(key, guarded, status=status))

        retry_on_conflict(key, attempt)

    def add_owners(self, target: Ref, references: list[Json]) -> None:
        """In place of any of the same name."""

        def changes_for(document: Json | None) -> Json | None:
            if document is None or absence(target, document):
                return None
            present, live = owners_of(document), self._live_owners(references, target.key.namespace)
            owners = list({(owner.get("kind"), owner.get("name")): owner for owner in (*present, *live)}.values())
            same = [owner.get("uid") for owner in owners] == [owner.get("uid") for owner in present]
            return None if same else {"metadata": {"ownerReferences": owners}}

        self.patch(target.key, changes_for)

    def _live_owners(self, references: list[Json], namespace: str) -> list[Json]:
        """Each with the UID that its owner has now. One whose owner is gone would get the object collected."""
        live = []
        for reference in references:
            owner = Owner.parse(Fields(reference), namespace)
            if not owner.known:
                live.append(reference)
            elif fresh := owner_reference(owner.key, lambda key: parse_record(self.cluster.get(key))):
                live.append(reference | {"uid": fresh["uid"]})
        return live

    def _send(self, write: Callable[[], T]) -> T:
        """Only a 4xx proves that nothing was written. After a timeout or a 5xx, the write may have landed."""
        self.guard()
        before, self.wrote = self.wrote, True
        try:
            return write()
        except ApiError as error:
            self.wrote = before or not 400 <= error.status < 500
            raise


def retry_on_conflict(key: Key, attempt: Callable[[], None]) -> None:
    """Each attempt reads afresh, so one that lost a race sees what won it."""
    for _ in range(_CONFLICTS):
        try:
            return attempt()
        except ApiError as error:
            if error.status not in (404, 409):
                raise
            last = error
    raise Stop(f"Could not update {key} after {_CONFLICTS} attempts: {last.message}")

"""What a step has to work with: the cluster, a way to wait, and a write that cannot hit the wrong object."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from console.model.cluster import Cluster
from console.model.errors import ApiError
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.record import Owner, Ref
from console.reconcile.owner import owner_reference
from console.remedies.conditions import Gone
from console.remedies.documents import owners_of, ref_of
from console.remedies.engine.judging import absence, unmet
from console.remedies.engine.updates import Stop

_DELETION = 180.0
_CONFLICTS = 20  # OLM rewrites the status of a stuck object several times a second.


class Awaiting(Protocol):
    def __call__(
        self, what: str, unmet: Callable[[], str], timeout: float, *, optional: bool = False, hold: float = 0
    ) -> bool: ...


class Done(NamedTuple):
    wrote: bool
    uid: str = ""


class Changed(Stop):
    def __init__(self, fault: str) -> None:
        super().__init__(f"The cluster changed after the plan was made: {fault}. That object was not touched.")


class Hands(NamedTuple):
    cluster: Cluster
    wait: Awaiting
    made: dict[Key, str]  # The UIDs of what this run has created.
    again: bool  # The step was begun before, so its write may have landed.

    def resolve(self, target: Ref) -> Ref:
        if not (uid := target.uid or self.made.get(target.key, "")):
            raise Stop(f"The plan has no UID for {target.key}, so it will not be written to.")
        return Ref(target.key, uid)

    def await_gone(self, target: Ref) -> None:
        self.wait(f"{target.key} to go", lambda: unmet(self.cluster, Gone(target)), _DELETION)

    def amend(self, key: Key, changes_for: Callable[[Json | None], Json | None], *, status: bool = False) -> bool:
        """Read, decide, and patch that very version. A status patch ignores the UID, but not the version."""

        def attempt() -> bool:
            document = self.cluster.get(key)
            changes = changes_for(document)
            if document is None or not changes:
                return False
            guard = {"uid": ref_of(document).uid, "resourceVersion": document["metadata"]["resourceVersion"]}
            metadata = Fields(changes).at("metadata").raw | guard
            self.cluster.patch(key, changes | {"metadata": metadata}, status=status)
            return True

        return despite_conflicts(key, attempt)

    def adopt(self, target: Ref, references: list[Json]) -> bool:
        """Give the target these owners, in place of any of the same name."""

        def changes_for(document: Json | None) -> Json | None:
            if document is None or absence(target, document):
                return None
            present = owners_of(document)
            live = self.live_owners(references, target.key.namespace)
            owners = list({(each.get("kind"), each.get("name")): each for each in (*present, *live)}.values())
            same = [each.get("uid") for each in owners] == [each.get("uid") for each in present]
            return None if same else {"metadata": {"ownerReferences": owners}}

        return self.amend(target.key, changes_for)

    def live_owners(self, references: list[Json], namespace: str) -> list[Json]:
        """Each with the UID that its owner has now. One whose owner is gone would get the object collected."""
        live = []
        for reference in references:
            owner = Owner.parse(Fields(reference), namespace)
            if not owner.known:
                live.append(reference)
            elif fresh := owner_reference(owner.key, lambda key: parse_record(self.cluster.get(key))):
                live.append(reference | {"uid": fresh["uid"]})
        return live


def despite_conflicts(key: Key, attempt: Callable[[], bool]) -> bool:
    """Each attempt reads afresh, so one that lost a race sees what won it."""
    for _ in range(_CONFLICTS):
        try:
            return attempt()
        except ApiError as error:
            if error.status not in (404, 409):
                raise
            last = error
    raise Stop(f"{key} could not be written in {_CONFLICTS} attempts: {last.message}")

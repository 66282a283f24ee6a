from collections.abc import Iterable

from console.engine import shell
from console.engine.conditions import Exists
from console.engine.documents import diff_lines
from console.engine.permissions import accesses
from console.engine.steps.context import StepContext
from console.engine.steps.step import Applied, Step, StepType
from console.model.cluster import Access, Cluster
from console.model.fields import Json
from console.model.kinds import Key
from console.model.record import Ref


class Adopt(StepType, frozen=True):
    """Add an owner reference, with the UID that the owner has by then. A target that is gone is skipped.

    Here a target without a UID is whichever object has the name, as for a CSV that OLM has just reinstalled.
    """

    target: Ref
    owner: Json  # The reference, but for its UID.

    def subject(self) -> Ref:
        return self.target

    def apply(self, context: StepContext) -> None:
        context.add_owners(self.target, [self.owner])

    def dry_run(self, cluster: Cluster) -> bool:
        present = cluster.get(self.target.key)
        # The owner may not exist yet, and the server checks only that a reference has some UID.
        changes = {"metadata": {"ownerReferences": [self.owner | {"uid": "dry-run"}]}}
        return bool(present and cluster.patch(self.target.key, changes, dry_run=True))

    def inverse(self, applied: Applied) -> Iterable[Step]:
        """None: it only ever restores a reference that an orphaning delete removed."""
        return ()

    def overwrites(self) -> Iterable[Key]:
        return (self.target.key,)

    def permissions(self) -> Iterable[Access]:
        return accesses(self.target.key, "get", "patch")

    def describe(self) -> str:
        return f"Make {self.owner.get('name')} the owner of {self.target.key}"

    def diff(self) -> list[str]:
        return diff_lines({}, {"ownerReferences": [self.owner | {"uid": "(the owner's current UID)"}]})

    def kubectl(self) -> str:
        return shell.only_if(Exists(self.target).kubectl(), shell.set_owners(self.target.key, [self.owner]))

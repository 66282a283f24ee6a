from collections.abc import Iterable

from console.engine.documents import csv_reference
from console.engine.permissions import access
from console.engine.steps.adopt import Adopt
from console.engine.steps.context import StepContext
from console.engine.steps.plan_edits import object_of
from console.engine.steps.step import Applied, Step, StepType
from console.model import kinds
from console.model.cluster import Access, Cluster
from console.model.errors import ApiError
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.record import Ref
from console.model.subscription import InstallPlan
from console.model.text import listing, one_line


class AdoptPlanned(StepType, frozen=True):
    """Make a CSV the owner of the objects of these kinds in its InstallPlan, as OLM would have, had it applied them.

    The plan names them, so no Secret is ever listed, and none reaches the backup or the journal.
    """

    csv: Key
    of_kinds: tuple[str, ...]
    known: tuple[Key, ...] = ()  # Those that an earlier plan names, for the review and the script.
    also: tuple[Key, ...] = ()  # Whether or not a plan names them.

    def apply(self, context: StepContext) -> None:
        records = map(parse_record, context.cluster.list(kinds.INSTALL_PLAN, self.csv.namespace))
        plans = (plan for plan in records if isinstance(plan, InstallPlan) and plan.approved)
        steps = (step for plan in plans for step in plan.steps if step.resolving == self.csv.name)
        planned = (object_of(step.kind, step.name, self.csv.namespace) for step in steps)
        for key in dict.fromkeys((*(key for key in planned if key.kind in self.of_kinds), *self.also)):
            try:
                context.add_owners(Ref(key), [csv_reference(self.csv.name)])
            except ApiError as error:
                # Without an owner it works as before, and only outlives an uninstall.
                if error.status != 403:
                    raise

    def _adoptions(self) -> list[Adopt]:
        return [Adopt(Ref(key), csv_reference(self.csv.name), why="") for key in (*self.known, *self.also)]

    def dry_run(self, cluster: Cluster) -> bool:
        """Not of a Secret, which the user need not be allowed to read."""
        return sum(adopt.dry_run(cluster) for adopt in self._adoptions() if adopt.target.key.kind != kinds.SECRET) > 0

    def inverse(self, applied: Applied) -> Iterable[Step]:
        return ()

    def permissions(self) -> Iterable[Access]:
        return (access("list", Key(kinds.INSTALL_PLAN, self.csv.namespace, "")),)

    def describe(self) -> str:
        return f"Make {self.csv.name} the owner of the {listing(f'{kind}s' for kind in self.of_kinds)} from its bundle"

    def diff(self) -> list[str]:
        return [one_line(f"+ownerReferences of {key}: {self.csv.name}") for key in (*self.known, *self.also)]

    def kubectl(self) -> str:
        return "\n".join(adopt.kubectl() for adopt in self._adoptions()) or "true"

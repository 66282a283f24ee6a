from collections.abc import Collection, Iterable, Iterator
from typing import Self

from console.analysis.pending import is_unapproved
from console.engine import shell
from console.engine.conditions import Exists
from console.engine.documents import absence
from console.engine.permissions import access
from console.engine.steps.context import Changed, StepContext
from console.engine.steps.plan_edits import PlanEdits, carried_by, without_csvs
from console.engine.steps.replan import replanning
from console.engine.steps.step import Applied, Step, StepType
from console.model.cluster import Access, Cluster
from console.model.fields import Json
from console.model.parsing import parse_record
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing, one_line


class TrimPlan(StepType, frozen=True):
    """Take CSVs out of an InstallPlan that waits for approval. Its steps may hold Secrets, so none is stored here."""

    plan: Ref
    removed: tuple[str, ...]
    remaining: tuple[str, ...]

    @classmethod
    def of(cls, plan: InstallPlan, csvs: Collection[str], why: str) -> Self:
        return cls(plan.ref, tuple(sorted(csvs)), tuple(csv for csv in plan.csv_names if csv not in csvs), why=why)

    def subject(self) -> Ref:
        return self.plan

    def apply(self, context: StepContext) -> None:
        def trimmed(document: Json | None) -> Json | None:
            plan = parse_record(document)
            if not document or absence(self.plan, document) or not isinstance(plan, InstallPlan):
                return None
            if carried_by(plan).isdisjoint(self.removed):
                return None
            if not is_unapproved(plan):
                raise Changed(f"someone approved {plan.key} while it still contained {listing(self.removed)}")
            return {"status": without_csvs(document, self.removed)}

        def renamed(document: Json | None) -> Json | None:
            return {"spec": {"clusterServiceVersionNames": list(self.remaining)}} if trimmed(document) else None

        context.patch(self.plan.key, trimmed, status=True)
        context.patch(self.plan.key, renamed)

    def dry_run(self, cluster: Cluster) -> bool:
        changes = {"status": without_csvs(cluster.get(self.plan.key) or {}, self.removed)}
        return bool(cluster.patch(self.plan.key, changes, status=True, dry_run=True))

    def inverse(self, applied: Applied) -> Iterator[Step]:
        """OLM makes a new plan for those that were taken out."""
        subscriptions = applied.view.all(Subscription, self.plan.key.namespace)
        yield from replanning((found for found in subscriptions if found.current_csv in self.removed), [self.plan])

    def permissions(self) -> Iterable[Access]:
        return access("get", self.plan.key), access("patch", self.plan.key), access("patch", self.plan.key, "status")

    def describe(self) -> str:
        return f"Remove {listing(self.removed)} from {self.plan.key}"

    def diff(self) -> list[str]:
        return [one_line(f"-status.plan: the steps of {csv}") for csv in self.removed]

    def kubectl(self) -> str:
        edits = PlanEdits(leave_out=self.removed).kubectl(self.plan.key.namespace, list(self.remaining))
        return shell.only_if(Exists(self.plan).kubectl(), "\n".join((f"plan={shell.word(self.plan.key.name)}", *edits)))

from collections.abc import Callable, Iterable, Iterator

from console.engine import shell
from console.engine.documents import approvers, named_document, with_metadata
from console.engine.permissions import access, accesses
from console.engine.refusal import Refused
from console.engine.steps.approve import Approve
from console.engine.steps.context import StepContext
from console.engine.steps.create import Create
from console.engine.steps.delete import Delete
from console.engine.steps.step import Applied, Step, StepType
from console.model import kinds
from console.model.cluster import Access, Cluster
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key
from console.model.text import listing, one_line
from console.olm.v0.copies import component_label

_WATCHED_FOR = 3.0  # An approver that is slower than this is unlikely to come between OLM's plan and our edit.
_WAITING = {"status": {"phase": "RequiresApproval", "catalogSources": []}}


class ProbeApprover(StepType, frozen=True):
    """Create an InstallPlan with no steps, which OLM never runs, and refuse to go on if something approves it."""

    subscription: Key
    package: str
    csv: str

    @property
    def key(self) -> Key:
        return Key(kinds.INSTALL_PLAN, self.subscription.namespace, f"olmconsole-probe-{self.subscription.name}"[:253])

    @property
    def document(self) -> Json:
        """With the owner and label of a real one. Its generation is the lowest, so OLM prunes no other for it."""
        owner = {"apiVersion": KINDS[kinds.SUBSCRIPTION].api_version, "kind": kinds.SUBSCRIPTION}
        labels, owners = (
            {component_label(self.package, self.key.namespace): ""},
            [owner | {"name": self.subscription.name}],
        )
        spec = {"approval": "Manual", "approved": False, "clusterServiceVersionNames": [self.csv]}
        return with_metadata(named_document(self.key), labels=labels, ownerReferences=owners) | {"spec": spec}

    def repeats(self, remaining: Callable[[], list[Step]]) -> bool:
        return any(isinstance(step, Approve) for step in remaining())

    def apply(self, context: StepContext) -> None:
        cluster, approved = context.cluster, Fields(None)

        def unapproved() -> str:
            nonlocal approved
            present = Fields(cluster.get(self.key))
            approved = present if present.at("spec").flag("approved") else approved
            return "" if approved else "it has not been approved so far"

        self._remove(context)
        Create(self.document, why="").apply(context)
        context.patch(self.key, lambda _: _WAITING, status=True)
        context.pacer.wait(
            "a few seconds, to see whether another tool approves an empty test InstallPlan",
            unapproved,
            _WATCHED_FOR,
            optional=True,
        )
        self._remove(context)
        context.wrote, context.uid = False, ""
        if approved:
            raise Refused(
                f"Another tool approves InstallPlans in namespace {self.key.namespace} automatically (field "
                f"manager: {listing(approvers(approved.raw)) or '(none)'}). It would approve the InstallPlan "
                "before olmconsole can protect your CRDs, ConfigMaps and Secrets from being overwritten.",
                "Pause that tool, then try again.",
            )

    def _remove(self, context: StepContext) -> None:
        for removal in self.removal(context.cluster.get(self.key)):
            removal.apply(context)

    def dry_run(self, cluster: Cluster) -> bool:
        return Create(self.document, why="").dry_run(cluster)

    def inverse(self, applied: Applied) -> Iterator[Step]:
        yield from self.removal(applied.cluster.get(self.key))

    def removal(self, present: Json | None) -> list[Step]:
        """For one that a kill has left."""
        why = "The run created this InstallPlan to test whether another tool approves InstallPlans."
        return [Delete(present, if_present=True, restorable=False, why=why)] if present else []

    def permissions(self) -> Iterable[Access]:
        return *accesses(self.key, "get", "create", "delete"), access("patch", self.key, "status")

    def describe(self) -> str:
        return f"Check that no other tool approves InstallPlans in namespace {self.key.namespace}"

    def diff(self) -> list[str]:
        return [one_line(f"+{self.key}, an empty test InstallPlan that is deleted after {_WATCHED_FOR:g} seconds")]

    def kubectl(self) -> str:
        lines = (
            shell.create(with_metadata(self.document, ownerReferences=None)),
            shell.patch(self.key, _WAITING, status=True),
            f"sleep {_WATCHED_FOR:g}; approved={shell.field(self.key, '.spec.approved')}",
            shell.delete(self.key, ()),
            '[ "$approved" != true ] || { echo "Something else approves InstallPlans here. Pause it." >&2; exit 1; }',
        )
        return "\n".join(lines)

from collections.abc import Iterable

from console.model import kinds
from console.model.cluster import Access, Cluster
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.parsing import key_of, parse_record
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.remedies.conditions import Gone
from console.remedies.documents import diff_lines
from console.remedies.engine.updates import Stop
from console.remedies.permissions import access, accesses
from console.remedies.steps.context import StepContext
from console.remedies.steps.step import Applied, Irreversible, StepType
from console.remedies.wording import shell

APPROVED: Json = {"spec": {"approved": True}}
_UNRESOLVED = {"status": dict.fromkeys(("installedCSV", "currentCSV", "state", "installPlanRef", "installplan"))}
_PROBLEMS = ("ResolutionFailed", "BundleUnpackFailed", "InstallPlanFailed", "BundleUnpacking")


class Approve(StepType, frozen=True):
    """Approve the new InstallPlan that installs these CSVs and nothing else, and wait until they exist."""

    namespace: str
    csvs: dict[str, str]  # By the name of the Subscription that is pinned to each.
    old_plans: tuple[str, ...]  # Their UIDs.
    timeout: float = 660  # OLM gives a bundle ten minutes to unpack.

    def apply(self, context: StepContext) -> None:
        context.pacer.wait(f"OLM to reinstall {listing(self.csvs.values())}", lambda: self._poll(context), self.timeout)

    def _key(self, kind: str, name: str = "") -> Key:
        return Key(kind, self.namespace, name)

    def _poll(self, context: StepContext) -> str:
        cluster = context.cluster
        absent = [name for name in self.csvs.values() if not cluster.get(self._key(kinds.CSV, name))]
        if not absent:
            return ""
        plans: dict[Key, None] = {}
        for name, csv in self.csvs.items():
            subscription = parse_record(cluster.get(self._key(kinds.SUBSCRIPTION, name)))
            if not isinstance(subscription, Subscription):
                return f"Subscription {name} does not exist"
            if csv not in absent:
                continue
            if not subscription.current_csv:
                if raised := next(filter(None, map(subscription.raised, _PROBLEMS)), None):
                    return f"{raised.type}: {raised.message or raised.reason}"
                return f"Subscription {name} has no InstallPlan yet"
            plan = subscription.plan
            if subscription.current_csv != csv or not plan or plan.uid in self.old_plans or not cluster.get(plan.key):
                self._resolve_again(subscription, csv, context)
                return f"OLM is resolving Subscription {name} again"
            plans[plan.key] = None
        for key in plans:
            context.patch(key, self._approval)
        return f"{listing(absent)} not created yet"

    def _resolve_again(self, subscription: Subscription, csv: str, context: StepContext) -> None:
        """OLM resolves nothing for a Subscription that waits for a plan, even a wrong one or one that is gone.

        It may have chosen before the pin was set. Or, as it writes a status by name, a sync that began with the
        deleted Subscription may have left that one's status on the new one.
        """
        if subscription.starting_csv != csv:
            raise Stop(
                f"{subscription.key} is going to {subscription.current_csv}, not {csv}: whoever manages it removed the "
                "pin. Nothing was approved. Pause that manager before you go on."
            )

        def changes_for(document: Json | None) -> Json | None:
            arrived = context.cluster.get(self._key(kinds.CSV, csv))
            return _UNRESOLVED if parse_record(document) == subscription and not arrived else None

        context.patch(subscription.key, changes_for, status=True)

    def _approval(self, document: Json | None) -> Json | None:
        plan = parse_record(document)
        if not isinstance(plan, InstallPlan):
            return None
        if plan.phase == "Failed":
            reasons = (condition.message for condition in plan.conditions if condition.message)
            raise Stop(f"{plan.key} failed: {next(reasons, plan.message)}")
        if plan.approved or plan.phase != "RequiresApproval":
            return None
        carried = {*plan.csv_names, *(lookup.csv for lookup in plan.lookups), *(step.resolving for step in plan.steps)}
        if others := sorted(carried - {"", *self.csvs.values()}):
            raise Stop(
                f"{plan.key} would also install {listing(others)}, so it was not approved. "
                "If you want that too, approve it yourself and resume. Undo needs no plan."
            )
        return APPROVED

    def dry_run(self, cluster: Cluster) -> bool:
        """The plan does not exist yet, so an older one stands in for it before the admission controllers."""
        older = cluster.list(kinds.INSTALL_PLAN, self.namespace)
        return bool(older and cluster.patch(key_of(older[0]), APPROVED, dry_run=True))

    def inverse(self, applied: Applied) -> Iterable[Irreversible]:
        return (Irreversible("The install of {}.", self._key(kinds.CSV, name)) for name in self.csvs.values())

    def permissions(self) -> Iterable[Access]:
        statuses = (access("patch", self._key(kinds.SUBSCRIPTION, name), "status") for name in self.csvs)
        return *accesses(self._key(kinds.INSTALL_PLAN), "get", "list", "patch"), *statuses

    def describe(self) -> str:
        return f"Approve the plan that reinstalls {listing(self.csvs.values())}"

    def diff(self) -> list[str]:
        return diff_lines({"spec": {"approved": False}}, APPROVED)

    def kubectl(self) -> str:
        return "\n".join(self._approve_for(name, csv) for name, csv in self.csvs.items())

    def _approve_for(self, subscription: str, csv: str) -> str:
        reference = shell.field(self._key(kinds.SUBSCRIPTION, subscription), ".status.installPlanRef.name")
        plan = f'{KINDS[kinds.INSTALL_PLAN].resource} "$plan" -n {shell.word(self.namespace)}'
        allowed = "|".join(map(shell.word, self.csvs.values()))
        refusal = 'echo "Not approved: $plan would also install $csv." >&2; exit 1'
        lines = (
            shell.wait(f'plan={reference} && [ -n "$plan" ]', self.timeout, optional=False),
            f"csvs=$(kubectl get {plan} -o 'jsonpath={{.spec.clusterServiceVersionNames[*]}}')",
            f'for csv in $(echo "$csvs"); do case "$csv" in {allowed}) ;; *) {refusal};; esac; done',
            f"kubectl patch {plan} --type=merge -p {shell.word(shell.as_json(APPROVED))}",
        )
        return shell.only_if(Gone(Ref(self._key(kinds.CSV, csv))).kubectl(), "\n".join(lines))

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec import structs

from console.analysis.pending import is_unapproved
from console.analysis.reruns import DONE
from console.engine import shell
from console.engine.conditions import Gone
from console.engine.documents import approvers, diff_lines
from console.engine.permissions import access, accesses
from console.engine.steps.context import StepContext
from console.engine.steps.kept import Kept, repair_overwrites
from console.engine.steps.plan_edits import PLAN, PlanEdits, carried_by
from console.engine.steps.step import Applied, Irreversible, StepType
from console.engine.updates import Stop
from console.model import kinds, names
from console.model.cluster import Access, Cluster
from console.model.fields import Json
from console.model.kinds import Key
from console.model.parsing import key_of, parse_record
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.olm.messages import parse_resolution_error

APPROVED: Json = {"spec": {"approved": True}}
_UNRESOLVED = {"status": dict.fromkeys(("installedCSV", "currentCSV", "state", "installPlanRef", "installplan"))}
_PROBLEMS = ("BundleUnpacking", "BundleUnpackFailed", "ResolutionFailed", "InstallPlanFailed")
_POLL = 0.25  # Until the plan is edited, another approver can have OLM run it as it is.
_STALE_CACHE = "lister caches incoherent"  # In a ResolutionFailed that the next sync clears.


class Approve(StepType, frozen=True):
    """Approve the new InstallPlan that installs these CSVs and nothing else, and wait until it has run."""

    namespace: str
    csvs: dict[str, str]  # By the name of the Subscription that is pinned to each.
    old_plans: tuple[str, ...]  # Their UIDs.
    timeout: float = 660  # OLM gives a bundle ten minutes to unpack.
    edits: PlanEdits = PlanEdits()
    kept: tuple[Kept, ...] = ()

    def apply(self, context: StepContext) -> None:
        what, failure = f"OLM to install {listing(self.csvs.values())}", partial(self._failure, context.cluster)
        context.pacer.wait(what, lambda: self._poll(context), self.timeout, failure=failure, poll=_POLL)
        harm = (
            repair_overwrites(plan, self.csvs.values(), self.edits, self.kept, context)
            for plan in self._approved_by_others(context)
        )
        context.damage = " ".join(filter(None, harm))

    def _approved_by_others(self, context: StepContext) -> Iterator[InstallPlan]:
        for document in context.cluster.list(kinds.INSTALL_PLAN, self.namespace):
            plan = parse_record(document)
            if isinstance(plan, InstallPlan) and plan.approved and plan.uid not in self.old_plans:
                # A run that an earlier release began did not label the plan that it approved.
                ours = names.RUN in plan.meta.labels or (context.resumed and approvers(document) == ["olmconsole"])
                if not ours and not carried_by(plan).isdisjoint(self.csvs.values()):
                    yield plan

    def _key(self, kind: str, name: str = "") -> Key:
        return Key(kind, self.namespace, name)

    def _poll(self, context: StepContext) -> str:
        cluster = context.cluster
        absent = [name for name in self.csvs.values() if not cluster.get(self._key(kinds.CSV, name))]
        if not absent:
            return self._unapplied(cluster) or self._link(context) or self._release_held_back(context)
        plans: dict[Key, None] = {}
        for name, csv in self.csvs.items():
            subscription = parse_record(cluster.get(self._key(kinds.SUBSCRIPTION, name)))
            if not isinstance(subscription, Subscription):
                return f"Subscription {name} does not exist"
            if csv not in absent:
                continue
            if subscription.manual and subscription.starting_csv != csv:
                # GitOps has put its own version back. While the Subscription is Manual, that installs nothing.
                context.patch(subscription.key, partial(_pinning, csv))
                return f"the tool that manages Subscription {name} keeps changing its startingCSV"
            if not subscription.current_csv:
                # OLM may not resolve again until something writes to a Subscription.
                if not subscription.raised("BundleUnpacking") and self._is_about_deleted_csv(subscription, cluster):
                    context.patch(subscription.key, lambda _: {"status": {"conditions": None}}, status=True)
                if raised := next(filter(None, map(subscription.raised, _PROBLEMS)), None):
                    return f"{raised.type}: {raised.message or raised.reason}"
                return f"Subscription {name} has no InstallPlan yet"
            plan = subscription.plan
            if subscription.current_csv != csv or not plan or plan.uid in self.old_plans or not cluster.get(plan.key):
                self._resolve_again(subscription, csv, context)
                return f"OLM is resolving Subscription {name} again"
            plans[plan.key] = None
        for key in plans:
            context.patch(key, partial(self._edit, cluster), status=True)
            context.patch(key, partial(self._approval, cluster, context.run))
        return f"{listing(absent)} has not been created yet"

    def _failure(self, cluster: Cluster) -> str:
        """OLM's answer, if it is no. A failure lingers while the bundle unpacks, and may be about a deleted CSV."""
        for name in self.csvs:
            subscription = parse_record(cluster.get(self._key(kinds.SUBSCRIPTION, name)))
            if not isinstance(subscription, Subscription) or subscription.current_csv:
                continue
            if unpacking := subscription.raised("BundleUnpacking"):
                return unpacking.message  # It has one only while the bundle cannot be pulled.
            if failed := subscription.raised("BundleUnpackFailed"):
                return f"{failed.type}: {failed.message}"
            failed = subscription.raised("ResolutionFailed")
            if failed and _STALE_CACHE not in failed.message and not self._is_about_deleted_csv(subscription, cluster):
                return f"{failed.type}: {failed.message}"
        return ""

    def _is_about_deleted_csv(self, subscription: Subscription, cluster: Cluster) -> bool:
        failed = subscription.raised("ResolutionFailed")
        unreferenced = parse_resolution_error(failed.message).unreferenced if failed else ()
        return not all(cluster.get(self._key(kinds.CSV, csv)) for csv in unreferenced)

    def _unapplied(self, cluster: Cluster) -> str:
        """The CSV is a plan's first step, and under a bridge it can succeed before its own RBAC is there."""
        for plan in map(parse_record, cluster.list(kinds.INSTALL_PLAN, self.namespace)):
            if isinstance(plan, InstallPlan) and plan.approved and plan.uid not in self.old_plans:
                left = [step for step in plan.steps if step.resolving in self.csvs.values() and step.status not in DONE]
                if left and plan.phase != "Complete":
                    _stop_if_failed(plan)
                    return f"{plan.key} has not applied {left[0].kind} {left[0].name} yet. {plan.message}".strip()
        return ""

    def _resolve_again(self, subscription: Subscription, csv: str, context: StepContext) -> None:
        """OLM resolves nothing for a Subscription that waits for a plan, even a wrong one or one that is gone.

        It may have chosen before the pin was set. Or, as it writes a status by name, a sync that began with the
        deleted Subscription may have left that one's status on the new one.
        """
        if subscription.starting_csv != csv:
            raise Stop(
                f"{subscription.key} is about to install {subscription.current_csv} instead of {csv}, because "
                "the tool that manages it removed the version pin. Nothing was approved. Pause that tool "
                "before you continue."
            )

        def changes_for(document: Json | None) -> Json | None:
            arrived = context.cluster.get(self._key(kinds.CSV, csv))
            return _UNRESOLVED if parse_record(document) == subscription and not arrived else None

        context.patch(subscription.key, changes_for, status=True)

    def _link(self, context: StepContext) -> str:
        """Link a Subscription for which OLM has planned another version between the approval and the new CSV."""
        for name, csv in self.csvs.items():
            found = parse_record(context.cluster.get(self._key(kinds.SUBSCRIPTION, name)))
            if isinstance(found, Subscription) and not found.installed_csv and found.current_csv not in ("", csv):
                context.patch(found.key, partial(_linking, found, csv), status=True)
                return f"Subscription {name} names {found.current_csv}"
        return ""

    def _neighbours(self, cluster: Cluster) -> list[Subscription]:
        records = map(parse_record, cluster.list(kinds.SUBSCRIPTION, self.namespace))
        return [other for other in records if isinstance(other, Subscription) and other.name not in self.csvs]

    def _upgrading(self, cluster: Cluster) -> list[Subscription]:
        neighbours = self._neighbours(cluster) if self.edits.hold_back else []
        held_back = (other for other in neighbours if other.name in self.edits.hold_back)
        return [other for other in held_back if other.current_csv != other.installed_csv]

    def _edits(self, cluster: Cluster) -> PlanEdits:
        upgrades = (other.current_csv for other in self._upgrading(cluster))
        return structs.replace(self.edits, leave_out=(*self.edits.leave_out, *upgrades))

    def _release_held_back(self, context: StepContext) -> str:
        """One that waits for the plan that it was taken out of would wait for good."""
        for other in self._upgrading(context.cluster):
            plan = parse_record(context.cluster.get(other.plan.key)) if other.plan else None
            if isinstance(plan, InstallPlan) and other.current_csv not in carried_by(plan):
                context.patch(other.key, partial(_linking, other, other.installed_csv), status=True)
                return f"{other.key} still refers to InstallPlan {plan.name}"
        return ""

    def _approvable(self, cluster: Cluster, document: Json | None) -> InstallPlan | None:
        plan = parse_record(document)
        if not isinstance(plan, InstallPlan):
            return None
        _stop_if_failed(plan)
        if not is_unapproved(plan):
            return None
        neighbours = self._neighbours(cluster)
        shared = any(other.plan == plan.ref and other.name not in self.edits.hold_back for other in neighbours)
        if others := sorted(
            carried_by(plan) - {*self.csvs.values(), *(() if shared else self._edits(cluster).leave_out)}
        ):
            raise Stop(
                f"{plan.key} would also install {listing(others)}, so it was not approved. To install that too, "
                "approve the InstallPlan yourself and resume the run. Otherwise, undo the run."
            )
        # Old OLM makes a plan first, and unpacks its bundles afterwards.
        return plan if {lookup.csv for lookup in plan.lookups} <= {step.resolving for step in plan.steps} else None

    def _edit(self, cluster: Cluster, document: Json | None) -> Json | None:
        approvable = self._approvable(cluster, document)
        return self._edits(cluster).status_changes(document, cluster) if document and approvable else None

    def _approval(self, cluster: Cluster, run: str, document: Json | None) -> Json | None:
        plan = self._approvable(cluster, document)
        if not document or not plan or self._edits(cluster).status_changes(document, cluster):
            return None
        kept = [name for name in plan.csv_names if name in self.csvs.values()]
        spec = APPROVED["spec"] | {"clusterServiceVersionNames": kept}
        return {"metadata": {"labels": {names.RUN: run}}, "spec": spec}

    def dry_run(self, cluster: Cluster) -> bool:
        """The plan does not exist yet, so an older one stands in for it before the admission controllers."""
        older = cluster.list(kinds.INSTALL_PLAN, self.namespace)
        return bool(older and cluster.patch(key_of(older[0]), APPROVED, dry_run=True))

    def inverse(self, applied: Applied) -> Iterable[Irreversible]:
        return (Irreversible("{} stays installed.", self._key(kinds.CSV, name)) for name in self.csvs.values())

    def permissions(self) -> Iterable[Access]:
        plans = self._key(kinds.INSTALL_PLAN)
        yield from accesses(plans, "get", "list", "patch")
        yield access("list", self._key(kinds.SUBSCRIPTION))
        for name in (*self.csvs, *self.edits.hold_back):
            yield access("patch", self._key(kinds.SUBSCRIPTION, name), "status")
        yield from (access("patch", self._key(kinds.SUBSCRIPTION, name)) for name in self.csvs)
        if self.edits != PlanEdits():
            yield access("patch", plans, "status")

    def describe(self) -> str:
        return f"Approve the InstallPlan that reinstalls {listing(self.csvs.values())}"

    def diff(self) -> list[str]:
        return [*self.edits.diff(), *diff_lines({"spec": {"approved": False}}, APPROVED)]

    def kubectl(self) -> str:
        return "\n".join(self._approve_for(name, csv) for name, csv in self.csvs.items())

    def _approve_for(self, subscription: str, csv: str) -> str:
        reference = shell.field(self._key(kinds.SUBSCRIPTION, subscription), ".status.installPlanRef.name")
        plan, absent = f"{PLAN} -n {shell.word(self.namespace)}", Gone(Ref(self._key(kinds.CSV, csv))).kubectl()
        allowed = "|".join(map(shell.word, (*self.csvs.values(), *self.edits.leave_out)))
        allowed = "*" if self.edits.hold_back else allowed
        refusal = 'echo "Not approved: $plan would also install $csv." >&2; exit 1'
        lines = (
            shell.wait(f'plan={reference} && [ -n "$plan" ]', self.timeout, optional=False),
            f"csvs=$(kubectl get {plan} -o 'jsonpath={{.spec.clusterServiceVersionNames[*]}}')",
            f'for csv in $(echo "$csvs"); do case "$csv" in {allowed}) ;; *) {refusal};; esac; done',
            *self.edits.kubectl(self.namespace, list(self.csvs.values())),
            f"kubectl patch {plan} --type=merge -p {shell.word(shell.as_json(APPROVED))}",
            f"while {absent}; do sleep {shell.POLL}; done",
            *map(self._release_in_shell, self.edits.hold_back),
        )
        return shell.only_if(absent, "\n".join(lines))

    def _release_in_shell(self, name: str) -> str:
        key = self._key(kinds.SUBSCRIPTION, name)
        start = shell.word('{"status":{"state":null,"installPlanRef":null,"installplan":null,"currentCSV":"')
        changes = start + shell.field(key, ".status.installedCSV") + shell.word('"}}')
        patch = shell.kubectl("patch", key, "--subresource=status", "--type=merge", "-p")
        return shell.only_if(f'[ {shell.field(key, ".status.installPlanRef.name")} = "$plan" ]', f"{patch} {changes}")


def _pinning(csv: str, _: Json | None) -> Json:
    return {"spec": {"startingCSV": csv}}


def _linking(subscription: Subscription, csv: str, document: Json | None) -> Json | None:
    linked = dict.fromkeys(("installedCSV", "currentCSV"), csv)
    return {"status": _UNRESOLVED["status"] | linked} if parse_record(document) == subscription else None


def _stop_if_failed(plan: InstallPlan) -> None:
    if plan.phase == "Failed":
        reasons = (condition.message for condition in plan.conditions if condition.message)
        raise Stop(f"{plan.key} failed: {next(reasons, plan.message)}")

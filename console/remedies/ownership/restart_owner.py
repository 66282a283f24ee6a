from console.analysis.reinstall import csvs_of
from console.engine.conditions import Exists
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Restart
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.kinds import KINDS
from console.model.rbac import Rule
from console.model.subscription import Subscription
from console.model.text import listing
from console.model.workloads import Deployment
from console.olm.v0.access import ungranted
from console.operations.lookups import existing
from console.operations.restarts import restart_operator
from console.remedies.owner_references import repoint
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.restarts import pod_warnings, pods_of
from console.session.fresh import FreshView

_CODES = (codes.STALE_OWNER_UID, codes.RECREATE_LOOP)
_FIND_THE_WRITER = "Use the timeline to see which field manager writes the child object, then restart that controller."


@remedy(
    "restart-owner",
    title="Restart the operator that has cached the old UID",
    changes="Deletes the pods of the parent operator, after checking that the owner exists. If the operator has "
    "several Deployments, only those that are allowed to create the child are restarted. A child that still "
    "exists also gets the owner's current UID.",
    fixes=(codes.RECREATE_LOOP, codes.STALE_OWNER_UID),
    permissions=(
        requires("delete", kinds.POD),
        requires("patch", kinds.SUBSCRIPTION, kinds.CSV, note="or whichever kind the child is"),
    ),
)
def restart_owner(case: Case) -> Plan:
    view, child = case.view, case.finding.object.key
    owner = _owner(case)
    why = f"A new pod looks up {owner.name} again and gets its current UID."
    restarts = {
        step.owner: step
        for csv in ([owner] if isinstance(owner, Csv) else csvs_of(view, owner))
        for step in _writers(view, csv, restart_operator(view, csv, why), child.kind)
    }
    if not restarts:
        raise Refused(f"Could not find a Deployment for the operator of {owner.key}.", _FIND_THE_WRITER)

    siblings = [
        finding
        for finding in case.snapshot.findings
        if finding.active and finding.code in _CODES and finding.facts.owner == owner.key
    ]
    children = dict.fromkeys(finding.object.key for finding in siblings)
    looping = {finding.object.key for finding in siblings if finding.code == codes.RECREATE_LOOP}
    survivors = [step for key in children if key not in looping and (step := repoint(view, key, if_present=True))]

    pods = [pod for step in restarts.values() for pod in pods_of(view, step)]
    unchanged = (
        "The operator's pods started after the current owner was created, so they cannot have cached the old UID."
    )
    all_younger = bool(pods) and all((pod.meta.created or 0) > (owner.meta.created or view.now) for pod in pods)
    if all_younger and view.live and survivors and not looping:
        raise Refused(unchanged, "Update the child's owner reference instead, with the remedy repoint-owner.")
    return Plan(
        summary=f"Restart the operator of {owner.name}, which still writes the old UID of that {owner.key.kind} into "
        f"{listing(key.name for key in children)}. After a restart it reads the current UID. The workloads "
        "that it manages keep running.",
        steps=(*restarts.values(), *survivors),
        premises=(Exists(owner.ref),),
        warnings=(*([unchanged] if all_younger else []), *pod_warnings(view, restarts.values())),
        lasting_fix="The operator stores the old UID somewhere that survives a restart. Upgrade "
        "it to a version that looks "
        "up the owner each time it writes a child object.",
        subject=owner.key,
        fixes=tuple(finding.id for finding in siblings),
    )


def _owner(case: Case) -> Subscription | Csv:
    key = case.finding.facts.owner
    if key and key.kind == kinds.SUBSCRIPTION:
        return existing(case.view, Subscription, key)
    if key and key.kind == kinds.CSV:
        return existing(case.view, Csv, key)
    raise Refused(f"No Subscription or CSV owns {case.finding.object.key}.", _FIND_THE_WRITER)


def _writers(view: FreshView, csv: Csv, steps: list[Restart], kind: str) -> list[Restart]:
    """Return the restarts of the Deployments that may create this kind, or all of them if the CSV does not say."""
    creating = [Rule(("create",), (KINDS[kind].group,), (KINDS[kind].plural,))]
    permissions = (*csv.permissions, *csv.cluster_permissions)
    accounts = {permission.service_account for permission in permissions if not ungranted(creating, permission.rules)}
    deployments = ((step, view.as_collected.get(Deployment, step.owner.key)) for step in steps)
    return [step for step, found in deployments if found and found.service_account in accounts] or steps

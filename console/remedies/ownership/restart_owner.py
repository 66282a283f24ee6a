from console.analysis.packages import is_of_package
from console.model import kinds
from console.model.csv import Csv
from console.model.findings import Finding
from console.model.kinds import KINDS, Key
from console.model.rbac import Rule
from console.model.record import Record
from console.model.subscription import Subscription
from console.model.text import listing
from console.model.workloads import Deployment
from console.reconcile.access import ungranted
from console.remedies.conditions import Exists
from console.remedies.parts.lookups import csvs_of, existing
from console.remedies.parts.references import repoint
from console.remedies.parts.restarts import pods_of, restart_operator, trouble_warnings
from console.remedies.plan import Plan
from console.remedies.reads import Reads
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Restart

_CODES = ("stale-owner-uid", "recreate-loop")
_FIND_THE_WRITER = "The child's timeline shows which field manager writes it: restart that controller."


@remedy(
    "restart-owner",
    title="Restart the operator that keeps the old UID",
    changes="Deletes the pods of the parent operator, once the owner that it should name exists. Where the operator "
    "has several Deployments, only those that may create the child. A child that survives gets the live UID too.",
    rights=("list, delete pods", "patch a child that survives"),
)
def restart_owner(case: Case) -> Plan:
    read, child = case.read, case.finding.object.key
    owner = _owner(case)
    why = f"A new pod looks {owner.name} up again, and so learns its present UID."
    restarts = {
        step.owner: step
        for csv in _operator(read, owner)
        for step in _writers(read, csv, restart_operator(read, csv, why), child.kind)
    }
    if not restarts:
        raise Refused(f"No Deployment of the operator behind {owner.key} was found.", _FIND_THE_WRITER)

    siblings = [each for each in case.snapshot.findings if each.active and _names(each, owner.key)]
    children = dict.fromkeys(each.object.key for each in siblings)
    looping = {each.object.key for each in siblings if each.code == "recreate-loop"}
    survivors = [step for key in children if key not in looping and (step := repoint(read, key, if_present=True))]

    pods = [pod for step in restarts.values() for pod in pods_of(read, step)]
    unchanged = "Its pods started after the live owner was created, so they never saw the old UID."
    all_younger = bool(pods) and all((pod.meta.created or 0) > (owner.meta.created or read.now) for pod in pods)
    if all_younger and read.live and survivors and not looping:
        raise Refused(unchanged, "Point the child at the live owner instead (repoint-owner).")
    return Plan(
        summary=f"The operator behind {owner.name} still writes that {owner.key.kind}'s old UID into "
        f"{listing(key.name for key in children)}. Restarting its pods makes it read the UID again. "
        "What the operator manages keeps running.",
        steps=(*restarts.values(), *survivors),
        premises=(Exists(owner.ref),),
        warnings=(*([unchanged] if all_younger else []), *trouble_warnings(read, restarts.values())),
        lasting_fix="The operator keeps the old UID somewhere that outlives its pods. Upgrade it to a version that "
        "looks its owner up each time it writes a child.",
        subject=owner.key,
        fixes=tuple(each.id for each in siblings),
    )


def _owner(case: Case) -> Subscription | Csv:
    for key, _ in case.finding.related:
        if key.kind == kinds.SUBSCRIPTION:
            return existing(case.read, Subscription, key)
        if key.kind == kinds.CSV:
            return existing(case.read, Csv, key)
    raise Refused(f"No Subscription or CSV owns {case.finding.object.key}.", _FIND_THE_WRITER)


def _names(finding: Finding, owner: Key) -> bool:
    return finding.code in _CODES and any(ref.key == owner for ref in finding.related)


def _operator(read: Reads, owner: Record) -> list[Csv]:
    """A Subscription that was made again may not have claimed its CSV yet."""
    if not isinstance(owner, Subscription):
        return [owner] if isinstance(owner, Csv) else []
    return csvs_of(read, owner) or [csv for csv in read.all(Csv, owner.namespace) if is_of_package(csv, owner.package)]


def _writers(read: Reads, csv: Csv, steps: list[Restart], kind: str) -> list[Restart]:
    """Those whose service account may create this kind or, if the CSV does not tell, all."""
    creating = [Rule(("create",), (KINDS[kind].group,), (KINDS[kind].plural,))]
    permissions = (*csv.permissions, *csv.cluster_permissions)
    accounts = {each.service_account for each in permissions if not ungranted(creating, each.rules)}
    deployments = ((step, read.get(Deployment, step.owner.key)) for step in steps)
    return [step for step, found in deployments if found and found.service_account in accounts] or steps

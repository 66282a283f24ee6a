from collections.abc import Iterator

from console.analysis.backlog import allowing_for_backlog
from console.analysis.targets import COPY_DELAY, Targets, is_established_target, namespace_key, served_targets
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.platform import Namespace
from console.model.rbac import ClusterRoleBinding, Role, RoleBinding
from console.model.record import Ref
from console.model.text import listing
from console.olm.v0.access import describe, granted_rules, identities, ungranted
from console.state.indexes import index
from console.state.view import View

_MOST_LINES = 12


@check(
    codes.TARGET_RBAC_MISSING,
    title="An operator lacks its declared permissions in a target namespace",
    meaning="OLM copies a CSV's permissions into each target namespace, or turns them into ClusterRoles if the "
    "OperatorGroup targets all namespaces. Without them the operator runs, but its requests in that namespace are "
    "forbidden.",
    not_when="Another binding grants the same permissions, RBAC was not read, or the CSV has not yet succeeded.",
    fix="Grant exactly the permissions that the CSV declares, with the labels that OLM uses (grant-target-rbac).",
    needs=(kinds.CSV, kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING),
    scope=each(Csv),
)
def target_rbac_missing(view: View, csv: Csv) -> Iterator[Symptom]:
    targets = served_targets(view, csv) if csv.phase == "Succeeded" and csv.permissions else None
    if targets is None or not view.is_complete(kinds.CLUSTER_ROLE_BINDING):
        return
    denied = {
        namespace: lines for namespace in _judged_namespaces(view, targets) if (lines := _denials(view, csv, namespace))
    }
    if not denied:
        return
    where = "in all namespaces, which its OperatorGroup targets" if targets.everywhere else f"in {listing(denied, 3)}"
    lines = list(dict.fromkeys(line for denials in denied.values() for line in denials))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"And {len(lines) - _MOST_LINES} more."]
    yield Symptom(
        csv.ref,
        f"CSV {csv.name} has not been granted its declared permissions {where}.",
        evidence=(targets.evidence, *lines),
        related=tuple(Ref(namespace_key(namespace)) for namespace in denied if namespace),
        facts=Facts(csv=csv.key, namespaces=tuple(filter(None, denied))),
        remedies=("grant-target-rbac",),
        badge="no access",
        since=targets.since(view),
        undated=True,
        grace=allowing_for_backlog(view, COPY_DELAY),
        # The cloned Roles belong to the copy, so there are none where it is missing.
        causes=(Cause(csv.key, (codes.COPIED_CSV_MISSING,)),)
        if all(name and view.absent(Key(kinds.CSV, name, csv.name)) for name in denied)
        else (),
    )


def _judged_namespaces(view: View, targets: Targets) -> Iterator[str]:
    """The empty name stands for the whole cluster. The CSV's own namespace is among its requirements."""
    if targets.everywhere:
        yield ""
        return
    for name in targets.namespaces:
        namespace, copy = view.get(Namespace, namespace_key(name)), Key(kinds.CSV, name, targets.csv.name)
        ready = is_established_target(view, targets, namespace) if namespace else view.find(copy) is not None
        if ready and name != targets.csv.namespace and view.is_complete(kinds.ROLE_BINDING, name):
            yield name


@index(RoleBinding, ClusterRoleBinding, per_namespace=True)
def _by_subject(binding: RoleBinding) -> tuple[Key, ...]:
    return binding.subjects


def _denials(view: View, csv: Csv, namespace: str) -> list[str]:
    lines = []
    for permission in csv.permissions:
        account = Key(kinds.SERVICE_ACCOUNT, csv.namespace, permission.service_account)
        own = [
            binding
            for where in {"", namespace}
            for subject in identities(account)
            for binding in view.lookup(_by_subject, subject, where)
        ]
        # A bound role that was not read may grant anything.
        if all(view.find(binding.role) or view.absent(binding.role) for binding in own):
            granted = granted_rules(account, own, lambda key: view.get(Role, key))
            lines += [
                f"ServiceAccount {account.name} lacks {describe(rule)}."
                for rule in ungranted(permission.rules, granted)
            ]
    return lines

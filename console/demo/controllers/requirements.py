"""Whether a CSV has what it needs: its CRDs, its service accounts and their permissions."""

from collections.abc import Iterable

import msgspec

from console.demo.cache import InformerCache
from console.model import kinds
from console.model.csv import Csv, Permission
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.rbac import ClusterRoleBinding, Role, RoleBinding, Rule
from console.olm.v0.access import granted_rules, ungranted


def requirement_status(cache: InformerCache, csv: Csv) -> list[Json]:
    crds = [
        _entry(kinds.CRD, name, "Present", "CRD is present and Established condition is true")
        if cache.entry(Key(kinds.CRD, "", name))
        else _entry(kinds.CRD, name, "NotPresent", "CRD is not present")
        for name in (*csv.owned_crds, *csv.required_crds)
    ]
    accounts = dict.fromkeys(permission.service_account for permission in (*csv.permissions, *csv.cluster_permissions))
    return crds + [_account(cache, csv, name) for name in accounts]


def are_met(statuses: Iterable[Json]) -> bool:
    return all(reported["status"] == "Present" for reported in statuses)


def denied(cache: InformerCache, csv: Csv, permission: Permission, namespace: str) -> list[Rule]:
    """The rules that nothing grants in a namespace, or (empty) in all. Any binding will do."""

    def look_up(key: Key) -> Role | None:
        role = cache.record(key)
        return role if isinstance(role, Role) else None

    account = Key(kinds.SERVICE_ACCOUNT, csv.namespace, permission.service_account)
    granted = granted_rules(account, [*cache.all(ClusterRoleBinding), *cache.all(RoleBinding, namespace)], look_up)
    return [rule for rule in permission.rules if ungranted([rule], granted)]


def _account(cache: InformerCache, csv: Csv, name: str) -> Json:
    if cache.entry(Key(kinds.SERVICE_ACCOUNT, csv.namespace, name)) is None:
        return _entry(kinds.SERVICE_ACCOUNT, name, "NotPresent", "Service account does not exist")
    scopes = (("namespaced", csv.permissions, csv.namespace), ("cluster", csv.cluster_permissions, ""))
    unsatisfied = [
        {
            "group": kinds.RBAC_GROUP,
            "version": "v1",
            "kind": "PolicyRule",
            "status": "NotSatisfied",
            "message": f"{scope} rule:{msgspec.json.encode(rule.document()).decode()}",
        }
        for scope, permissions, namespace in scopes
        for permission in permissions
        if permission.service_account == name
        for rule in denied(cache, csv, permission, namespace)
    ]
    if not unsatisfied:
        return _entry(kinds.SERVICE_ACCOUNT, name, "Present", "")
    entry = _entry(kinds.SERVICE_ACCOUNT, name, "PresentNotSatisfied", "Policy rule not satisfied for service account")
    return entry | {"dependents": unsatisfied}


def _entry(kind: str, name: str, status: str, message: str) -> Json:
    identity = {"group": KINDS[kind].group, "version": "v1", "kind": kind, "name": name}
    return identity | {"status": status, "message": message}

import hashlib
from collections.abc import Iterator

from console.engine.conditions import Exists
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Create, Patch
from console.model import codes, kinds, names
from console.model.csv import Csv, Permission
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.names import component_labels
from console.model.rbac import ClusterRoleBinding, Role, RoleBinding
from console.model.text import listing
from console.olm.v0.access import describe, granted_rules, ungranted
from console.olm.v0.owner import owner_reference
from console.operations.lookups import CHECK_AGAIN, existing, fresh_targets
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.session.fresh import FreshView


@remedy(
    "grant-target-rbac",
    title="Grant the permissions that the CSV declares",
    changes="Creates a role and a binding for each entry in the CSV's `permissions` that is not granted. For an "
    "OperatorGroup that targets all namespaces it creates a ClusterRole, and otherwise a Role in each target "
    "namespace. They have OLM's owner labels, so they are removed with the CSV.",
    fixes=(codes.TARGET_RBAC_MISSING,),
    permissions=(
        requires("create patch", kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING),
        requires(
            "bind escalate", kinds.ROLE, kinds.CLUSTER_ROLE, note="unless you hold every permission that is granted"
        ),
    ),
)
def grant_target_rbac(case: Case) -> Plan:
    view = case.view
    csv = existing(view, Csv, case.finding.object.key)
    targets = fresh_targets(view, csv)
    named = case.finding.facts.namespaces
    namespaces = [""] if targets.everywhere else [name for name in named if name in targets.namespaces]
    lacking = [
        (where, permission)
        for where in namespaces
        for permission in csv.permissions
        if _lacks(view, csv, permission, where)
    ]
    if not lacking:
        raise Refused(f"{csv.name} now has the permissions that it declares.", *CHECK_AGAIN)

    places = "all namespaces" if targets.everywhere else listing(dict.fromkeys(where for where, _ in lacking))
    granted = (
        f"  {permission.service_account}: {describe(rule)}" for _, permission in lacking for rule in permission.rules
    )
    return Plan(
        summary="\n".join(
            (f"Grant {csv.name} exactly the permissions that it declares, in {places}:", *dict.fromkeys(granted))
        ),
        steps=tuple(step for where, permission in lacking for step in _grant(view, csv, permission, where)),
        premises=(Exists(csv.ref),),
        checked=(targets.evidence,),
        lasting_fix="Something keeps removing these permissions. Check the audit log for a policy, or for a GitOps "
        "application with pruning enabled.",
    )


def _lacks(view: FreshView, csv: Csv, permission: Permission, namespace: str) -> bool:
    account = Key(kinds.SERVICE_ACCOUNT, csv.namespace, permission.service_account)
    bindings = [*view.all(ClusterRoleBinding), *(view.all(RoleBinding, namespace) if namespace else ())]
    return bool(ungranted(permission.rules, granted_rules(account, bindings, lambda key: view.get(Role, key))))


def _grant(view: FreshView, csv: Csv, permission: Permission, namespace: str) -> Iterator[Create | Patch]:
    """Yield a role and a binding under a new name, because a role that only has OLM's name may grant anything."""
    digest = hashlib.sha256(repr((csv.namespace, permission.service_account, permission.rules)).encode()).hexdigest()
    metadata = {"name": f"{csv.name[:200]}-{digest[:10]}", **_ownership(view, csv, namespace)}
    role, binding = (kinds.ROLE, kinds.ROLE_BINDING) if namespace else (kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING)
    account = {"kind": kinds.SERVICE_ACCOUNT, "name": permission.service_account, "namespace": csv.namespace}
    reference = {"apiGroup": kinds.RBAC_GROUP, "kind": role, "name": metadata["name"]}
    contents: tuple[tuple[str, Json, str], ...] = (
        (role, {"rules": [rule.document() for rule in permission.rules]}, "Contains the rules that the CSV declares."),
        (
            binding,
            {"roleRef": reference, "subjects": [account]},
            f"Grants those rules to ServiceAccount {permission.service_account}.",
        ),
    )
    for kind, content, why in contents:
        earlier = view.document(Key(kind, namespace, metadata["name"]))
        if earlier is None:
            yield Create(
                {"apiVersion": KINDS[kind].api_version, "kind": kind, "metadata": metadata, **content}, why=why
            )
        elif not content.items() <= earlier.items():
            yield Patch.of(earlier, content, why)


def _ownership(view: FreshView, csv: Csv, namespace: str) -> Json:
    """OLM deletes a lifted role by its labels. A cloned one belongs to the copy, and is collected with it."""
    labels = {
        names.MANAGED: "true",
        names.OWNER: csv.name,
        names.OWNER_KIND: kinds.CSV,
        names.OWNER_NAMESPACE: namespace or csv.namespace,
    }
    if not namespace:
        return {"labels": labels | dict.fromkeys(component_labels(csv.meta.labels), "")}
    copy = owner_reference(csv.key._replace(namespace=namespace), lambda key: view.get(Csv, key))
    owners = {"ownerReferences": [copy | {"controller": False, "blockOwnerDeletion": False}]} if copy else {}
    return {"namespace": namespace, "labels": labels | {names.COPIED_FROM: csv.namespace}, **owners}

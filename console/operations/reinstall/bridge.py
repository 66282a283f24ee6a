"""The "bridge": temporary copies of the RBAC and webhooks that OLM deletes with a CSV, and their removal."""

from collections.abc import Iterator, Sequence
from itertools import islice

from console.engine.conditions import Exists, Granted, Labelled, PlanCondition
from console.engine.documents import creatable, owners_of, with_metadata
from console.engine.permissions import accesses_of
from console.engine.steps import Bulk, Create, Delete, Step, Wait
from console.model import kinds, names
from console.model.cluster import Access
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of, parse_record
from console.model.rbac import ClusterRole, ClusterRoleBinding, Role, RoleBinding
from console.model.record import Ref
from console.model.reinstall import clone_name
from console.model.serving import MutatingWebhooks, ValidatingWebhooks
from console.olm.v0.targets import ALL
from console.operations.reinstall.pinning import INSTALL_TIMEOUT
from console.session.fresh import FreshView

WHY_RESTORED = "OLM does not grant a permission again while a temporary copy still grants it."
SETTLE = 1.0  # Each API server's authorizer follows RBAC by a watch, a moment behind.

_WEBHOOKS = (kinds.VALIDATING_WEBHOOKS, kinds.MUTATING_WEBHOOKS)
_WEBHOOK_NAME = "olm.webhook-description-generate-name"
_SAMPLED_PERMISSIONS = 40
_PER_SECOND = 20


def clones(originals: Sequence[Json], namespace: str) -> list[Json]:
    """Return temporary copies without OLM's labels or owners, so that OLM and the garbage collector ignore them."""
    cloned = {key_of(original): clone_name(key_of(original)) for original in originals}
    bridge = []
    for original in originals:
        key, binding = key_of(original), parse_record(original)
        clone = with_metadata(
            creatable(original),
            name=cloned[key],
            labels={names.BRIDGE: namespace},
            annotations={f"{names.BRIDGE}-of": key.name},
            ownerReferences=None,
        )
        if isinstance(binding, RoleBinding) and binding.role in cloned:
            clone["roleRef"] = original["roleRef"] | {"name": cloned[binding.role]}
        bridge.append(clone)
    return bridge


def originals_of(bridge: Sequence[Json], candidates: Sequence[Json]) -> list[Json]:
    cloned = {key_of(clone).name for clone in bridge}
    return [candidate for candidate in candidates if clone_name(key_of(candidate)) in cloned]


def remains(namespace: str, view: FreshView) -> list[Json]:
    """Return this namespace's temporary copies that are still on the cluster, Roles before their bindings."""
    types = (ClusterRole, ClusterRoleBinding, ValidatingWebhooks, MutatingWebhooks, Role, RoleBinding)
    label = {names.BRIDGE: namespace}
    return [view.document_of(record) for type in types for record in view.all(type, None, **label)]


def is_clone(document: Json) -> bool:
    return names.BRIDGE in Fields(document).at("metadata").mapping("labels")


def is_webhook(document: Json) -> bool:
    return key_of(document).kind in _WEBHOOKS


def bulk(steps: Sequence[Step], title: str, why: str) -> list[Step]:
    return [Bulk(tuple(steps), _PER_SECOND, title=title, why=why)] if steps else []


def hand_over_webhooks(originals: Sequence[Json], bridge: Sequence[Json]) -> Iterator[Step]:
    """Yield the steps that replace the temporary webhooks with OLM's own.

    They run early: if OLM has issued a new certificate, a copy no longer trusts the pod and rejects every write.
    """
    hooks = [original for original in originals if is_webhook(original)]
    if hooks:
        yield Wait(
            tuple(map(_successor, hooks)),
            INSTALL_TIMEOUT,
            optional=True,
            hold=SETTLE,
            why="OLM to create the operator's webhooks",
        )
    missing = [Create(creatable(hook), True, unless=(_successor(hook),), why="") for hook in hooks]
    yield from bulk(
        missing,
        "Restore any webhook that OLM has not created again",
        "Requests must not reach the API server without these webhooks.",
    )
    removals = [Delete(clone, if_present=True, restorable=False, why="") for clone in bridge if is_webhook(clone)]
    yield from bulk(removals, "Remove the temporary copies of the webhooks", "The operator's own webhooks exist again.")


def _successor(hook: Json) -> Labelled:
    labels = Fields(hook).at("metadata").mapping("labels")
    identifying = (label for label in (names.OWNER, names.OWNER_NAMESPACE, _WEBHOOK_NAME) if label in labels)
    return Labelled(key_of(hook).kind, ",".join(f"{label}={labels[label]}" for label in identifying))


def restore_rbac(originals: Sequence[Json], why: str) -> list[Step]:
    creations = [Create(creatable(rbac), if_absent=True, why="") for rbac in originals if not is_webhook(rbac)]
    return bulk(creations, "Restore any missing RBAC objects", why)


def hand_over_rbac(originals: Sequence[Json], bridge: Sequence[Json], csvs: Sequence[Csv]) -> Iterator[Step]:
    rbac = [original for original in originals if not is_webhook(original)]
    owners = dict.fromkeys(
        Key(owner["kind"], key_of(original).namespace, owner["name"])
        for original in rbac
        for owner in owners_of(original)
    )
    if owners:
        yield Wait(
            tuple(Exists(Ref(key)) for key in owners),
            60,
            optional=True,
            why="the owners of the operator's Roles to exist",
        )
    yield from restore_rbac(rbac, WHY_RESTORED)
    if rbac:
        yield Wait(
            tuple(Exists(Ref(key_of(original))) for original in rbac),
            hold=SETTLE,
            why="the operator's own RBAC to take effect",
        )
    # Bindings go before the roles that they name.
    removals = [
        Delete(clone, if_present=True, restorable=False, why="") for clone in reversed(bridge) if not is_webhook(clone)
    ]
    yield from bulk(
        removals, "Remove the temporary copies of the RBAC objects", "The operator has its own permissions again."
    )
    if granted := [condition for csv in csvs for condition in _declared_permissions(csv)]:
        yield Wait(
            tuple(granted), 60, hold=SETTLE, why="the operator to have its permissions without the temporary copies"
        )


def _declared_permissions(csv: Csv) -> Iterator[PlanCondition]:
    """Yield conditions that sample one permission of each rule in each namespace.

    A rule is granted whole or not at all.
    """
    places = ALL if csv.targets == ALL else tuple(dict.fromkeys((csv.namespace, *(csv.targets or ()))))
    wanted: dict[str, dict[Access, None]] = {}
    for permissions, namespaces in ((csv.cluster_permissions, ALL), (csv.permissions, places)):
        for permission in permissions:
            for rule, namespace in ((rule, place) for rule in permission.rules for place in namespaces):
                first = islice(accesses_of(rule, namespace), 1)
                wanted.setdefault(permission.service_account, {}).update(dict.fromkeys(first))
    for account, accesses in wanted.items():
        stride = len(accesses) // _SAMPLED_PERMISSIONS + 1
        if accesses:
            yield Granted(Key(kinds.SERVICE_ACCOUNT, csv.namespace, account), tuple(accesses)[::stride])

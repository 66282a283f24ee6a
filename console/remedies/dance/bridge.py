"""The bridge: clones that keep an operator's rights and webhooks while it has no CSV, and the hand-over from it."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import islice

from console.model import kinds, names
from console.model.cluster import Access
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of, parse_record
from console.model.rbac import RoleBinding
from console.model.record import Ref
from console.reconcile.targets import ALL
from console.remedies.conditions import Condition, Exists, Granted, Labelled
from console.remedies.documents import creatable, owners_of, with_metadata
from console.remedies.engine.rights import accesses_of
from console.remedies.steps import Bulk, Create, Delete, Single, Step, Wait

LABEL = "olmconsole/bridge"  # Its value is the operator's namespace.
SETTLE = 1.0  # Each API server's authorizer follows RBAC by a watch, a moment behind.

_WEBHOOKS = (kinds.VALIDATING_WEBHOOKS, kinds.MUTATING_WEBHOOKS)
_WEBHOOK_NAME = "olm.webhook-description-generate-name"
_SAMPLED_RIGHTS = 40
_PER_SECOND = 20


def clones(originals: Sequence[Json], namespace: str) -> list[Json]:
    """With none of OLM's labels or owners, neither its finalizer nor the garbage collector sees them."""
    cloned = {key_of(each): _clone_name(each) for each in originals}
    bridge = []
    for original in originals:
        key, binding = key_of(original), parse_record(original)
        clone = with_metadata(
            creatable(original),
            name=cloned[key],
            labels={LABEL: namespace},
            annotations={f"{LABEL}-of": key.name},
            ownerReferences=None,
        )
        if isinstance(binding, RoleBinding) and binding.role in cloned:
            clone["roleRef"] = original["roleRef"] | {"name": cloned[binding.role]}
        bridge.append(clone)
    return bridge


def _clone_name(original: Json) -> str:
    digest = hashlib.sha256(ascii(tuple(key_of(original))).encode()).hexdigest()
    return f"olmconsole-bridge-{digest[:12]}"


def is_clone(document: Json) -> bool:
    return LABEL in Fields(document).at("metadata").mapping("labels")


def is_webhook(document: Json) -> bool:
    return key_of(document).kind in _WEBHOOKS


def bulk(steps: Sequence[Single], title: str, why: str) -> list[Step]:
    return [Bulk(tuple(steps), _PER_SECOND, title=title, why=why)] if steps else []


def hand_over_webhooks(originals: Sequence[Json], bridge: Sequence[Json]) -> Iterator[Step]:
    """Early: if OLM has made a new certificate, the clone no longer trusts the pod and rejects every write."""
    hooks = [each for each in originals if is_webhook(each)]
    if hooks:
        yield Wait(tuple(map(_successor, hooks)), optional=True, hold=SETTLE, why="OLM's own webhooks")
    missing = [Create(creatable(each), True, unless=(_successor(each),), why="") for each in hooks]
    yield from bulk(missing, "Put back the webhooks that OLM has not", "Admission must never be unguarded.")
    removals = [Delete(each, restorable=False, why="") for each in bridge if is_webhook(each)]
    yield from bulk(removals, "Remove the bridge's webhooks", "The operator's own are back.")


def _successor(hook: Json) -> Labelled:
    labels = Fields(hook).at("metadata").mapping("labels")
    telling = (label for label in (names.OWNER, names.OWNER_NAMESPACE, _WEBHOOK_NAME) if label in labels)
    return Labelled(key_of(hook).kind, ",".join(f"{label}={labels[label]}" for label in telling))


def restore_rbac(originals: Sequence[Json], why: str) -> list[Step]:
    rbac = (each for each in originals if not is_webhook(each))
    return bulk(
        [Create(creatable(each), if_absent=True, why="") for each in rbac], "Put back the RBAC that is gone", why
    )


def hand_over_rbac(originals: Sequence[Json], bridge: Sequence[Json], csvs: Sequence[Csv]) -> Iterator[Step]:
    rbac = [each for each in originals if not is_webhook(each)]
    owners = dict.fromkeys(
        Key(owner["kind"], key_of(each).namespace, owner["name"]) for each in rbac for owner in owners_of(each)
    )
    if owners:
        yield Wait(tuple(Exists(Ref(key)) for key in owners), 60, optional=True, why="the owners of its Roles")
    yield from restore_rbac(rbac, "While the bridge grants a right, OLM sees no need to grant it again.")
    if rbac:
        yield Wait(tuple(Exists(Ref(key_of(each))) for each in rbac), hold=SETTLE, why="its own RBAC to take effect")
    # Bindings go before the roles that they name.
    removals = [Delete(each, restorable=False, why="") for each in reversed(bridge) if not is_webhook(each)]
    yield from bulk(removals, "Remove the bridge", "The operator's own rights are back.")
    if granted := [each for csv in csvs for each in _declared_rights(csv)]:
        yield Wait(tuple(granted), 60, hold=SETTLE, why="the operator's access, without the bridge")


def _declared_rights(csv: Csv) -> Iterator[Condition]:
    """One right from each rule, in each place: a rule is granted whole or not at all."""
    places = ALL if csv.targets == ALL else tuple(dict.fromkeys((csv.namespace, *(csv.targets or ()))))
    wanted: dict[str, dict[Access, None]] = {}
    for permissions, namespaces in ((csv.cluster_permissions, ALL), (csv.permissions, places)):
        for permission in permissions:
            for rule, namespace in ((rule, each) for rule in permission.rules for each in namespaces):
                first = islice(accesses_of(rule, namespace), 1)
                wanted.setdefault(permission.service_account, {}).update(dict.fromkeys(first))
    for account, accesses in wanted.items():
        stride = len(accesses) // _SAMPLED_RIGHTS + 1
        if accesses:
            yield Granted(Key(kinds.SERVICE_ACCOUNT, csv.namespace, account), tuple(accesses)[::stride])

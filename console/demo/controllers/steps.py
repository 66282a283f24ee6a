"""The steps of an InstallPlan: each resource of a bundle, with the RBAC that its CSV declares."""

from collections.abc import Iterator

import msgspec

from console.demo.controllers.resolver import Choice
from console.demo.documents import digest, grant, manifest, merged, owner_labels
from console.model import kinds, names
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.parsing import key_of
from console.reconcile.copies import component_label


def plan_steps(choice: Choice) -> Iterator[Json]:
    subscription, bundle = choice.subscription, choice.bundle
    csv = bundle.csv(subscription.namespace, choice.replaces)
    labels = {names.MANAGED: "true", component_label(bundle.package, subscription.namespace): ""}
    for document in (csv, bundle.crd(), *_rbac(csv)):
        kind = KINDS[document["kind"]]
        resource = {
            "group": kind.group,
            "version": kind.versions[0],
            "kind": kind.name,
            "name": document["metadata"]["name"],
            "sourceName": subscription.catalog.name,
            "sourceNamespace": subscription.catalog.namespace,
            "manifest": msgspec.json.encode(merged(document, {"metadata": {"labels": labels}})).decode(),
        }
        yield {"resolving": bundle.name, "resource": resource, "status": "Unknown"}


def _rbac(document: Json) -> Iterator[Json]:
    """The names are the same on a reinstall, which is how a new CSV comes to adopt what the last one left."""
    csv, install = key_of(document), document["spec"]["install"]["spec"]
    for permission in install["permissions"]:
        account = Key(kinds.SERVICE_ACCOUNT, csv.namespace, permission["serviceAccountName"])
        name = f"{f'{csv.name}-{account.name}'[:24]}-{digest((csv.name, permission), 10)}"
        yield manifest(*account)
        yield from grant(Key(kinds.ROLE, csv.namespace, name), permission["rules"], account, labels=owner_labels(csv))
    for permission in install["clusterPermissions"]:
        account = Key(kinds.SERVICE_ACCOUNT, csv.namespace, permission["serviceAccountName"])
        role = Key(kinds.CLUSTER_ROLE, "", f"{csv.name}-{digest((csv, permission), 10)}")
        yield from grant(role, permission["rules"], account, labels=owner_labels(csv))

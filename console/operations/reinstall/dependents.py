"""The objects that OLM deletes with a CSV even when it is deleted without cascade, and the objects that survive."""

from collections.abc import Iterable, Sequence

from console.model import kinds, names
from console.model.csv import Csv
from console.model.fields import Json
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.rbac import ClusterRole, ClusterRoleBinding, Role, RoleBinding, ServiceAccount
from console.model.record import Record
from console.model.serving import ApiService, MutatingWebhooks, Service, ValidatingWebhooks
from console.model.workloads import Deployment
from console.olm.manifests import CrdManifest
from console.olm.v0.targets import ALL
from console.session.fresh import FreshView

_BY_FINALIZER = (ClusterRole, ClusterRoleBinding, ValidatingWebhooks, MutatingWebhooks)
_ORPHANED = (ServiceAccount, Role, RoleBinding, Service, Deployment)


def deleted_with(csv: Csv, view: FreshView) -> list[Record]:
    """Return the objects that OLM deletes with the CSV, Roles before their bindings.

    OLM's finalizer finds some by label. The others belong to a copy of the CSV or to its OperatorCondition.
    """
    ours = {names.OWNER: csv.name}
    cluster_wide = [record for type in _BY_FINALIZER for record in view.all(type, None, **ours)]
    lost: list[Record] = [record for record in cluster_wide if record.labelled_csv == csv.key]
    condition = Key(kinds.OPERATOR_CONDITION, csv.namespace, csv.name)
    others = [] if csv.targets == ALL else [target for target in csv.targets or () if target != csv.namespace]
    for type in (Role, RoleBinding):
        lost += [record for record in view.all(type, csv.namespace) if _is_owned(record, condition)]
        for namespace in others:
            lost += [record for record in view.all(type, namespace, **ours) if _is_clone(record, csv, view)]
    return lost


def _is_clone(record: Record, csv: Csv, view: FreshView) -> bool:
    there = view.get(Csv, Key(kinds.CSV, record.namespace, csv.name))
    return there is None or there.original_key == csv.key


def unbridged(csv: Csv, view: FreshView) -> list[Record]:
    """Return the objects that OLM deletes with the CSV and that cannot have a temporary copy."""
    return list(filter(None, (view.get(ApiService, Key(kinds.API_SERVICE, "", name)) for name in csv.api_services)))


def orphaned_by(csv: Csv, view: FreshView) -> list[Record]:
    listed = (record for type in _ORPHANED for record in view.all(type, csv.namespace))
    return [record for record in listed if _is_owned(record, csv.key)]


def certificates(namespace: str, deployments: Iterable[str]) -> tuple[Key, ...]:
    """Return the objects that OLM creates for a Deployment that serves a webhook or an API.

    OLM reuses them, but never adopts them.
    """
    named = (f"{deployment.replace('.', '-')}-service-cert" for deployment in deployments)
    return tuple(
        Key(kind, namespace, name) for name in named for kind in (kinds.SECRET, kinds.ROLE, kinds.ROLE_BINDING)
    )


def certificates_of(csv: Csv | None) -> tuple[Key, ...]:
    if csv is None or not (csv.webhooks or csv.api_services):
        return ()
    return certificates(csv.namespace, (deployment.name for deployment in csv.deployments))


def _is_owned(record: Record, by: Key) -> bool:
    return any(owner.key == by for owner in record.meta.owners)


def is_dependent(document: Json, csv: Csv) -> bool:
    """Return whether the object has the CSV's labels, or is owned by the CSV, a copy of it or its OperatorCondition."""
    record = parse_record(document)
    if record is None:
        return False
    return record.labelled_csv == csv.key or any(owner.key.name == csv.name for owner in record.meta.owners)


def crds_of(csvs: Sequence[Csv], view: FreshView) -> list[CrdManifest]:
    names = dict.fromkeys(crd for csv in csvs for crd in csv.owned_crds)
    documents = (view.document(Key(kinds.CRD, "", name)) for name in names)
    return [CrdManifest.parse(document) for document in documents if document]


def lost_with_copies(csv: Csv) -> str:
    """Describe the one cascading delete that cannot be prevented: OLM re-creates copies faster than they can be
    protected.
    """
    has_copies = any(target != csv.namespace for target in csv.targets or ())
    return (
        f"OLM deletes the copies of {csv.name} in other namespaces, and any object that only those copies own."
        if has_copies
        else ""
    )

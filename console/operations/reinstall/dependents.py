"""What goes with a CSV even when it is orphan-deleted, and what outlives it."""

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
    """Roles come before their bindings. The finalizer goes by labels; the rest follows a copy or the condition."""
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
    """These go too, and only the backup keeps them."""
    return list(filter(None, (view.get(ApiService, Key(kinds.API_SERVICE, "", name)) for name in csv.api_services)))


def orphaned_by(csv: Csv, view: FreshView) -> list[Record]:
    listed = (record for type in _ORPHANED for record in view.all(type, csv.namespace))
    return [record for record in listed if _is_owned(record, csv.key)]


def certificates(namespace: str, deployments: Iterable[str]) -> tuple[Key, ...]:
    """What OLM makes for a Deployment that serves a webhook or an API. It reuses these, and never adopts them."""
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
    """By OLM's labels, or by a reference to the CSV, its copy or its OperatorCondition, which share its name."""
    record = parse_record(document)
    if record is None:
        return False
    return record.labelled_csv == csv.key or any(owner.key.name == csv.name for owner in record.meta.owners)


def crds_of(csvs: Sequence[Csv], view: FreshView) -> list[CrdManifest]:
    names = dict.fromkeys(crd for csv in csvs for crd in csv.owned_crds)
    documents = (view.document(Key(kinds.CRD, "", name)) for name in names)
    return [CrdManifest.parse(document) for document in documents if document]


def lost_with_copies(csv: Csv) -> str:
    """OLM makes copies again as fast as they could be protected, so this is the one cascade that remains."""
    has_copies = any(target != csv.namespace for target in csv.targets or ())
    return f"OLM deletes the copies of {csv.name} in other namespaces, and what only they own." if has_copies else ""

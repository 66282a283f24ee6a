"""What outlives an operator: its custom resources, and whatever the API server calls its pods for."""

from collections.abc import Iterable, Iterator, Sequence

from console.engine.steps import Delete, Patch, Step
from console.model import kinds, names
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.rbac import ClusterRole, ClusterRoleBinding
from console.model.record import Record
from console.model.serving import ApiService, Crd, MutatingWebhooks, Service, ValidatingWebhooks
from console.model.workloads import Deployment
from console.operations.reinstall import bridge
from console.session.fresh import FreshView

NO_CONVERSION = {"spec": {"conversion": {"strategy": "None", "webhook": None}}}


def deployments_of(csvs: Sequence[Csv], view: FreshView) -> list[Deployment]:
    return list({found.key: found for csv in csvs for found in view.owned_by(Deployment, csv.key)}.values())


def services_of(csvs: Sequence[Csv], view: FreshView) -> set[Key]:
    """Return the Services that select the operator's pods and no other Deployment's, whoever created them."""
    namespace, ours = csvs[0].namespace, deployments_of(csvs, view)
    services = set()
    for service in view.all(Service, namespace):
        selected = [
            deployment
            for deployment in view.all(Deployment, namespace)
            if service.selector and service.selector.items() <= deployment.pod_labels.items()
        ]
        owned = any(owner.key == csv.key for owner in service.meta.owners for csv in csvs)
        if owned or (selected and all(deployment in ours for deployment in selected)):
            services.add(service.key)
    return services


def callers_of(csvs: Sequence[Csv], services: set[Key], view: FreshView) -> Iterator[Record]:
    """The webhook configurations and APIServices that would be left calling nothing, wholly or in part."""
    keys = {csv.key for csv in csvs}
    for type in (ValidatingWebhooks, MutatingWebhooks):
        for configuration in view.all(type):
            if configuration.labelled_csv in keys or any(hook.service in services for hook in configuration.webhooks):
                yield configuration
    yield from (api for api in view.all(ApiService) if api.labelled_csv in keys or api.service in services)


def cluster_roles_left(csvs: Sequence[Csv], shipped: Sequence[Key], view: FreshView) -> list[Key]:
    """The ClusterRoles and bindings of the bundle or of its CRDs that OLM does not delete with the CSV."""
    keys = {csv.key for csv in csvs}
    crds = {Key(kinds.CRD, "", crd) for csv in csvs for crd in csv.owned_crds}
    components = {label for csv in csvs for label in names.component_labels(csv.meta.labels)}
    return [
        record.key
        for type in (ClusterRole, ClusterRoleBinding)
        for record in view.all(type)
        if record.labelled_csv not in keys
        if record.key in shipped
        or not components.isdisjoint(record.meta.labels)
        or any(owner.key in crds for owner in record.meta.owners)
    ]


def remove_callers(csvs: Sequence[Csv], services: set[Key], crds: Iterable[str], view: FreshView) -> Iterator[Step]:
    """Yield the steps that remove the webhooks and APIServices that call these Services, or belong to these CSVs."""
    removals = [_remove_caller(caller, csvs, services, view) for caller in callers_of(csvs, services, view)]
    why = "Without the operator's pods, every request that they handle would fail."
    yield from bridge.bulk(removals, "Delete the operator's remaining webhooks and APIServices", why)
    for name in crds:
        if (crd := view.get(Crd, Key(kinds.CRD, "", name))) and crd.conversion_service in services:
            title = f"Remove the conversion webhook of CRD {name}"
            why = "Otherwise its custom resources could not be read or deleted. They will be served without conversion."
            yield Patch(crd.ref, NO_CONVERSION, None, if_present=True, title=title, why=why)


def _remove_caller(caller: Record, csvs: Sequence[Csv], services: set[Key], view: FreshView) -> Step:
    """A webhook configuration that also calls other Services loses only the operator's webhooks."""
    document = view.document_of(caller)
    if isinstance(caller, ValidatingWebhooks) and caller.labelled_csv not in {csv.key for csv in csvs}:
        hooks = zip(caller.webhooks, document["webhooks"], strict=True)
        if others := [written for hook, written in hooks if hook.service not in services]:
            title = f"Remove the operator's webhooks from {caller.key}"
            return Patch.of(document, {"webhooks": others}, "", if_present=True, title=title)
    return Delete(document, if_present=True, restorable=False, why="")

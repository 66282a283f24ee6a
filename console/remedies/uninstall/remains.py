"""What outlives an operator: its custom resources, and whatever the API server calls its pods for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from console.model.csv import Csv
from console.model.dynamic import ApiResource
from console.model.errors import ApiError, CannotProceed
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.record import Record
from console.model.serving import ApiService, MutatingWebhooks, Service, ValidatingWebhooks
from console.model.workloads import Deployment
from console.session.fresh import FreshView

VOLUME_CLAIMS = ApiResource("v1", "PersistentVolumeClaim", "persistentvolumeclaims")


class Resource(NamedTuple):
    key: Key
    finalizers: tuple[str, ...]
    owners: frozenset[str]  # Their UIDs.


def resources_of(resource: ApiResource, view: FreshView, namespace: str = "") -> list[Resource] | None:
    """None if they may not be listed, or a file may lack some."""
    try:
        listed = [Fields(document).at("metadata") for document in view.dynamic.list(resource, namespace)]
    except CannotProceed as error:
        # A conversion webhook that is down answers 500, and is one of the reasons to uninstall.
        if isinstance(error, ApiError) and error.status not in (403, 404, 500):
            raise
        return None
    found = [
        Resource(
            Key(resource.kind, metadata.text("namespace"), metadata.text("name")),
            metadata.texts("finalizers"),
            frozenset(owner.text("uid") for owner in metadata.each("ownerReferences")),
        )
        for metadata in listed
    ]
    return found if found or view.live else None


def deployments_of(csvs: Sequence[Csv], view: FreshView) -> list[Deployment]:
    return list({found.key: found for csv in csvs for found in view.owned_by(Deployment, csv.key)}.values())


def services_of(csvs: Sequence[Csv], view: FreshView) -> set[Key]:
    """Those that select its pods and no other Deployment's, whoever made them."""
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
    """The webhook configurations and APIServices that would be left calling nothing."""
    keys = {csv.key for csv in csvs}
    for type in (ValidatingWebhooks, MutatingWebhooks):
        for configuration in view.all(type):
            called = {webhook.service for webhook in configuration.webhooks}
            if configuration.labelled_csv in keys or (called and called <= services):
                yield configuration
    yield from (api for api in view.all(ApiService) if api.labelled_csv in keys or api.service in services)

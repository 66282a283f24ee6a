"""What is lost when OLM v1 changes the version of a ClusterExtension. The planner asks, and the guard insists."""

from collections.abc import Iterator
from typing import NamedTuple

from console.analysis.extensions import deployments_of
from console.analysis.resolver_input import selected_catalogs
from console.engine.collected import collected_with
from console.engine.objections import Objection
from console.engine.refusal import Refused
from console.model.commands import olmconsole
from console.model.errors import ApiError, CannotProceed
from console.model.kinds import Key
from console.model.masking import masked_text
from console.model.operators import ClusterExtension
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.operator import ManagedOperator, Pick
from console.olm.v1.pins import pick_version
from console.preview.bundle import fetch_bundle
from console.preview.extension.crds import deleted_resources, pruned_fields, stranded_resources
from console.preview.extension.install import (
    ExtensionInstall,
    extension_in,
    extension_install,
    owned_crds,
    without_crd_preflight,
)
from console.session.fresh import FreshView


class VersionLosses(NamedTuple):
    losses: tuple[Objection, ...] = ()
    stranded: tuple[str, ...] = ()  # Resources that stay, and that the new schema rejects.
    preflight_refuses: bool = False  # If it is on.
    unread: str = ""  # Why the bundle could not be read. The catalog then shows that no CRD is deleted.


def pick_for(view: FreshView, extension: ClusterExtension, to: str, channels: tuple[str, ...] | None = None) -> Pick:
    operator = ManagedOperator.of_extension(extension)
    operator = operator if channels is None else operator._replace(channels=channels)
    pick = pick_version(operator, selected_catalogs(view.partial, extension), view.catalogs, to)
    if isinstance(pick, str):
        raise Refused(pick, "To see what the catalogs offer, run:", olmconsole("search", extension.package))
    return pick


def version_losses(
    view: FreshView, key: Key, version: str, channels: tuple[str, ...] | None, skips_preflight: bool
) -> VersionLosses:
    """Raises Refused where data may be lost and that cannot be read, which nobody can accept."""
    extension = extension_in(view, key)
    pick, images = pick_for(view, extension, version, channels), view.session.images()
    view = without_crd_preflight(view, extension) if skips_preflight else view
    try:
        bundle = fetch_bundle(pick.bundle, extension.install_namespace, extension.installed_bundle, images)
    except CannotProceed as error:
        _require_no_crd_at_risk(view, extension_in(view, key), pick.bundle, error)
        return VersionLosses(unread=masked_text(error.message))
    install = extension_install(view, pick, bundle, images)
    try:
        blockers = [*deleted_resources(install), *(it for crd in install.crds for it in pruned_fields(install, crd))]
        stranded = tuple(risk.message for crd in install.crds for risk in stranded_resources(install, crd))
    except ApiError as error:
        if error.status not in (403, 404, 500):
            raise
        raise Refused(
            f"The CRDs of {pick.bundle.name} could delete or prune custom resources, and those cannot be read: "
            f"{error.message}",
            "Ask for the permission to list the operator's custom resources in all namespaces."
            if error.status == 403
            else "Get the CRD's conversion webhook working first.",
        ) from None
    losses = [Objection(it.message, it.message, it.workaround, it.commands, loses_data=True) for it in blockers]
    refuses = any(install.refused_changes(crd) for crd in install.crds)
    return VersionLosses((*losses, *_collected(install)), stranded, refuses)


def _require_no_crd_at_risk(view: FreshView, extension: ClusterExtension, bundle: Bundle, error: CannotProceed) -> None:
    provided = {(api.group, api.kind) for api in bundle.provides}
    owned = owned_crds(view, extension)
    at_risk = [crd.name for crd in owned if extension.skips_crd_preflight or (crd.group, crd.kind) not in provided]
    if at_risk:
        raise Refused(
            f"The bundle of {bundle.name} cannot be read, so it is not known whether OLM would delete or prune the "
            f"resources of {listing(at_risk)}. {masked_text(error.message)}",
            "Run the command where the bundle's image can be pulled.",
        )


def _collected(install: ExtensionInstall) -> Iterator[Objection]:
    """OLM deletes a Deployment that the new version does not have, with everything that the Deployment owns."""
    view, kept = install.view, install.bundle.csv.deployments
    dropped = [found for found in deployments_of(view, install.extension) if found.name not in kept]
    if not dropped:
        return
    owners = listing(str(found.key) for found in dropped)
    crds = owned_crds(view, install.extension)
    objects, unread = collected_with(view, install.namespace, {found.uid for found in dropped}, crds)
    if unread:
        raise Refused(
            f"OLM will delete {owners}, which {install.csv.name} no longer has, with everything that it owns. "
            f"Whether that includes {unread.name} cannot be read: {unread.reason}",
            f"Ask for the permission to get and list {unread.name} in {install.namespace}.",
        )
    if objects:
        cause = f"{listing(map(str, objects), len(objects))} would be deleted with {owners}, which OLM deletes."
        yield Objection(cause, cause, "To keep an object, remove its owner reference first.", loses_data=True)

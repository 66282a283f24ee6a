"""What brings back a catalog that does not answer."""

from typing import NamedTuple

from console.analysis.olm import HOSTED, is_hosted
from console.analysis.outages import Outage, is_churning
from console.analysis.refusals import explain_refusal
from console.model import kinds
from console.model.catalogs import CatalogSource
from console.model.commands import Command, kubectl
from console.model.text import listing
from console.state.view import View

_OPENSHIFT_DEFAULTS = ("redhat-operators", "certified-operators", "community-operators", "redhat-marketplace")
_RESTRICTED = '{"spec":{"grpcPodConfig":{"securityContextConfig":"restricted"}}}'


class CatalogFix(NamedTuple):
    advice: str
    remedies: tuple[str, ...] = ()
    commands: tuple[Command, ...] = ()


def catalog_fix(view: View, outage: Outage) -> CatalogFix:
    _, catalog, pods, problem, _ = outage
    if catalog and _runs_in_management_cluster(view, catalog):
        return CatalogFix(f"Nothing here can restart its pod, and spec.address is overwritten. {HOSTED}")
    if catalog and "violates PodSecurity" in catalog.message:
        return _under_pod_security(catalog)
    if catalog and catalog.is_default and (problem.kind == "pull" if problem else not pods):
        return _of_default_catalog(catalog)
    return _by_its_pod(view, outage)


def _runs_in_management_cluster(view: View, catalog: CatalogSource) -> bool:
    """A hosted cluster's default catalogs have only an address."""
    if catalog.image or not catalog.address.startswith(catalog.name):
        return False
    is_default = catalog.is_default or catalog.name in _OPENSHIFT_DEFAULTS
    return is_hosted(view) or (is_default and catalog.namespace == "openshift-marketplace")


def _under_pod_security(catalog: CatalogSource) -> CatalogFix:
    elsewhere = "use a namespace that enforces only baseline."
    if not catalog.is_restricted:
        resource = kinds.KINDS[kinds.CATALOG_SOURCE].resource
        return CatalogFix(
            "Set spec.grpcPodConfig.securityContextConfig to restricted. An old SQLite catalog image cannot run so: "
            f"rebuild it, or {elsewhere}",
            ("set-catalog-security",),
            (kubectl("patch", resource, catalog.name, "-n", catalog.namespace, "--type=merge", "-p", _RESTRICTED),),
        )
    if "runAsNonRoot" in catalog.message and '"registry-server"' in catalog.message:
        return CatalogFix(
            "It is restricted already, but OLM sets runAsNonRoot only if catalog-operator runs with "
            f"--set-workload-user-id=true. Add that argument, or {elsewhere}"
        )
    return CatalogFix(
        "It is restricted already, so an admission webhook most likely adds what is refused. Exempt the pods "
        f"labelled olm.catalogSource from that, or {elsewhere}"
    )


def _of_default_catalog(catalog: CatalogSource) -> CatalogFix:
    return CatalogFix(
        "It is one of OpenShift's default catalogs, so deleting or editing it does nothing. Mirror its image or give "
        f"the nodes access to it, or turn it off: in OperatorHub cluster, add {{name: {catalog.name}, disabled: true}} "
        "to spec.sources, or set spec.disableAllDefaultSources.",
        ("disable-default-catalog",),
    )


def _by_its_pod(view: View, outage: Outage) -> CatalogFix:
    key, catalog, pods, problem, _ = outage
    restart = ("restart-catalog",)
    if problem:
        advice = (
            "Set spec.grpcPodConfig.memoryTarget, or raise the limit." if problem.kind == "memory" else problem.advice
        )
        return CatalogFix(advice, () if problem.outlives_restart else restart, problem.commands)
    if is_churning(pods):
        added = [container.name for container in pods[0].containers if container.name != "registry-server"]
        what = f"adds the container {listing(added)} to" if added else "changes"
        return CatalogFix(
            f"OLM replaces its pod over and over, most likely because an admission webhook {what} it. Exempt "
            f"namespace {key.namespace} from that webhook."
        )
    if catalog and not pods and "forbidden" in catalog.message:
        why, advice = explain_refusal(catalog.message, key.namespace)
        return CatalogFix(f"It has no pod, as {why}. {advice}")
    if catalog and not pods and catalog.address and not catalog.image:
        return CatalogFix("OLM runs no pod for it: start the server at its address, or correct spec.address.")
    if catalog and not pods and (catalog.reason or view.whole(kinds.POD, key.namespace)):
        return CatalogFix("It has no pod to restart: correct what its status, or catalog-operator's log, names.")
    network = f"check DNS, any proxy setting, and any NetworkPolicy in {key.namespace} between OLM and port 50051"
    if any(pod.ready for pod in pods):
        return CatalogFix(f"Its pod is ready, so OLM may not be able to reach it: {network}.", restart)
    return CatalogFix(f"If a new pod does not help, {network}.", restart)

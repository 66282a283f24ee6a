"""Why a catalog does not answer, and what brings it back."""

from typing import NamedTuple

from console.analysis.olm import HOSTED, is_hosted, log_commands
from console.analysis.outages import Outage, is_churning
from console.analysis.pods import PodProblem, events_of
from console.model import kinds, names
from console.model.catalogs import CatalogSource
from console.model.commands import Command, kubectl
from console.model.text import listing
from console.olm.messages import Origin, Reading, Retry, read_message
from console.state.view import View

_OPENSHIFT_DEFAULTS = ("redhat-operators", "certified-operators", "community-operators", "redhat-marketplace")
_RESTRICTED = '{"spec":{"grpcPodConfig":{"securityContextConfig":"restricted"}}}'
_RESTART = ("restart-catalog",)
_KUBELET_REPORTS = {"memory": "OOMKilled", "probe": "Startup probe failed"}
_NOT_THE_POD = ("catalog-through-proxy", "catalog-dns-failing", "catalog-not-grpc", "catalog-response-too-large")


class CatalogFix(NamedTuple):
    advice: str
    remedies: tuple[str, ...] = ()
    commands: tuple[Command, ...] = ()
    cause: str = ""  # Sentences that explain the outage, where the objects tell.


def catalog_fix(view: View, outage: Outage) -> CatalogFix:
    _, catalog, pods, problem, _ = outage
    if catalog and _runs_in_management_cluster(view, catalog):
        return CatalogFix(f"Its pod cannot be restarted from this cluster, and spec.address is overwritten. {HOSTED}")
    status = _read(outage, catalog.message) if catalog else None
    if catalog and status and status.id == "pod-security-catalog":
        return _under_pod_security(catalog, status)
    fix = _by_pod_problem(outage, problem) if problem else _without_pod_problem(view, outage, status)
    if catalog and catalog.is_default and (problem.kind == "pull" if problem else not pods and not fix.cause):
        return _of_default_catalog(catalog, fix)
    return fix


def _read(outage: Outage, message: str) -> Reading | None:
    """Return the cause that the message names, if it names one."""
    reading = read_message(message, Origin.CATALOG, namespace=outage.key.namespace, catalog=outage.key.name)
    return reading if reading and reading.conclusive else None


def _runs_in_management_cluster(view: View, catalog: CatalogSource) -> bool:
    """A hosted cluster's default catalogs have only an address."""
    if catalog.image or not catalog.address.startswith(catalog.name):
        return False
    is_default = catalog.is_default or catalog.name in _OPENSHIFT_DEFAULTS
    return is_hosted(view) or (is_default and catalog.namespace == "openshift-marketplace")


def _under_pod_security(catalog: CatalogSource, reading: Reading) -> CatalogFix:
    fix, elsewhere = (
        CatalogFix(reading.advice, cause=reading.explanation),
        "use a namespace that enforces only baseline.",
    )
    if not catalog.is_restricted:
        resource = kinds.KINDS[kinds.CATALOG_SOURCE].resource
        patch = kubectl("patch", resource, catalog.name, "-n", catalog.namespace, "--type=merge", "-p", _RESTRICTED)
        return fix._replace(remedies=("set-catalog-security",), commands=(patch,))
    if "runAsNonRoot" in catalog.message and '"registry-server"' in catalog.message:
        return fix._replace(
            advice="The CatalogSource is already restricted, but OLM sets runAsNonRoot only if catalog-operator runs "
            "with "
            f"--set-workload-user-id=true. Add that argument, or {elsewhere}"
        )
    return fix._replace(
        advice="The CatalogSource is already restricted, so most likely an admission webhook adds what is refused. "
        f"Exempt the pods with the label olm.catalogSource from that webhook, or {elsewhere}"
    )


def _of_default_catalog(catalog: CatalogSource, fix: CatalogFix) -> CatalogFix:
    repair = fix.advice if fix.cause else "Mirror its image or give the nodes access to it."
    return CatalogFix(
        f"This is one of OpenShift's default catalogs, so deleting or editing it does nothing. {repair} To turn the "
        f"catalog off instead, add {{name: {catalog.name}, disabled: true}} to spec.sources of OperatorHub cluster, or "
        "set spec.disableAllDefaultSources.",
        ("disable-default-catalog",),
        cause=fix.cause,
    )


def _by_pod_problem(outage: Outage, problem: PodProblem) -> CatalogFix:
    # The advice for an operator's pod does not fit: a CatalogSource has no settings for limits or probes.
    if problem.kind in ("memory", "probe") and (reading := _read(outage, _KUBELET_REPORTS[problem.kind])):
        return CatalogFix(reading.advice, () if problem.kind == "probe" else _RESTART, problem.commands)
    advice = problem.reading.advice if problem.reading and problem.reading.retry is Retry.NEVER else problem.advice
    if problem.kind == "schedule":
        advice += " For a catalog, set the node selector and tolerations in spec.grpcPodConfig."
    return CatalogFix(advice, () if problem.outlives_restart else _RESTART, problem.commands, problem.cause)


def _without_pod_problem(view: View, outage: Outage, status: Reading | None) -> CatalogFix:
    key, catalog, pods, _, reports = outage
    if is_churning(pods):
        added = [container.name for container in pods[0].containers if container.name != "registry-server"]
        what = f"adds the container {listing(added)} to" if added else "changes"
        return CatalogFix(
            f"OLM keeps replacing the catalog's pod, most likely because an admission webhook {what} it. Exempt "
            f"namespace {key.namespace} from that webhook."
        )
    # OLM leaves an old error in the status. Once there is a pod, only an error about the Service can still hold.
    if status and (status.id == "catalog-interval-invalid" or (pods and status.values.get("kind") != kinds.SERVICE)):
        status = None
    is_ready = any(pod.ready for pod in pods)
    warnings = (event for pod in pods if not is_ready for event in events_of(view, pod) if pod.phase == "Pending")
    if reading := status or next(filter(None, (_read(outage, event.message) for event in warnings)), None):
        return CatalogFix(reading.advice, commands=reading.commands, cause=reading.explanation)
    if catalog and not pods and catalog.address and not catalog.image:
        return CatalogFix("OLM runs no pod for this catalog. Start the server at its address, or correct spec.address.")
    if catalog and not pods and (catalog.reason or view.is_complete(kinds.POD, key.namespace)):
        return CatalogFix(
            "The catalog has no pod to restart. Correct the error in its status, or in the log of catalog-operator.",
            commands=log_commands(view, names.CATALOG_OPERATOR),
        )
    # "Connection refused" only says that there was no ready pod, which the pods themselves tell better.
    reading = _read(outage, reports[0].words) if reports else None
    if reading and reading.id != "catalog-connection-refused":
        ready = "The catalog's pod is ready. " if is_ready else ""
        remedies = () if reading.id in _NOT_THE_POD else _RESTART
        return CatalogFix(ready + reading.advice, remedies, reading.commands, reading.explanation)
    network = f"check DNS, any proxy setting, and any NetworkPolicy in {key.namespace} between OLM and port 50051"
    if is_ready:
        return CatalogFix(f"The catalog's pod is ready, so OLM may not be able to reach it: {network}.", _RESTART)
    return CatalogFix(f"Restart the catalog's pod. If a new pod does not help, {network}.", _RESTART)

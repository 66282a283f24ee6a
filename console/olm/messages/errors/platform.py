"""APIServices such as packageserver's, and what OLM reports to OpenShift about cluster upgrades."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Rank, Retry


def _api_service(id: str, patterns: tuple[str, ...], why: str, next_step: str) -> KnownError:
    return KnownError(
        id,
        patterns,
        f"An APIService is not available. {why}",
        next_step,
        origin=Origin.API_SERVICE,
        only_in=(Origin.API_SERVICE,),
        command="get apiservices",
    )


ERRORS = (
    _api_service(
        "apiservice-certificate",
        ("x509: {detail*}",),
        "The API server does not accept its certificate: {detail}.",
        "Delete the Secret that is named after its Service with the suffix -cert, so that OLM issues a new "
        "certificate. Then restart the pods that serve it.",
    ),
    _api_service(
        "apiservice-unreachable",
        (
            "i/o timeout",
            "handshake timeout",
            "no response from",
            "Client.Timeout",
            "deadline exceeded",
            "no route to host",
            "network is unreachable",
            "request canceled",
        ),
        "The API server gets no answer from the pods that serve it.",
        "If the pods are ready, a restart will not help. Allow their port (5443 for packageserver) from the control "
        "plane, in the firewall or security group and in any NetworkPolicy.",
    ),
    _api_service(
        "apiservice-rejects-proxy",
        ("bad status from {url}: 401", "bad status from {url}: 403"),
        "Its pods do not accept the API server's credentials.",
        "Restart the pods, so that they load the current front-proxy CA. If that does not help, check the API "
        "server's aggregation settings, and the pods' binding to system:auth-delegator.",
    ),
    _api_service(
        "apiservice-pods-down",
        (
            "MissingEndpoints",
            "have no addresses",
            "cannot find endpoints for service",
            "cannot find endpointslices for service",
            "connection refused",
        ),
        "No ready pod is behind its Service.",
        "Get the pods that serve it running. Their status, Events and logs have the cause.",
    ),
    _api_service(
        "apiservice-service-missing",
        ("ServiceNotFound", 'service/{service} in "{namespace}" is not present'),
        "Its Service[ {service}] does not exist.",
        "If its operator was uninstalled, delete the APIService. Otherwise, fix the operator's CSV, and OLM creates "
        "the Service again.",
    ),
    KnownError(
        "apiservice-disrupted",
        ("APIService {name} temporarily unavailable due to pod disruption",),
        "APIService {name} is unavailable while its pods are being moved, as they are when a node is drained.",
        "Wait for the new pods to become ready.",
        origin=Origin.API_SERVICE,
        retry=Retry.NOW,
    ),
    KnownError(
        "apiservice-awaited",
        ("apiServices not installed", 'CSV "packageserver" failed to reach phase succeeded'),
        "OLM is waiting for the CSV's APIService to become available, and this message does not say what stops it.",
        "Read the APIService's Available condition. If its pods are ready and the condition reports a timeout, allow "
        "their port (5443 for packageserver) from the control plane in the firewall or security group.",
        origin=Origin.API_SERVICE,
        rank=Rank.SYMPTOM,
        command="get apiservices",
    ),
    KnownError(
        "max-openshift-version-invalid",
        ("{csv} has invalid olm.maxOpenShiftVersion properties: {detail*}",),
        "{csv} blocks the upgrade of OpenShift, because its olm.maxOpenShiftVersion is not valid: {detail}.",
        "Upgrade the operator to a version with a valid property, or uninstall it, before you upgrade the cluster.",
        origin=Origin.CSV,
        culprit="CSV {csv}",
        code=codes.BLOCKS_CLUSTER_UPGRADE,
    ),
    KnownError(
        "max-openshift-version",
        (
            "{csv} is incompatible with OpenShift minor versions greater than {version}",
            "{csv} is incompatible with OpenShift versions greater than {version}",
            "maximum supported OCP version for {csv} is {version}",
        ),
        "{csv} supports OpenShift only up to {version}, so it blocks the upgrade to the next minor version.",
        "Upgrade the operator to a version that supports the next OpenShift, which may be in another channel. Then "
        "upgrade the cluster.",
        origin=Origin.CSV,
        culprit="CSV {csv}",
        code=codes.BLOCKS_CLUSTER_UPGRADE,
    ),
    KnownError(
        "compatibility-unknown",
        ("errors while checking compatibility with the next minor version of OpenShift: {detail*}",),
        "OLM cannot tell whether the operators support the next version of OpenShift: {detail}.",
        "Read the log of olm-operator. OLM checks again by itself.",
        origin=Origin.CSV,
        rank=Rank.SYMPTOM,
        code=codes.BLOCKS_CLUSTER_UPGRADE,
    ),
)

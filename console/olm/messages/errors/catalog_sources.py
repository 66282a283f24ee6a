"""CatalogSources with a wrong spec, and the gRPC connection from catalog-operator to a catalog's pod."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Rank

_CATALOG = "[CatalogSource {namespace}/{catalog}]"
_PODS = "describe pods -n {namespace} -l olm.catalogSource={catalog}"


def _connection(id: str, patterns: tuple[str, ...], why: str, next_step: str, command: str = _PODS) -> KnownError:
    return KnownError(
        id,
        patterns,
        why,
        next_step,
        origin=Origin.CATALOG,
        rank=Rank.GENERAL,
        culprit=_CATALOG,
        only_in=(Origin.CATALOG,),
        command=command,
    )


ERRORS = (
    KnownError(
        "catalog-spec-incomplete",
        ("image and address unset", "configmap name unset", "no image for registry"),
        "The CatalogSource does not say where its content is.",
        "Set spec.image or spec.address for the sourceType grpc, or spec.configMap for the sourceType configmap.",
        origin=Origin.CATALOG,
    ),
    KnownError(
        "catalog-type-unknown",
        ("unknown sourcetype: {type}", "no reconciler for source type {type}", "unknown sourcetype"),
        "The CatalogSource has a spec.sourceType[, {type},] that OLM does not know.",
        "Set spec.sourceType to grpc, in lower case.",
        origin=Origin.CATALOG,
    ),
    KnownError(
        "catalog-configmap-missing",
        (
            "failed to get catalog config map {name}",
            "unable to find configmap {namespace}/{name}",
            "unable to get configmap {namespace}/{name} from cache",
        ),
        "OLM cannot read ConfigMap {name}, which holds the catalog.",
        "Create the ConfigMap in the CatalogSource's namespace, or correct spec.configMap.",
        origin=Origin.CATALOG,
        culprit="ConfigMap {name}",
    ),
    KnownError(
        "catalog-name-invalid",
        ('Service "{name}" is invalid: metadata.name',),
        "OLM names the catalog's Service after the CatalogSource, and {name} is not a valid name for a Service.",
        "Create the CatalogSource again with a name that starts with a letter, has no dots, and has at most 63 "
        "characters. Then update spec.source in its Subscriptions.",
        origin=Origin.CATALOG,
        only_in=(Origin.CATALOG,),
    ),
    KnownError(
        "catalog-interval-invalid",
        ("error parsing spec.updateStrategy.registryPoll.interval", "InvalidIntervalError"),
        "The CatalogSource's polling interval is not a duration, so OLM uses its default. The catalog still works.",
        "Set spec.updateStrategy.registryPoll.interval to a duration such as 30m.",
        origin=Origin.CATALOG,
    ),
    KnownError(
        "catalog-update-pod-waiting",
        ("not ready for update: update pod {pod} has not yet reported ready", "update pod {pod} in a {phase} state"),
        "The pod {pod}, which OLM started to look for new catalog content, is not ready. The old content is still "
        "served.",
        "This is normal for a few minutes. If it lasts, the status and Events of that pod have the cause.",
        origin=Origin.CATALOG,
        rank=Rank.SYMPTOM,
        code=codes.CATALOG_FROZEN,
        command="describe pod {pod} -n {namespace}",
    ),
    _connection(
        "catalog-through-proxy",
        ("failed to do connect handshake", "proxyconnect", "failed to dial proxy", "reading server HTTP response"),
        "OLM's connection to the catalog[ {catalog}] goes to an HTTP proxy, which cannot reach Services in the "
        "cluster.",
        "Add .svc, .cluster.local and the Service network to NO_PROXY for catalog-operator and packageserver.",
        "",
    ),
    _connection(
        "catalog-dns-failing",
        ("lookup {host} on {server}: read udp", "lookup {host}: i/o timeout", "server misbehaving", "dns: A record"),
        "The cluster's DNS does not answer when OLM looks up the catalog[ {catalog}].",
        "Check the cluster's DNS pods, and that NetworkPolicies and the node's network let catalog-operator reach "
        "them.",
        "",
    ),
    _connection(
        "catalog-name-unresolved",
        ("lookup {host} on {server}: no such host", "no such host", "produced zero addresses"),
        "The name of the catalog's Service[, {host},] does not resolve.",
        "Check that the Service exists and that the catalog's pod is ready, because a headless Service has no DNS "
        "record until then. If both are fine, check the cluster's DNS and its search domains.",
        "get services,pods -n {namespace}",
    ),
    _connection(
        "catalog-connection-refused",
        ("connection refused",),
        "OLM's connection to the catalog[ at {address}] is refused. Usually no ready pod is behind its Service.",
        "Look at the catalog's pod: it is starting, crashing or unable to pull its image. If the pod is ready now, "
        "the message is out of date.",
    ),
    _connection(
        "catalog-connection-timeout",
        (
            "i/o timeout",
            "no route to host",
            "connection timed out",
            "network is unreachable",
            "operation not permitted",
        ),
        "OLM's connection to the catalog[ at {address}] gets no answer.",
        "If the catalog's pod is ready, traffic is being dropped: allow TCP port 50051 from OLM's namespace in the "
        "NetworkPolicies of the catalog's namespace, and check the network between the two nodes. If the pod is not "
        "ready, fix that first.",
        "get pods,networkpolicies -n {namespace} -o wide",
    ),
    _connection(
        "catalog-not-grpc",
        ("error reading server preface", "unknown service api.Registry", "frame too large"),
        "Something answers at the catalog's address, but not as a catalog.",
        "Check that spec.image is a catalog image or that spec.address is a catalog server. If a service mesh adds a "
        "sidecar to the catalog's pod, turn that off.",
    ),
    _connection(
        "catalog-response-too-large",
        ("received message larger than max",),
        "One of the catalog's bundles is larger than gRPC allows in a response.",
        "Rebuild the catalog with olm.csv.metadata in place of olm.bundle.object properties, or without that bundle.",
        "",
    ),
    _connection(
        "catalog-slow",
        ("code = DeadlineExceeded", "context deadline exceeded"),
        "The catalog did not list its bundles in time.",
        "Check whether the catalog's pod or catalog-operator is short of CPU or memory, and the network between them. "
        "A smaller catalog answers faster.",
    ),
    _connection(
        "catalog-connection-lost",
        ("error reading from server", "transport is closing", "client connection is closing", "connection reset"),
        "OLM's connection to the catalog closed in the middle of a request, as it does when the catalog's pod is "
        "replaced or killed.",
        "OLM reconnects by itself. If this repeats, check whether the catalog's pod is restarting, and why.",
    ),
)

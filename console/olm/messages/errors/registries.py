"""Images that cannot be pulled: the connection to the registry, and its credentials."""

from console.olm.messages.errors.images import IMAGE, PULL
from console.olm.messages.known_error import KnownError, Origin, Rank

_MIRROR = (
    "In a disconnected cluster, mirror the image and map it with an ImageDigestMirrorSet, or with an "
    "ImageTagMirrorSet if it is pulled by tag."
)
_REFUSED = (
    "unauthorized:",
    "401 Unauthorized",
    "403 Forbidden",
    "403 (Forbidden)",
    "authentication required",
    "invalid username/password",
    "no basic auth credentials",
    "access to the resource is denied",
    "access to the requested resource is not authorized",
    "pull access denied",
    "denied:",
)
_REFUSAL = "The registry[ {registry}] refuses access to the image[ {image}]."
_OR_MISSING = "Check the image name too: many registries give the same answer for a repository that does not exist."

ERRORS = (
    KnownError(
        "registry-rate-limit",
        ("toomanyrequests", "429 Too Many Requests", "too many requests to registry", "pull rate limit"),
        "The registry[ {registry}] limits the number of pulls, and this cluster has reached the limit.",
        "Add a pull secret for an account with a higher limit, use a mirror, or wait until the limit is reset.",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "registry-proxy-failed",
        ("proxyconnect tcp", "Proxy Authentication Required"),
        "The connection to the registry[ {registry}] fails at the HTTP proxy[ {address}].",
        "Correct the proxy's address, credentials or certificate in the proxy settings of the cluster or the "
        "container runtime. If the registry is internal, add it to NO_PROXY.",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "registry-certificate-expired",
        ("x509: certificate has expired or is not yet valid",),
        "The certificate of the registry[ {registry}] has expired, or the node's clock is wrong.",
        "Renew the registry's certificate, or correct the clock.",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "registry-certificate-name",
        ("x509: certificate is valid for", "x509: cannot validate certificate for", "relies on legacy Common Name"),
        "The certificate of the registry[ {registry}] was not issued for the name that the image uses.",
        "Issue the certificate again with that name as a subject alternative name, or use a name that it has.",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "registry-certificate-untrusted",
        ("x509:",),
        "The certificate of the registry[ {registry}] is signed by a CA that the cluster does not trust.",
        "Add the CA to the nodes' trusted certificates. On OpenShift, use spec.additionalTrustedCA of "
        "image.config.openshift.io/cluster.",
        culprit=IMAGE,
        within=PULL,
        next_step_in_v1="catalogd and operator-controller pull this image themselves, so they must trust the CA: add "
        "it to the directory in their flag --pull-cas-dir. On OpenShift, use spec.additionalTrustedCA of "
        "image.config.openshift.io/cluster.",
    ),
    KnownError(
        "registry-without-tls",
        ("server gave HTTP response to HTTPS client",),
        "The registry[ {registry}] serves plain HTTP, and the pull uses HTTPS.",
        "Turn on TLS in the registry, or list it as an insecure registry in the container runtime's configuration.",
        next_step_in_v1="Turn on TLS in the registry, or list it as insecure in the /etc/containers/registries.conf "
        "that catalogd and operator-controller read. They pull this image themselves.",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "registry-name-unresolved",
        ("no such host", "server misbehaving", "Temporary failure in name resolution", "dial tcp: lookup"),
        "The host name of the registry[ {registry}] cannot be resolved.",
        f"Check the registry's name and the nodes' DNS. {_MIRROR}",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "registry-unreachable",
        (
            "i/o timeout",
            "connection refused",
            "no route to host",
            "network is unreachable",
            "connection timed out",
            "TLS handshake timeout",
            "connection reset by peer",
            "Client.Timeout exceeded",
        ),
        "The registry[ {registry}] cannot be reached[ at {address}].",
        f"Check that the registry is up, and that the firewall or proxy lets the nodes reach it. {_MIRROR}",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "registry-refuses-olm",
        _REFUSED,
        _REFUSAL,
        "Create a pull secret for the registry in the CatalogSource's namespace and list it in the CatalogSource's "
        f"spec.secrets, or add the credentials to the cluster's global pull secret. {_OR_MISSING}",
        origin=Origin.CATALOG,
        culprit=IMAGE,
        within=PULL,
        only_in=(Origin.CATALOG, Origin.UNPACK),
    ),
    KnownError(
        "registry-refuses",
        _REFUSED,
        _REFUSAL,
        "Add a valid pull secret for the registry to the pod's ServiceAccount, or add the credentials to the "
        f"cluster's global pull secret. {_OR_MISSING}",
        next_step_in_v1="catalogd and operator-controller pull this image themselves. Add the credentials to the "
        "Secret in their flag --global-pull-secret, which is openshift-config/pull-secret on OpenShift. "
        f"{_OR_MISSING}",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "registry-server-error",
        ("500 Internal Server Error", "502 Bad Gateway", "503 Service Unavailable", "504 Gateway"),
        "The registry[ {registry}], or a proxy in front of it, answers with a server error.",
        "Check the registry's status. The pull works again when the registry has recovered.",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "image-pull-interrupted",
        ("context deadline exceeded", "context canceled", "unexpected EOF"),
        "The pull of the image[ {image}] timed out or was cut off.",
        "Check the bandwidth and any proxy between the node and the registry, or use a mirror that is closer.",
        culprit=IMAGE,
        within=PULL,
        rank=Rank.GENERAL,
    ),
)

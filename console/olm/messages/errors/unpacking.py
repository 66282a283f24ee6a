"""The Job that copies a bundle's manifests from its image into a ConfigMap."""

from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

UNPACK_JOBS = "get jobs,pods -n {namespace|CATALOG_NAMESPACE} -l operatorframework.io/bundle-unpack-ref"
_IN_UNPACK = (Origin.UNPACK,)
_OTHER_BUNDLE = "Use another version of the operator, and report the error to its author."
_RETRY = "delete the failed Job and the ConfigMap of the same name"

ERRORS = (
    KnownError(
        "unpack-wrong-architecture",
        ("exec format error",),
        "OLM's own helper image[ {image}] is built for another CPU architecture than the node's (exec format error). "
        "The bundle is not at fault, because the unpack pod runs nothing from it.",
        "Set catalog-operator's arguments --opmImage and --util-image to images that are built for the node's "
        "architecture, or install a release of OLM that has them.",
        origin=Origin.UNPACK,
        culprit="[image {image}]",
        only_in=_IN_UNPACK,
        command="get nodes -L kubernetes.io/arch",
    ),
    KnownError(
        "opm-wrong-architecture",
        ("opm: exec format error",),
        "The image that provides opm is built for another CPU architecture than the node's (exec format error).",
        "In a catalog's pod, use a catalog image that is built for this architecture. In an unpack pod, the bundle is "
        "not at fault: set catalog-operator's argument --opmImage to an image for this architecture.",
        origin=Origin.CATALOG,
        command="get nodes -L kubernetes.io/arch",
    ),
    KnownError(
        "bundle-too-large",
        (
            "bundle files exceeded {limit} bytes limit",
            'ConfigMap "{name}" is invalid: ... Too long: ... 1048576',
        ),
        "The bundle is too large for the ConfigMap that OLM unpacks it into, which holds 1 MiB.",
        "Use another version of the operator, and ask its author for a smaller bundle. OLM 0.19 and later compress "
        "bundles, so upgrading an older OLM also helps.",
        origin=Origin.UNPACK,
        retry=Retry.NEVER,
    ),
    KnownError(
        "unpack-without-token",
        ("serviceaccount/token: no such file", "cluster config failed", "no configuration has been provided"),
        "The unpack pod has no token for the API server, so it cannot write the bundle to its ConfigMap.",
        "Allow the ServiceAccount default in the CatalogSource's namespace to mount its token: remove "
        "automountServiceAccountToken: false from it, or exempt the namespace from the policy that sets it.",
        origin=Origin.UNPACK,
        only_in=_IN_UNPACK,
    ),
    KnownError(
        "bundle-layout-wrong",
        (
            "error finding metadata directory",
            "couldn't get content of annotations.yaml file",
            "annotations.yaml file unmarshalling failed",
            "error loading manifests from directory: ... no such file or directory",
            "a valid config key must consist of",
        ),
        "The image was pulled, but it is not a valid bundle with manifests/ and metadata/annotations.yaml.",
        f"Check that the catalog names the bundle image, and not the operator's own image. {_OTHER_BUNDLE}",
        origin=Origin.UNPACK,
        retry=Retry.NEVER,
    ),
    KnownError(
        "bundle-files-unreadable",
        ("{path}: permission denied",),
        "The unpack pod runs without root, and is not allowed to use {path}.",
        "If that is a file of the bundle, the bundle image must be rebuilt with files that any user can read. "
        "Otherwise, check the node's security policy for the unpack pod.",
        origin=Origin.UNPACK,
        rank=Rank.GENERAL,
        only_in=_IN_UNPACK,
    ),
    KnownError(
        "unpack-forbidden",
        ('User "{user}" cannot {verb} resource "configmaps"',),
        "The unpack pod runs as {user}, and may not {verb} the ConfigMap for the bundle.",
        "OLM grants that with a Role and a RoleBinding that are named like the Job. Check whether a policy removes "
        "them, or changes the pod's ServiceAccount.",
        origin=Origin.UNPACK,
        only_in=_IN_UNPACK,
    ),
    KnownError(
        "unpack-api-unreachable",
        ("dial tcp",),
        "The unpack pod cannot reach the API server[ at {address}] to write the bundle to its ConfigMap. The bundle "
        "is not at fault.",
        "Allow egress to the API server in the NetworkPolicies of the CatalogSource's namespace. If a service mesh "
        "adds a sidecar to the pod, turn that off.",
        origin=Origin.UNPACK,
        rank=Rank.GENERAL,
        only_in=_IN_UNPACK,
        within=("/configmaps/", "error loading manifests from directory"),
        command="get networkpolicies -n {namespace|CATALOG_NAMESPACE}",
    ),
    KnownError(
        "bundle-manifest-invalid",
        (
            "failed to turn bundle into steps: {detail*}",
            "error calculating steps for ref {detail*}",
            "error parsing step manifest: {detail*}",
            "crd unmarshaling failed: {detail*}",
            "CRD APIVersion from manifest not supported: {detail*}",
            "bundle CSV {csv} missing {detail}",
            "could not find any versions in the new CRD",
        ),
        "OLM cannot read a manifest in the bundle[: {detail}].",
        _OTHER_BUNDLE,
        origin=Origin.PLAN,
        retry=Retry.NEVER,
    ),
    KnownError(
        "unpacked-bundle-gone",
        ("unpacked bundle configmap", "couldn't find unpacked step for"),
        "The ConfigMap that held the unpacked bundle is gone or has changed. That happens when the CatalogSource is "
        "deleted and created again.",
        "Delete this InstallPlan. When `olmconsole check` then reports subscription-stalled, clear the Subscription's "
        "reference to the plan. OLM unpacks the bundle again for a new plan.",
        origin=Origin.PLAN,
        retry=Retry.NEVER,
    ),
    KnownError(
        "unpack-deadline",
        ("Job was active longer than specified deadline", "unpacking failed ... DeadlineExceeded"),
        "The unpack Job ran out of time (DeadlineExceeded), and OLM does not say why.",
        "Look at the Events in the CatalogSource's namespace. Often the nodes cannot pull the bundle image[ {image}], "
        "for lack of a mirror, a proxy or a pull secret. The pod may also have been refused by a quota, or found no "
        "node. "
        f"Fix the cause, and then {_RETRY}, so that OLM tries again. If the Events have expired, retry first and watch "
        f"the new pod. For a slow registry, raise the annotation operatorframework.io/bundle-unpack-timeout on the "
        f"OperatorGroup.",
        origin=Origin.UNPACK,
        rank=Rank.SYMPTOM,
        command="get events -n {namespace|CATALOG_NAMESPACE} --field-selector type=Warning",
    ),
    KnownError(
        "unpack-pods-failed",
        ("Job has reached the specified backoff limit", "unpacking failed ... BackoffLimitExceeded"),
        "The unpack Job's pods started and then failed (BackoffLimitExceeded), and OLM does not say why.",
        "Read the log of the failed container (util, pull or extract) in one of the Job's pods in the CatalogSource's "
        "namespace, and fix what it "
        f"names. Then {_RETRY}, so that OLM tries again.",
        origin=Origin.UNPACK,
        rank=Rank.SYMPTOM,
        command=UNPACK_JOBS,
    ),
    KnownError(
        "unpack-running",
        (
            "unpack job not completed",
            "unpack job not yet started",
            "UnpackingInProgress",
            "bundle contents have not yet been persisted",
        ),
        "The Job that unpacks the bundle has not finished. It normally takes less than a minute.",
        "If this lasts, look at the Job's pod in the CatalogSource's namespace. If the Job has no pod, its Events say "
        "why.",
        origin=Origin.UNPACK,
        rank=Rank.SYMPTOM,
        command=UNPACK_JOBS,
    ),
)

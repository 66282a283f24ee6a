"""Images that cannot be pulled: the image itself, and the node's rules for images."""

from console.olm.messages.known_error import KnownError, Rank

# The kubelet, CRI-O, containerd and Docker introduce the error of a pull with one of these.
PULL = (
    "ErrImagePull",
    "ImagePullBackOff",
    "to pull image",
    "Back-off pulling image",
    "error pulling image",
    "image pull failed",
    "pull and unpack image",
    "failed to resolve reference",
    "initializing source",
    "pinging container registry",
    "reading manifest",
    "error creating image source",
    "error copying image",
    "Error response from daemon",
)
IMAGE = "[image {image}]"

ERRORS = (
    KnownError(
        "image-signature-rejected",
        (
            "Source image rejected",
            "SignatureValidationFailed",
            "A signature was required, but no signature exists",
            "None of the signatures were accepted",
            'Signature for identity "{identity}" is not accepted',
            "Signature for identity {identity} is not accepted",
        ),
        "The signature policy rejects the image[ {image}]: it has no signature that the policy accepts.",
        "If the image was mirrored, mirror its signatures too. Otherwise, correct the key or the scope for this "
        "registry in the ClusterImagePolicy, ImagePolicy or /etc/containers/policy.json.",
        culprit=IMAGE,
        rank=Rank.GENERAL,
    ),
    KnownError(
        "image-registry-blocked",
        ("is rejected by policy", "are rejected by policy", "registry {blocked} is blocked in"),
        "The cluster's image policy does not allow the registry of the image[ {image}].",
        "Allow the registry[ {registry}], or mirror the image to one that is allowed. On OpenShift, the lists are in "
        "spec.registrySources of image.config.openshift.io/cluster.",
        culprit=IMAGE,
    ),
    KnownError(
        "image-wrong-platform",
        (
            'no image found in {list*} for architecture "{architecture}"',
            "no image found in {list*} for architecture {architecture}",
            "no match for platform in manifest",
            "no matching manifest for {architecture}",
        ),
        "The image[ {image}] has no build for the node's architecture[, {architecture}].",
        "Use a version that is built for this architecture, or run the pod on other nodes. If the image was mirrored, "
        "mirror it again with all of its architectures.",
        culprit=IMAGE,
    ),
    KnownError(
        "image-name-invalid",
        ("InvalidImageName", "couldn't parse image", "invalid reference format"),
        "The image name[ {image}] is not a valid reference.",
        "Correct the name where it is set. Look for capital letters, a URL scheme or an unreplaced variable.",
        culprit=IMAGE,
    ),
    KnownError(
        "image-short-name",
        (
            "short name mode is enforcing",
            "short-name resolution enforced",
            'short-name "{image}" did not resolve to an alias',
        ),
        "The image name[ {image}] has no registry, and the node does not guess one.",
        "Use the full name of the image, starting with its registry, or use a version of the operator that does.",
        culprit=IMAGE,
    ),
    KnownError(
        "image-never-pulled",
        ("ErrImageNeverPull", "is not present with pull policy of Never"),
        "The image[ {image}] is not on the node, and the container's imagePullPolicy is Never.",
        "Load the image on the node, or change imagePullPolicy to IfNotPresent.",
        culprit=IMAGE,
    ),
    KnownError(
        "image-format-unsupported",
        ("is no longer supported since containerd", "unsupported MIME type", "unsupported docker v2s2 media type"),
        "The container runtime does not support the manifest format of the image[ {image}].",
        "Build or push the image again in the OCI format or in Docker's schema 2, or use a newer version.",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "image-corrupt",
        ("blob unknown", "digest mismatch", "Digest did not match", "does not match provided manifest digest"),
        "The registry's copy of the image[ {image}] is incomplete, or does not match its digest.",
        "Push or mirror the image again, with a tool that preserves digests.",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "image-missing",
        (
            "manifest unknown",
            "name unknown",
            "code = NotFound",
            'resolve reference "{image}": {reference}: not found',
            "manifest for {image} not found",
            "was deleted or has expired",
            "404 Not Found",
            "StatusCode: 404",
        ),
        "The registry[ {registry}] does not have the image[ {image}].[ The mirror {mirror} was tried first.]",
        "Check the name and the tag or digest. Push or mirror the image, or use a version whose image exists.",
        culprit=IMAGE,
        within=PULL,
    ),
    KnownError(
        "image-pull-throttled",
        ("pull QPS exceeded",),
        "The kubelet postponed the pull of the image[ {image}], because too many pulls began at once.",
        "Wait for the kubelet to try again. If this lasts, raise registryPullQPS in the kubelet's configuration.",
        culprit=IMAGE,
    ),
    KnownError(
        "pull-secret-missing",
        ("Unable to retrieve some image pull secrets ({secret*})",),
        "The pod names the pull secret {secret}, which the kubelet cannot read.",
        "Create the Secret in the pod's namespace, or correct its name.",
        culprit="Secret {secret}",
        rank=Rank.GENERAL,
    ),
    KnownError(
        "image-pull-failed",
        PULL,
        "The image[ {image}] cannot be pulled, and this message does not say why.",
        "Check that the image exists, and that the nodes have a pull secret or a mirror for its registry. The pod's "
        'Event "Failed to pull image" has the error from the registry.',
        culprit=IMAGE,
        rank=Rank.SYMPTOM,
        command="describe pod {pod} -n {namespace}",
    ),
)

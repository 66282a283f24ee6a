"""catalogd cannot unpack the image of a ClusterCatalog."""

from functools import partial

from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

_error = partial(KnownError, origin=Origin.CLUSTER_CATALOG, culprit="the ClusterCatalog's image")

ERRORS = (
    _error(
        "cluster-catalog-not-file-based",
        ('catalog image is missing the required label "{label}"',),
        "The image was pulled, but it is not a file-based catalog: it lacks the label {label}. catalogd serves only "
        "file-based catalogs, and not the older SQLite format.",
        "Use a file-based catalog image. To convert a SQLite catalog, run opm migrate and build an image from the "
        "result. If the image does hold a file-based catalog, build it again with that label.",
        retry=Retry.NEVER,
    ),
    _error(
        "cluster-catalog-disk-full",
        ("no space left on device",),
        "catalogd has no disk space left for the catalog.",
        "Free space on the node that runs catalogd, or delete ClusterCatalogs that nobody uses.",
        culprit="catalogd",
        only_in=(Origin.CLUSTER_CATALOG,),
    ),
    _error(
        "cluster-catalog-content-invalid",
        ("error walking FBC root: {detail*}", "error walking catalog metas: {detail*}"),
        "The image was pulled, but its catalog cannot be parsed: {detail}.",
        "Correct the catalog's files, check them with opm validate, and publish the image again.",
    ),
    _error(
        "cluster-catalog-reference-invalid",
        ('error parsing image reference "{image*}"',),
        "{image} is not a valid image reference.",
        "Correct spec.source.image.ref. It needs a registry, and a tag or a digest.",
        only_in=(Origin.CLUSTER_CATALOG,),
    ),
    _error(
        "cluster-catalog-failed",
        ("source catalog content: {detail*}", "error storing fbc: {detail*}"),
        "catalogd cannot unpack the catalog: {detail}.",
        "Fix what that error names. The log of catalogd may have more detail.",
        rank=Rank.WRAPPER,
    ),
)

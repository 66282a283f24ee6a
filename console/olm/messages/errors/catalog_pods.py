"""What opm and OLM's copy-content print before a catalog's pod exits."""

from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

_VALIDATE = "Correct the catalog until `opm validate` passes and build its image again, or use an earlier image."
_IN_CATALOG = (Origin.CATALOG,)

ERRORS = (
    KnownError(
        "catalog-cache-missing",
        ("read existing cache digest", "--cache-dir must be specified with --cache-enforce-integrity"),
        "opm is told to use a prebuilt cache, and the catalog image has none that this opm can read.",
        "Build the cache into the image with `opm serve /configs --cache-dir=/tmp/cache --cache-only`, or stop asking "
        "for it: remove --cache-dir from the image's command, or cacheDir from spec.grpcPodConfig.extractContent.",
        origin=Origin.CATALOG,
    ),
    KnownError(
        "catalog-cache-stale",
        (
            "cache requires rebuild: cache reports digest",
            "failed: cache requires rebuild",
            "cache directory has unexpected contents",
        ),
        "The cache in the catalog image does not match the catalog's content or this version of opm. That happens "
        "when a catalog is filtered or mirrored and its cache is not rebuilt.",
        "Remove cacheDir from spec.grpcPodConfig.extractContent if the CatalogSource sets it, so that opm builds a "
        "cache when it starts. Or rebuild the cache in the image with `opm serve --cache-only`, using the opm that "
        "serves it. Restarting the pod will not help.",
        origin=Origin.CATALOG,
    ),
    KnownError(
        "catalog-directory-missing",
        ("failed to copy {directory} to {target}: ... no such file or directory",),
        "The catalog image has no directory {directory}, which spec.grpcPodConfig.extractContent names.",
        "Correct catalogDir, which is usually /configs. If the image has no cache, remove cacheDir. For an SQLite "
        "catalog, remove extractContent altogether.",
        origin=Origin.CATALOG,
    ),
    KnownError(
        "catalog-sqlite-restricted",
        (
            "open db-{suffix}: permission denied",
            "open ./db-{suffix}: permission denied",
            "open /etc/nsswitch.conf: permission denied",
            "unable to open database file",
            "attempt to write a readonly database",
        ),
        "This is an old SQLite catalog image, whose opm has to write files that a restricted pod may not write.",
        "Rebuild the catalog with a current opm, preferably as a file-based catalog. Or set "
        "spec.grpcPodConfig.securityContextConfig to legacy, in a namespace that enforces at most the level baseline.",
        origin=Origin.CATALOG,
    ),
    KnownError(
        "catalog-files-unreadable",
        ("{path}: permission denied", "{path}: read-only file system"),
        "The catalog's pod is not allowed to read or write {path}.",
        "Rebuild the catalog image so that any user can read the catalog and write its cache directory, or set "
        "spec.grpcPodConfig.securityContextConfig to legacy where the namespace allows that.",
        origin=Origin.CATALOG,
        rank=Rank.GENERAL,
        only_in=_IN_CATALOG,
    ),
    KnownError(
        "catalog-content-invalid",
        (
            "invalid index: {detail*}",
            "build package index: {detail*}",
            "could not build index model from declarative config: {detail*}",
        ),
        "opm refuses to serve the catalog because its content is not valid: {detail}.",
        _VALIDATE,
        origin=Origin.CATALOG,
        retry=Retry.NEVER,
    ),
    KnownError(
        "catalog-file-unparsable",
        (
            "is missing root schema field",
            "error converting YAML to JSON",
            "cannot unmarshal",
            "invalid character {detail*} looking for",
        ),
        "opm cannot parse a file in the catalog's directory.",
        f"List files that are not part of the catalog, such as a README, in .indexignore. {_VALIDATE}",
        origin=Origin.CATALOG,
        retry=Retry.NEVER,
        within=("rebuild cache", "load declarative config"),
    ),
    KnownError(
        "catalog-wrong-architecture",
        ("exec format error",),
        "The image[ {image}] that the catalog's pod runs is built for another CPU architecture than the node's (exec "
        "format error).",
        "Use an image that is built for this architecture, or choose fitting nodes with "
        "spec.grpcPodConfig.nodeSelector. If it is the catalog image, spec.grpcPodConfig.extractContent makes OLM "
        "serve its content with the cluster's own opm.",
        origin=Origin.CATALOG,
        only_in=_IN_CATALOG,
        command="get nodes -L kubernetes.io/arch",
    ),
    KnownError(
        "catalog-without-opm",
        (
            "executable file not found",
            "no command specified",
            "executable file `{program}` not found",
            'exec: "{program}"',
        ),
        "The image has no program to serve a catalog with. It is a bundle image, or a catalog image without opm.",
        "Check that spec.image is a catalog image. For one without opm, set spec.grpcPodConfig.extractContent with "
        "catalogDir: /configs.",
        origin=Origin.CATALOG,
        only_in=_IN_CATALOG,
    ),
    KnownError(
        "catalog-runs-as-root",
        ("has runAsNonRoot and image will run as root", "has runAsNonRoot and image has non-numeric user"),
        "The catalog's pod must not run as root, but its image runs as root or as a user without a numeric ID.",
        "Rebuild the image with a numeric USER, or run catalog-operator with --set-workload-user-id=true. Or set "
        "spec.grpcPodConfig.securityContextConfig to legacy where the namespace allows that.",
        origin=Origin.CATALOG,
        only_in=_IN_CATALOG,
    ),
    KnownError(
        "catalog-out-of-memory",
        ("OOMKilled", "runtime: out of memory"),
        "The catalog's pod runs out of memory.",
        "OLM sets no memory limit on it, so raise the default of the namespace's LimitRange or free memory on the "
        "node. spec.grpcPodConfig.memoryTarget sets the pod's request and makes opm try to stay below it.",
        origin=Origin.CATALOG,
        only_in=_IN_CATALOG,
    ),
    KnownError(
        "catalog-slow-to-start",
        ("Startup probe failed", "failed startup probe", "Liveness probe failed", "failed liveness probe"),
        "The catalog does not answer its probe, so the kubelet kills it before it has finished loading.",
        "Restarting the pod will not help, and OLM has no setting for the probe. Make the catalog start faster: use "
        "an image with a prebuilt cache (`opm serve --cache-only`) or with fewer packages, or give it more CPU by "
        "choosing other nodes in spec.grpcPodConfig or raising a LimitRange's default limit.",
        origin=Origin.CATALOG,
        rank=Rank.GENERAL,
        only_in=_IN_CATALOG,
    ),
    KnownError(
        "catalog-not-loaded",
        (
            "failed to load or rebuild cache: {detail*}",
            "integrity check failed: {detail*}",
            "failed to load cache: {detail*}",
        ),
        "opm cannot load the catalog: {detail}.",
        "Run `opm validate` and `opm serve` on the catalog to reproduce the error. Then build its image again.",
        origin=Origin.CATALOG,
        rank=Rank.SYMPTOM,
    ),
)

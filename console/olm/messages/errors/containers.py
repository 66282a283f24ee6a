"""Containers that do not start, or do not keep running."""

from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

_LOGS = "logs {pod} -n {namespace} -c {container} --previous"

ERRORS = (
    KnownError(
        "wrong-architecture",
        ("exec format error",),
        "The image[ {image}] is built for another CPU architecture than the node's (exec format error).",
        "Use an image that is built for the node's architecture, or run the pod on nodes that fit the image.",
        culprit="[image {image}]",
        rank=Rank.GENERAL,
        command="get nodes -L kubernetes.io/arch",
    ),
    KnownError(
        "cpu-too-old",
        ("CPU does not support {level}", "can only be run on AMD64 processors with {level} microarchitecture"),
        "The image needs CPU features ({level}) that the node does not have.",
        "For a virtual machine, choose a newer CPU model or pass the host's CPU through. Otherwise, use other nodes.",
    ),
    KnownError(
        "library-missing",
        ("version `{library}' not found", "error while loading shared libraries: {library}"),
        "The program needs {library}, which its image does not have.",
        "Use another version of the image, or rebuild it on a base image that fits the program.",
        retry=Retry.NEVER,
    ),
    KnownError(
        "fips-unsupported",
        ("FIPS mode is enabled, but",),
        "The node runs in FIPS mode, and the program in the image was not built for that.",
        "Use a version of the image that supports FIPS mode.",
        retry=Retry.NEVER,
    ),
    KnownError(
        "command-missing",
        (
            'exec: "{program}": executable file not found',
            'exec: "{program}": stat',
            "executable file `{program}` not found",
            "exec {program}: no such file or directory",
        ),
        "The container's command {program} is not in its image[ {image}], or needs a loader that the image lacks.",
        "Check that the container uses the image that it was written for. If it does, use another version.",
        rank=Rank.GENERAL,
    ),
    KnownError(
        "flag-unknown",
        ("flag provided but not defined: {flag}", "unknown flag: {flag}"),
        "The program in the image does not know the argument {flag}, so the manifest and the image do not fit.",
        "Use the image that was released with this manifest, or remove the argument.",
    ),
    KnownError(
        "runs-as-root",
        ("has runAsNonRoot and image will run as root", "has runAsNonRoot and image has non-numeric user"),
        "The pod sets runAsNonRoot, but its image runs as root or as a user without a numeric ID.",
        "A restart will not help. Use another release, or set a numeric securityContext.runAsUser in the manifest. "
        "For an operator, the manifest is in its CSV.",
        rank=Rank.GENERAL,
    ),
    KnownError(
        "key-missing",
        ("couldn't find key {key} in {kind} {namespace}/{name}",),
        "The pod reads the key {key} from {kind} {name}, which does not have it.",
        "Add the key {key} to {kind} {name} in namespace {namespace}.",
        culprit="{kind} {name}",
    ),
    KnownError(
        "certificate-secret-missing",
        ('secret "{deployment}-service-cert" not found',),
        "Secret {deployment}-service-cert, in which OLM keeps the certificate for the operator's webhooks, is missing.",
        "OLM creates that Secret when it installs the CSV. If it stays missing, the CSV's status says what stops OLM.",
        culprit="Secret {deployment}-service-cert",
    ),
    KnownError(
        "secret-missing",
        ('secret "{name}" not found',),
        "The pod needs Secret {name}, which does not exist.",
        "Create Secret {name} in the pod's namespace[, {namespace}]. If something else issues the Secret, such as "
        "cert-manager, check that it is installed and working.",
        culprit="Secret {name}",
        rank=Rank.GENERAL,
    ),
    KnownError(
        "configmap-missing",
        ('configmap "{name}" not found',),
        "The pod needs ConfigMap {name}, which does not exist.",
        "Create ConfigMap {name} in the pod's namespace[, {namespace}].",
        culprit="ConfigMap {name}",
        rank=Rank.GENERAL,
    ),
    KnownError(
        "out-of-memory",
        ("OOMKilled", "container init was OOM-killed", "fatal error: runtime: out of memory"),
        "The container[ {container}] runs out of memory.",
        "Raise its memory limit. If it has no limit, free memory on the node.",
        rank=Rank.GENERAL,
    ),
    KnownError(
        "disk-full",
        ("no space left on device",),
        "The node's disk, or a volume of the pod, is full.",
        "Free or add disk space on the node, or enlarge the volume.",
    ),
    KnownError(
        "too-many-open-files",
        ("too many open files",),
        "The container has reached the node's limit on open files or inotify instances.",
        "Raise fs.inotify.max_user_instances and fs.inotify.max_user_watches on the node, or its limit on open files.",
    ),
    KnownError(
        "leader-election-lost",
        ("leader election lost",),
        "The operator exits because it could not renew its leader lease in time.",
        "Check whether the API server is slow or unreachable from this node, and whether the pod is short of CPU.",
        rank=Rank.GENERAL,
    ),
    KnownError(
        "operator-api-missing",
        ('no matches for kind "{kind}" in version "{api}"',),
        "The operator needs the API {kind} ({api}), which the cluster does not serve.",
        "Install the CRD that provides it. If Kubernetes has removed that API version, use a newer operator.",
        only_in=(Origin.POD,),
    ),
    KnownError(
        "probe-failed",
        ("{probe} probe failed: {detail*}", "failed {probe} probe"),
        "The container fails a probe ({probe})[: {detail}].",
        "Read the container's log to see whether it is slow to start or has an error. If it is slow, give it more CPU.",
        rank=Rank.SYMPTOM,
        command=_LOGS,
    ),
    KnownError(
        "panic",
        ("panic: {detail*} goroutine", "panic: {detail*}"),
        "The program crashes with a panic: {detail}.",
        "Read the stack trace in the container's log. If the crash began with an upgrade, go back to the earlier "
        "version and report it to the author.",
        rank=Rank.SYMPTOM,
        command=_LOGS,
    ),
    KnownError(
        "crash-loop",
        ("CrashLoopBackOff", "restarting failed container"),
        "The container[ {container}] keeps exiting, and this message does not say why.",
        "Read the log of its last run.",
        rank=Rank.SYMPTOM,
        command=_LOGS,
    ),
)

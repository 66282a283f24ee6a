"""The objects that OLM v1 makes of a bundle, for an install in all namespaces."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from copy import deepcopy

from console.model import kinds, names
from console.model.csv import Csv, Permission
from console.model.fields import Fields, Json
from console.model.kinds import KINDS
from console.model.rbac import Rule
from console.olm.manifests import CsvManifest
from console.olm.webhooks import WEBHOOK_FIELDS, WEBHOOK_KINDS

# The kinds that a bundle may ship beside its CSV, and whether OLM puts them in the install namespace.
SHIPPED_KINDS = dict.fromkeys(
    (
        *(kinds.SERVICE, kinds.SERVICE_ACCOUNT, kinds.ROLE, kinds.ROLE_BINDING, kinds.SECRET, kinds.CONFIG_MAP),
        *("PrometheusRule", "ServiceMonitor", "PodMonitor", "PodDisruptionBudget", "NetworkPolicy"),
    ),
    True,
) | dict.fromkeys(
    (
        *(kinds.CRD, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING, "PriorityClass", "VerticalPodAutoscaler"),
        *("ConsoleYAMLSample", "ConsoleQuickStart", "ConsoleCLIDownload", "ConsoleLink", "ConsolePlugin"),
    ),
    False,
)
_CERTIFICATE_MOUNTS = {
    "webhook-cert": "/tmp/k8s-webhook-server/serving-certs",
    "apiservice-cert": "/apiserver.local.config/certificates",
}
_READ_NAMESPACES = Rule(("get", "list", "watch"), ("",), ("namespaces",))
_LONGEST_NAME = 63


def render(csv: CsvManifest, shipped: Iterable[Json], namespace: str) -> list[Json]:
    """Return all the objects but the certificates, which differ between cert-manager and OpenShift."""
    return [
        *_access(csv.record, namespace),
        *(_placed(document, csv, namespace) for document in shipped),
        *(_deployment(csv, name, namespace) for name in csv.deployments),
        *_webhooks(csv, namespace),
    ]


def _object(kind: str, namespace: str, name: str, **content: object) -> Json:
    metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
    return {"apiVersion": KINDS[kind].api_version, "kind": kind, "metadata": metadata, **content}


def _suffixed(base: str, suffix: str) -> str:
    too_long = len(base) + len(suffix) > _LONGEST_NAME
    return f"{base[: _LONGEST_NAME - len(suffix) - 1] if too_long else base}-{suffix}"


def _service_name(deployment: str) -> str:
    return _suffixed(deployment.replace(".", "-"), "service")


def _access(csv: Csv, namespace: str) -> Iterator[Json]:
    """In all namespaces, a CSV's namespaced permissions become cluster-wide too."""
    lifted = (Permission(entry.service_account, (*entry.rules, _READ_NAMESPACES)) for entry in csv.permissions)
    permissions = [*csv.cluster_permissions, *lifted]
    for account in sorted({entry.service_account for entry in permissions} - {"", "default"}):
        yield _object(kinds.SERVICE_ACCOUNT, namespace, account)
    for entry in permissions:
        account, rules = entry.service_account or "default", [rule.document() for rule in entry.rules]
        name = _suffixed(f"{csv.name}-{account}", _hash({"serviceAccountName": entry.service_account, "rules": rules}))
        yield _object(kinds.CLUSTER_ROLE, "", name, rules=rules)
        yield _object(
            kinds.CLUSTER_ROLE_BINDING,
            "",
            name,
            subjects=[{"kind": kinds.SERVICE_ACCOUNT, "namespace": namespace, "name": account}],
            roleRef={"apiGroup": kinds.RBAC_GROUP, "kind": kinds.CLUSTER_ROLE, "name": name},
        )


def _hash(value: Json) -> str:
    """Return the SHA-224 of the value as Go encodes it, in base 36."""
    number = int.from_bytes(hashlib.sha224(f"{json.dumps(value, separators=(',', ':'))}\n".encode()).digest())
    digits = ""
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return digits


def _placed(document: Json, csv: CsvManifest, namespace: str) -> Json:
    metadata = {name: value for name, value in Fields(document).at("metadata").raw.items() if name != "namespace"}
    placed = document | {
        "metadata": metadata | ({"namespace": namespace} if SHIPPED_KINDS.get(document["kind"]) else {})
    }
    for hook in csv.webhooks if document["kind"] == kinds.CRD else ():
        if hook.text("type") == "ConversionWebhook" and metadata.get("name") in hook.texts("conversionCRDs"):
            webhook = _calling(hook, namespace) | {"conversionReviewVersions": hook.texts("admissionReviewVersions")}
            placed["spec"] = Fields(document).at("spec").raw | {
                "conversion": {"strategy": "Webhook", "webhook": webhook}
            }
    return placed


def _deployment(csv: CsvManifest, name: str, namespace: str) -> Json:
    spec = Fields(deepcopy(csv.deployments[name].at("spec").raw))
    template, pod = spec.at("template"), spec.at("template", "spec")
    inherited = Fields(csv.document).at("metadata").mapping("annotations")
    annotations = inherited | template.at("metadata").mapping("annotations") | {names.TARGET_NAMESPACES: ""}
    template.raw["metadata"] = template.at("metadata").raw | {"annotations": annotations}
    if any(hook.deployment == name for hook in csv.record.webhooks):
        _mount_certificate(pod, _suffixed(_service_name(name), "cert"))
    deployment = _object(kinds.DEPLOYMENT, namespace, name, spec=spec.raw | {"revisionHistoryLimit": 1})
    deployment["metadata"]["labels"] = csv.deployments[name].mapping("label")
    return deployment


def _mount_certificate(pod: Fields, secret: str) -> None:
    """OLM's volumes replace those that have the same name or are mounted at the same path."""
    mounts = (mount for container in pod.each("containers") for mount in container.each("volumeMounts"))
    replaced = {mount.text("name") for mount in mounts if mount.text("mountPath") in _CERTIFICATE_MOUNTS.values()}
    replaced.update(_CERTIFICATE_MOUNTS)

    def kept(parent: Fields, field: str) -> list[Json]:
        return [item.raw for item in parent.each(field) if item.text("name") not in replaced]

    volumes = [{"name": name, "secret": {"secretName": secret}} for name in _CERTIFICATE_MOUNTS]
    pod.raw["volumes"] = [*kept(pod, "volumes"), *volumes]
    for container in pod.each("containers"):
        added = ({"name": name, "mountPath": path} for name, path in _CERTIFICATE_MOUNTS.items())
        container.raw["volumeMounts"] = [*kept(container, "volumeMounts"), *added]


def _calling(hook: Fields, namespace: str) -> Json:
    service = {
        "namespace": namespace,
        "name": _service_name(hook.text("deploymentName")),
        "path": hook.text("webhookPath") or "/",
        "port": _port(hook),
    }
    return {"clientConfig": {"service": service}}


def _port(hook: Fields) -> int:
    return hook.number("containerPort") or 443


def _webhooks(csv: CsvManifest, namespace: str) -> Iterator[Json]:
    for hook in csv.webhooks:
        if kind := WEBHOOK_KINDS.get(hook.text("type")):
            name = hook.text("generateName").removesuffix("-")
            settings = {field: hook.raw[field] for field in WEBHOOK_FIELDS if field in hook.raw}
            yield _object(kind, "", name, webhooks=[{"name": name} | settings | _calling(hook, namespace)])
    for name, entry in csv.deployments.items():
        hooks = (hook for hook in csv.webhooks if hook.text("deploymentName") == name)
        if targets := {_port(hook): hook.raw.get("targetPort") or _port(hook) for hook in hooks}:
            ports = [{"name": str(port), "port": port, "targetPort": targets[port]} for port in sorted(targets)]
            spec = {"ports": ports, "selector": entry.at("spec", "selector").mapping("matchLabels")}
            yield _object(kinds.SERVICE, namespace, _service_name(name), spec=spec)

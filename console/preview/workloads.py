"""The Deployment that OLM builds from an entry of a CSV's install strategy, as far as admission cares."""

from copy import deepcopy

from console.model import kinds, names
from console.model.fields import Fields, Json
from console.preview.install import Install

_CERTIFICATE_MOUNTS = {
    "apiservice-cert": "/apiserver.local.config/certificates",
    "webhook-cert": "/tmp/k8s-webhook-server/serving-certs",
}


def containers(pod_spec: Fields) -> list[Fields]:
    return [*pod_spec.each("initContainers"), *pod_spec.each("containers")]


def account_name(pod_spec: Fields) -> str:
    return pod_spec.text("serviceAccountName") or pod_spec.text("serviceAccount") or "default"


def planned_deployment(install: Install, name: str) -> Fields:
    entry, config = install.bundle.csv.deployments[name], install.config
    spec = Fields(deepcopy(entry.at("spec").raw))
    template, pod = spec.at("template"), spec.at("template", "spec")
    inherited = Fields(install.bundle.csv.document).at("metadata").mapping("annotations")
    annotations = config.mapping("annotations") | template.at("metadata").mapping("annotations") | inherited
    template.raw["metadata"] = template.at("metadata").raw | {"annotations": annotations}
    if name in _certificate_holders(install):
        volumes = [{"name": volume, "secret": {"secretName": f"{name}-service-cert"}} for volume in _CERTIFICATE_MOUNTS]
        _override(pod, "volumes", "name", volumes)
        mounts: list[Json] = [{"name": volume, "mountPath": path} for volume, path in _CERTIFICATE_MOUNTS.items()]
        for container in pod.each("containers"):
            _override(container, "volumeMounts", "mountPath", mounts)
    _override(pod, "volumes", "name", [volume.raw for volume in config.each("volumes")])
    for container in pod.each("containers"):
        _override(container, "volumeMounts", "name", [mount.raw for mount in config.each("volumeMounts")])
        if "resources" in config.raw:
            container.raw["resources"] = config.at("resources").raw
    labels = entry.mapping("label") | {names.OWNER: install.csv.name}
    metadata = {"name": name, "namespace": install.namespace, "labels": labels}
    return Fields({"apiVersion": "apps/v1", "kind": kinds.DEPLOYMENT, "metadata": metadata, "spec": spec.raw})


def _certificate_holders(install: Install) -> set[str]:
    served = {api.deployment for api in install.bundle.csv.owned_api_services}
    return served | {webhook.deployment for webhook in install.csv.webhooks}


def _override(parent: Fields, name: str, identity: str, items: list[Json]) -> None:
    if items:
        replaced = [item.get(identity) for item in items]
        parent.raw[name] = [*(item.raw for item in parent.each(name) if item.text(identity) not in replaced), *items]

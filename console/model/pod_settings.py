"""A pod template as a flat table of the settings that people edit by hand, and who wrote each of them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from console.model import names
from console.model.fields import Fields
from console.model.masking import masked

PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_PROBE_DEFAULTS = {"initialDelaySeconds": 0, "periodSeconds": 10, "timeoutSeconds": 1, "failureThreshold": 3}


class Setting(NamedTuple):
    container: str  # Empty for a field of the pod. In a Subscription's spec.config, EVERY_CONTAINER.
    field: str  # Such as "image", "env", "limits" or "nodeSelector".
    name: str = ""  # The variable, resource, label or volume.


class Write(NamedTuple):
    manager: str
    time: float | None  # Of that field manager's last change to the object.


EVERY_CONTAINER = "*"
Settings = Mapping[Setting, str]
Writers = Sequence[tuple[Write, Fields]]  # Each with the fields of the spec that it owns.


def pod_settings(pod: Fields) -> Settings:
    """Returns the settings of a pod's spec. A setting that is only present or absent has an empty value."""
    settings = dict(_of_pod(pod))
    for container in (*pod.each("initContainers"), *pod.each("containers")):
        settings.update(_of_container(container.text("name"), container))
    return settings


def config_settings(config: Fields) -> Settings:
    """Returns what a Subscription's spec.config makes OLM set."""
    return {**dict(_of_pod(config)), **dict(_of_container(EVERY_CONTAINER, config))} if config else {}


def _of_pod(pod: Fields) -> Iterator[tuple[Setting, str]]:
    for field in ("serviceAccountName", "priorityClassName"):
        if value := pod.text(field):
            yield Setting("", field), value
    for field in ("tolerations", "affinity"):
        if pod.raw.get(field):
            yield Setting("", field), json.dumps(pod.raw[field], sort_keys=True, default=str)
    for label, value in pod.mapping("nodeSelector").items():
        yield Setting("", "nodeSelector", label), value
    for volume in pod.each("volumes"):
        yield Setting("", "volumes", volume.text("name")), ""


def _of_container(name: str, container: Fields) -> Iterator[tuple[Setting, str]]:
    if image := container.text("image"):
        yield Setting(name, "image"), image
    for field in ("command", "args"):
        if words := container.texts(field):
            yield Setting(name, field), " ".join(masked({field: list(words)})[field])
    for variable in container.each("env"):
        yield Setting(name, "env", variable.text("name")), variable.text("value")
    for field in ("limits", "requests"):
        for resource, quantity in container.at("resources").mapping(field).items():
            yield Setting(name, field, resource), quantity
    for field in PROBES:
        if probe := container.at(field):
            for timing, default in _PROBE_DEFAULTS.items():
                yield Setting(name, field, timing), str(probe.number(timing) or default)


def other_writers(metadata: Fields) -> Writers | None:
    """Returns the field managers of a Deployment's spec other than OLM, newest first. None without managedFields."""
    if not (entries := metadata.each("managedFields")):
        return None
    writers = [
        (Write(entry.text("manager"), entry.time("time")), entry.at("fieldsV1", "f:spec"))
        for entry in entries
        # OLM's name is that of its program, which differs between builds. A restore tool inherits all of its fields.
        if entry.text("manager") != "olm"
        and f"f:{names.OWNER}" not in entry.at("fieldsV1", "f:metadata", "f:labels").raw
    ]
    return sorted((writer for writer in writers if writer[1]), key=lambda writer: -(writer[0].time or 0))


def settings_written(writers: Writers, settings: Settings) -> dict[Setting, Write]:
    """Returns the newest writer of each setting that any of them owns."""
    pods = [(write, pod) for write, spec in writers if (pod := spec.at("f:template", "f:spec"))]
    return {setting: write for write, pod in reversed(pods) for setting in settings if _owns(pod, setting)}


def _owns(pod: Fields, setting: Setting) -> bool:
    container, field, name = setting
    parents = [pod.at(list, _item(container)) for list in ("f:containers", "f:initContainers")] if container else [pod]
    if field in ("limits", "requests"):
        parents = [parent.at("f:resources") for parent in parents]
    if not name or field == "nodeSelector":  # The server owns a node selector as a whole.
        return any(f"f:{field}" in parent.raw for parent in parents)
    entry = _item(name) if field in ("env", "volumes") else f"f:{name}"
    return any(entry in parent.at(f"f:{field}").raw for parent in parents)


def _item(name: str) -> str:
    return f'k:{{"name":{json.dumps(name)}}}'

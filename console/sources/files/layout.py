"""Where `oc adm must-gather` and `oc adm inspect` put things."""

import re
from typing import NamedTuple

from console.model import kinds
from console.model.clock import latest, parse_time
from console.model.kinds import KINDS, Key
from console.model.parsing import RECORD_TYPES

_KINDS = {(KINDS[name].group or "core", KINDS[name].plural): name for name in RECORD_TYPES}
_EXTENSION = r"\.(?:ya?ml|json)"
_RESOURCE = re.compile(
    r"(?P<root>(?:.*/)?)(?:namespaces/(?P<namespace>[^/]+)|cluster-scoped-resources)"
    rf"/(?P<group>[^/]+)/(?P<plural>[^/]+?)(?P<one>/[^/]+)?{_EXTENSION}"
)
_NAMESPACE = re.compile(rf"(?:.*/)?namespaces/(?P<namespace>[^/]+)/\1{_EXTENSION}")
_LOG = re.compile(r"(?:^|/)(?:namespaces/[^/]+/pods/[^/]+|(?:audit|host_service)_logs)/")
_GO_TIME = re.compile(r"^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d(?:\.\d+)?) ([+-]\d{4})", re.MULTILINE)


class Location(NamedTuple):
    """What a file's path says that it holds."""

    root: str | None  # The top of the must-gather; None where the path does not prove that it is one.
    kind: str
    namespace: str | None
    is_list: bool


def locate(name: str) -> Location | None:
    """None for a file that holds nothing that olmconsole reads, or is no part of a must-gather."""
    if match := _RESOURCE.fullmatch(name):
        root, namespace, group, plural, one = match.groups()
        if group == "pods" and one:
            return Location(root, kinds.POD, namespace, False)
        if kind := _KINDS.get((group, plural)):
            return Location(root, kind, namespace, not one and kind != kinds.NAMESPACE)
    return Location(None, kinds.NAMESPACE, None, False) if _NAMESPACE.fullmatch(name) else None


def namespace_folder(name: str) -> str:
    match = _RESOURCE.fullmatch(name) or _NAMESPACE.fullmatch(name)
    return (match and match["namespace"]) or ""


def is_collected_by_oc(name: str) -> bool:
    """A log, or a resource of another API group: in a must-gather, neither is a dump of OLM's objects."""
    resource = _RESOURCE.fullmatch(name)
    return resource["group"] != kinds.OLM_GROUP if resource else bool(_LOG.search(name))


def is_pod_folder(path: str) -> bool:
    return path.split("/")[-4::2] == ["namespaces", "pods"]


def log_pattern(pod: Key, container: str, *, previous: bool) -> re.Pattern[str]:
    namespace, name, container = map(re.escape, (pod.namespace, pod.name, container))
    which = "previous" if previous else "current"
    return re.compile(rf"(?:.*/)?namespaces/{namespace}/pods/{name}/(?:{container}/)+logs/{which}(?:\.insecure)?\.log")


def end_time(timestamps: str) -> float | None:
    """The file `timestamp` has a line, in Go's default format, for each start and end."""
    return latest(*(parse_time(f"{day}T{time}{zone}") for day, time, zone in _GO_TIME.findall(timestamps)))

"""Values that many errors name. They are looked for when an entry's own pattern does not capture them."""

from collections.abc import Mapping

from console.model.text import elided
from console.olm.messages.patterns import Message

_LONGEST_VALUE = 700
_PATTERNS = (
    (
        'pulling image "{image}"',
        'pull image "{image}"',
        'resolve reference "{image}"',
        "docker://{image}",
        'image "{image}"',
        'image name "{image}"',
    ),
    ("Unpack pod({namespace}/{pod}) container({container})", "container={container} pod={pod}_{namespace}"),
    (
        "error using catalogsource {namespace}/{catalog}",
        "error using catalog {catalog} (in namespace {namespace})",
        "resolver cache from source {catalog}/{namespace}",
        "for catalogsource {namespace}/{catalog}",
        "targeted catalogsource {namespace}/{catalog}",
    ),
    ('in the namespace "{namespace}"', 'in namespace "{namespace}"', "in namespace {namespace}:"),
    ('{kind} "{name}" is invalid', '{kind} "{name}" is forbidden'),
    (
        'schema for "{crd}"',
        "CRD's schema: {crd}:",
        'updating CRD "{crd}"',
        "updating CRD: {crd}",
        'data loss updating "{crd}"',
        "data loss updating {crd}",
        'CustomResourceDefinition.apiextensions.k8s.io "{crd}"',
    ),
    ('resolved bundle "{bundle}" with version "{version}"',),
    ('calling webhook "{webhook}"',),
    ('service "{service}"', "https://{service}.{service_namespace}.svc"),
    ("dial tcp {address}:", "dial tcp {address}"),
)


def values_in(message: Message, known: Mapping[str, str], captured: Mapping[str, str]) -> dict[str, str]:
    """Return the values for an entry's texts. What its pattern captured wins, and then what the caller knows."""
    values: dict[str, str] = {}
    for patterns in _PATTERNS:
        values = (message.match(patterns) or {}) | values
    values |= {name: value for given in (known, captured) for name, value in given.items() if value}
    host, slash, _ = values.get("mirror", values.get("image", "")).partition("/")
    if slash and ("." in host or ":" in host):
        values["registry"] = host
    if "kind" in values:
        values["kind"] = values["kind"].partition(".")[0]  # The API server adds the group.
    if "resource" in values:
        values["resource"] = values["resource"].lstrip("/")  # NAMESPACE/NAME, of an object that has no namespace.
    return {name: elided(_unquoted(value), _LONGEST_VALUE) for name, value in values.items()}


def _unquoted(value: str) -> str:
    """Drop a full stop, and the closing quote of the YAML or log line that the message was copied from."""
    value = value.rstrip(" .,")
    for quote in "\"'":
        if value.endswith(quote) and value.count(quote) % 2:
            value = value[:-1]
    return value.rstrip(" .")

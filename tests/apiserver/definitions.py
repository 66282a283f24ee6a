"""Minimal CRDs for OLM's kinds: the right names, versions and status subresource, and any fields."""

from console.model import kinds
from console.model.kinds import KINDS

# PackageManifests come from an aggregated API on a real cluster. Here a CRD stands in for it.
OLM_KINDS = [name for name, kind in KINDS.items() if kind.group.endswith((kinds.OLM_GROUP, "framework.io"))]

_SHORT_NAMES = {
    kinds.SUBSCRIPTION: ["sub", "subs"],
    kinds.INSTALL_PLAN: ["ip"],
    kinds.CSV: ["csv", "csvs"],
    kinds.CATALOG_SOURCE: ["catsrc"],
    kinds.OPERATOR_GROUP: ["og"],
}
_ANY = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def _status_requires(field):
    return _ANY | {"properties": {"status": _ANY | {"required": [field], "properties": {field: {"type": "string"}}}}}


# OLM's own schemas refuse a status without these, and repairs write to both.
_SCHEMAS = {kinds.SUBSCRIPTION: _status_requires("lastUpdated"), kinds.INSTALL_PLAN: _status_requires("phase")}


def definition(kind_name, versions=None):
    kind = KINDS[kind_name]
    versions = versions or kind.versions
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": kinds.CRD,
        "metadata": {"name": kind.resource},
        "spec": {
            "group": kind.group,
            "scope": "Namespaced" if kind.namespaced else "Cluster",
            "names": {
                "kind": kind.name,
                "plural": kind.plural,
                "shortNames": _SHORT_NAMES.get(kind_name, []),
            },
            "versions": [
                {
                    "name": version,
                    "served": True,
                    "storage": version == versions[0],
                    "subresources": {} if kind_name == kinds.PACKAGE_MANIFEST else {"status": {}},
                    "schema": {"openAPIV3Schema": _SCHEMAS.get(kind_name, _ANY)},
                }
                for version in versions
            ],
        },
    }


# Another operator's CRD. It is there from the start, as the garbage collector learns of a new one half a minute late.
HOARDS = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": kinds.CRD,
    "metadata": {"name": "hoards.data.example"},
    "spec": {
        "group": "data.example",
        "scope": "Namespaced",
        "names": {"kind": "Hoard", "plural": "hoards"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": _ANY}}],
    },
}

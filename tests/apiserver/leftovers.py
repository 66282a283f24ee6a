"""Removing what a test made, in the namespace controller's place."""

import contextlib

from console.kube.paths import collection_path
from console.model import kinds
from console.model.errors import ApiError
from console.model.kinds import KINDS, Kind
from tests.apiserver.waiting import eventually

_METADATA = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"
_OTHER_GROUPS = {
    "Secret": "",
    "ResourceQuota": "",
    "PersistentVolumeClaim": "",
    "StatefulSet": "apps",
    "Hoard": "data.example",
}
_ALSO = [Kind(name, group, ("v1",), f"{name.lower()}s", True, name) for name, group in _OTHER_GROUPS.items()]
# Webhooks go first, as a dead one can block the removal of the rest.
_SWEPT = sorted([*KINDS.values(), *_ALSO], key=lambda kind: "Webhook" not in kind.name)


def inventory(transport, of_kinds=_SWEPT):
    """Each object's path, with its kind and metadata."""
    found = {}
    for kind in of_kinds:
        with _ignoring(404, 503):
            listed = transport.request("GET", collection_path(kind, kind.api_version, None), accept=_METADATA)
            for metadata in (item["metadata"] for item in listed["items"] or ()):
                collection = collection_path(kind, kind.api_version, metadata.get("namespace"))
                found[f"{collection}/{metadata['name']}"] = (kind, metadata)
    return found


def remove_leftovers(transport, baseline):
    """`baseline` holds the paths of what was there before. The cluster's own namespaces keep their pods."""

    def made_by_test(path, kind, metadata):
        namespace = metadata.get("namespace", "default")
        ours = namespace == "default" or f"/api/v1/namespaces/{namespace}" not in baseline
        return path not in baseline and (ours or kind.group == kinds.OLM_GROUP)

    def sweep():
        left = {path: found for path, found in inventory(transport).items() if made_by_test(path, *found)}
        inhabited = {metadata.get("namespace") for _, metadata in left.values()}
        for path, (kind, metadata) in left.items():
            with _ignoring(404, 405, 409, 500):
                if kind.name == kinds.NAMESPACE:
                    _remove_namespace(transport, path, metadata, empty=metadata["name"] not in inhabited)
                    continue
                transport.request("DELETE", path, body={"gracePeriodSeconds": 0, "propagationPolicy": "Background"})
                if metadata.get("finalizers") and kind.name != kinds.CRD:
                    transport.request("PATCH", path, body={"metadata": {"finalizers": None}})
        # Namespaces that were empty have just been finalized, and need no second look at every kind.
        emptied = all(
            kind.name == kinds.NAMESPACE and "deletionTimestamp" in metadata for kind, metadata in left.values()
        )
        return emptied and not left.keys() & inventory(transport, [KINDS[kinds.NAMESPACE]]).keys()

    eventually(sweep, "the test's objects to go", 120)


def _remove_namespace(transport, path, metadata, *, empty):
    # Once it is terminating, controllers can add nothing to it.
    if "deletionTimestamp" not in metadata:
        transport.request("DELETE", path)
    elif empty:
        transport.request("PUT", f"{path}/finalize", body={"metadata": metadata | {"finalizers": []}, "spec": {}})


@contextlib.contextmanager
def _ignoring(*statuses):
    try:
        yield
    except ApiError as error:
        if error.status not in statuses:
            raise

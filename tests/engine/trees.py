"""Random ownership trees of a user's data, in kinds that the roles in deploy/ may and may not list."""

from itertools import count

from console.model.kinds import KINDS
from console.model.parsing import key_of

_PODS = {
    "metadata": {"labels": {"app": "data"}},
    "spec": {"containers": [{"name": "data", "image": "data.example/db"}]},
}
_CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
_TYPES = {
    "PersistentVolumeClaim": ("v1", "persistentvolumeclaims", {"spec": _CLAIM}),
    "Secret": ("v1", "secrets", {}),
    "ConfigMap": ("v1", "configmaps", {}),
    "StatefulSet": (
        "apps/v1",
        "statefulsets",
        {"spec": {"selector": {"matchLabels": {"app": "data"}}, "template": _PODS}},
    ),
    "Hoard": ("data.example/v1", "hoards", {}),
}
_NUMBERS = count()


class UserData:
    def __init__(self, admin):
        self._cluster = admin.cluster
        self._transport = getattr(admin.cluster, "transport", None)
        self.made = []

    def add(self, kind, namespace, *owners):
        """`owners` are documents."""
        api_version, _, content = _TYPES[kind]
        references = [
            {"apiVersion": owner["apiVersion"], "kind": owner["kind"]}
            | {name: owner["metadata"][name] for name in ("name", "uid")}
            for owner in owners
        ]
        metadata = {"name": f"data-{next(_NUMBERS)}", "namespace": namespace, "ownerReferences": references}
        document = {"apiVersion": api_version, "kind": kind, "metadata": metadata} | content
        if self._transport and kind not in KINDS:
            self.made.append(self._transport.request("POST", _collection(document), body=document))
        else:
            self.made.append(self._cluster.create(document))
        return self.made[-1]

    def grow(self, random, namespace, roots):
        """A tree under each root. Some objects have two owners."""
        for root in roots:
            owners = [root]
            for _ in range(random.randint(1, 3)):
                chosen = random.sample(owners, random.randint(1, min(2, len(owners))))
                owners.append(self.add(random.choice(sorted(_TYPES)), key_of(root).namespace or namespace, *chosen))

    def lost(self):
        present = {}
        for document in self.made:
            if (place := _collection(document)) not in present:
                kind, namespace, _ = key_of(document)
                listed = (
                    self._transport.request("GET", place)["items"]
                    if self._transport
                    else self._cluster.list(kind, namespace)
                )
                present[place] = {
                    item["metadata"]["uid"] for item in listed if "deletionTimestamp" not in item["metadata"]
                }
        return [key_of(made) for made in self.made if made["metadata"]["uid"] not in present[_collection(made)]]


def _collection(document):
    api_version, plural, _ = _TYPES[document["kind"]]
    root = "apis" if "/" in api_version else "api"
    return f"/{root}/{api_version}/namespaces/{document['metadata']['namespace']}/{plural}"

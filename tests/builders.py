"""Small builders of Kubernetes documents. Objects are an hour old unless told otherwise."""

import copy
import uuid

from console.model import kinds
from console.model.clock import format_time

NOW = 1_772_359_200.0  # 2026-03-01T10:00:00Z
HOME = "operators"
READ_PODS = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get", "list"]}


def ago(seconds):
    return format_time(NOW - seconds)


def merged(document, patch):
    """A copy with a JSON merge patch applied."""
    if not isinstance(patch, dict):
        return copy.deepcopy(patch)
    result = copy.deepcopy(document) if isinstance(document, dict) else {}
    for name, value in patch.items():
        if value is None:
            result.pop(name, None)
        else:
            result[name] = merged(result.get(name), value)
    return result


def obj(kind, name, namespace=HOME, *, uid=None, age=3600, labels=None, annotations=None, owners=(), **sections):
    namespace = namespace if kinds.KINDS[kind].namespaced else None
    metadata = {
        "name": name,
        "namespace": namespace,
        "uid": str(uuid.uuid5(uuid.NAMESPACE_URL, f"{kind}/{namespace}/{name}")) if uid is None else uid,
        "creationTimestamp": ago(age),
        "labels": labels,
        "annotations": annotations,
        "ownerReferences": [owner_reference(owner) for owner in owners],
    }
    metadata = {field: value for field, value in metadata.items() if value}
    return merged({"apiVersion": kinds.KINDS[kind].api_version, "kind": kind, "metadata": metadata}, sections)


def owner_reference(owner):
    metadata = owner["metadata"]
    return {
        "apiVersion": owner["apiVersion"],
        "kind": owner["kind"],
        "name": metadata["name"],
        "uid": metadata.get("uid"),
    }


def with_uid(document, uid):
    return merged(document, {"metadata": {"uid": uid}})


def condition(type, status="True", reason="", message="", age=3600):
    return {
        "type": type,
        "status": status,
        "reason": reason,
        "message": message,
        "lastTransitionTime": ago(age),
    }


def namespace(name, **rest):
    return obj(kinds.NAMESPACE, name, **rest)


def subscription(name="etcd", namespace=HOME, *, installed="etcd.v1.0.0", spec=None, status=None, **rest):
    base_spec = {"name": name, "channel": "stable", "source": "community", "sourceNamespace": "olm"}
    base_status = {"state": "AtLatestKnown", "installedCSV": installed, "currentCSV": installed} if installed else {}
    spec, status = merged(base_spec, spec or {}), merged(base_status, status or {})
    return obj(kinds.SUBSCRIPTION, name, namespace, spec=spec, status=status, **rest)


def csv(
    name="etcd.v1.0.0",
    namespace=HOME,
    *,
    phase="Succeeded",
    phase_age=3600,
    replaces=None,
    deployments=(),
    rules=(),
    spec=None,
    status=None,
    **rest,
):
    install = {
        "deployments": [{"name": each} for each in deployments],
        "permissions": [{"serviceAccountName": "operator", "rules": list(rules)}] if rules else [],
    }
    modes = ("OwnNamespace", "SingleNamespace", "MultiNamespace", "AllNamespaces")
    base_spec = {
        "version": name.partition(".v")[2],
        "replaces": replaces,
        "installModes": [{"type": mode, "supported": True} for mode in modes],
        "install": {"strategy": "deployment", "spec": install},
    }
    base_status = {"phase": phase, "lastTransitionTime": ago(phase_age)} if phase else {}
    spec, status = merged(base_spec, spec or {}), merged(base_status, status or {})
    return obj(kinds.CSV, name, namespace, spec=spec, status=status, **rest)


def copy_of(original, namespace, *, labels=None, **rest):
    name, home = original["metadata"]["name"], original["metadata"]["namespace"]
    return csv(
        name,
        namespace,
        labels={"olm.copiedFrom": home, **(labels or {})},
        annotations={"olm.operatorNamespace": home},
        status={"reason": "Copied"},
        **rest,
    )


def operator_group(name="group", namespace=HOME, *, targets=None, selector=None, resolved=None, **rest):
    spec = {"targetNamespaces": targets, "selector": selector and {"matchLabels": selector}}
    status = {"namespaces": resolved if resolved is not None else targets or ([] if selector else [""])}
    return obj(kinds.OPERATOR_GROUP, name, namespace, spec=spec, status=status, **rest)


def operator_condition(owner, deployments=("etcd-operator",), **rest):
    name, namespace = owner["metadata"]["name"], owner["metadata"]["namespace"]
    return obj(
        kinds.OPERATOR_CONDITION,
        name,
        namespace,
        owners=[owner],
        spec={"deployments": list(deployments)},
        **rest,
    )


def pod_template(*condition_names, env=(), targets=None):
    """One container for each name. None leaves the variable out."""
    containers = [
        {
            "name": f"c{number}",
            "image": "registry.example/operator:1",
            "env": [*env, *([{"name": "OPERATOR_CONDITION_NAME", "value": value}] if value else [])],
        }
        for number, value in enumerate(condition_names)
    ]
    annotations = {} if targets is None else {"olm.targetNamespaces": targets}
    return {"metadata": {"annotations": annotations}, "spec": {"containers": containers}}


def deployment(owner, *condition_names, name="etcd-operator", env=(), targets=None, ready=1, status=None, **rest):
    """With no names, one container that has the right one."""
    template = pod_template(*(condition_names or [owner["metadata"]["name"]]), env=env, targets=targets)
    counts = {"replicas": 1, "updatedReplicas": 1, "readyReplicas": ready, "availableReplicas": ready}
    spec, namespace = {"replicas": 1, "template": template}, owner["metadata"]["namespace"]
    return obj(
        kinds.DEPLOYMENT,
        name,
        namespace,
        owners=[owner],
        spec=spec,
        status=merged(counts, status or {}),
        **rest,
    )


def replica_set(owner, condition_name, *revisions, name=None, **rest):
    annotations = {
        "deployment.kubernetes.io/revision": str(revisions[-1]),
        "deployment.kubernetes.io/revision-history": ",".join(map(str, revisions[:-1])),
    }
    name, namespace = name or f"{owner['metadata']['name']}-{revisions[0]}", owner["metadata"]["namespace"]
    spec = {"template": pod_template(condition_name)}
    return obj(kinds.REPLICA_SET, name, namespace, owners=[owner], annotations=annotations, spec=spec, **rest)


def grant(namespace=None, rules=(READ_PODS,), *, name="granted", subject=None):
    """A role and its binding to the operator's service account: cluster-wide with no namespace."""
    role, binding = (kinds.ROLE, kinds.ROLE_BINDING) if namespace else (kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING)
    subjects = [subject or {"kind": "ServiceAccount", "name": "operator", "namespace": HOME}]
    return (
        obj(role, name, namespace, rules=list(rules)),
        obj(binding, name, namespace, roleRef={"kind": role, "name": name}, subjects=subjects),
    )

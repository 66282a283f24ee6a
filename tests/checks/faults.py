"""Builders of objects in trouble, with OLM's messages in the formats that it writes."""

from console.model import kinds
from tests.builders import HOME, ago, condition, csv, deployment, merged, obj, subscription

OLD, NEW = "etcd.v1.0.0", "etcd.v1.1.0"
DEAD_CATALOG = "error using catalogsource olm/community: failed to list bundles: rpc error: code = Unavailable"
WAITING = 'installing: waiting for deployment etcd-operator to become ready: deployment "etcd-operator" not available'
NO_PACKAGE = "no operators found in package etdc in the catalog referenced by subscription etdc"


def unsatisfiable(*clauses):
    return f"constraints not satisfiable: {', '.join(clauses)}"


UNREFERENCED = unsatisfiable(
    f"@existing/{HOME}//{OLD}, community/olm/stable/{OLD} and community/olm/stable/{NEW} originate from package etcd",
    f"clusterserviceversion {OLD} exists and is not referenced by a subscription",
    "subscription etcd exists",
    f"subscription etcd requires at least one of community/olm/stable/{NEW} or community/olm/stable/{OLD}",
)
MID_UPGRADE = unsatisfiable(
    f"@existing/{HOME}//{OLD} and @existing/{HOME}//{NEW} originate from package etcd",
    f"clusterserviceversion {OLD} exists and is not referenced by a subscription",
    "subscription etcd exists",
    f"subscription etcd requires @existing/{HOME}//{NEW}",
)


def subscribed(name="etcd", namespace=HOME, *conditions, installed=None, current=None, plan=None, status=None, **rest):
    """A Subscription that OLM has looked at. By default it has installed nothing."""
    current = current or installed
    base = {
        "conditions": [condition("CatalogSourcesUnhealthy", "False"), *conditions],
        "installedCSV": installed,
        "currentCSV": current,
        "state": current and ("AtLatestKnown" if current == installed else "UpgradePending"),
        "installPlanRef": plan and {"name": plan},
        "lastUpdated": ago(rest.get("age", 3600)),
    }
    return subscription(name, namespace, installed=None, status=base | (status or {}), **rest)


def unresolved(message, name="etcd", namespace=HOME, **rest):
    """As OLM writes the condition: with no time."""
    return subscribed(name, namespace, {"type": "ResolutionFailed", "status": "True", "message": message}, **rest)


def labelled(name=OLD, package="etcd", **rest):
    return csv(name, labels={f"operators.coreos.com/{package}.{HOME}": ""}, **rest)


def csv_in(phase, reason, message="", name=OLD, namespace=HOME, *, past=(), status=None, **rest):
    history = [{"phase": p, "reason": r, "message": m, "lastTransitionTime": ago(age)} for p, r, m, age in past]
    status = {"reason": reason, "message": message, "conditions": history} | (status or {})
    return csv(name, namespace, phase=phase, status=status, **rest)


def waiting_csv(name=OLD, **rest):
    return csv_in("Installing", "InstallWaiting", WAITING, name, deployments=["etcd-operator"], **rest)


def lacking(*requirements, name=OLD, **rest):
    listed = [{"kind": kind, "name": named, "status": "NotPresent"} for kind, named in requirements]
    return csv_in("Pending", "RequirementsNotMet", name=name, status={"requirementStatus": listed}, **rest)


def install_plan(phase, *csvs, name="install-a", message="", status=None, generation=1, **rest):
    conditions = [condition("Installed", "False", "InstallComponentFailed", message)] if message else []
    spec = {"clusterServiceVersionNames": list(csvs or [OLD]), "generation": generation}
    spec["approved"] = phase != "RequiresApproval"
    status = {"phase": phase, "conditions": conditions} | (status or {})
    return obj(kinds.INSTALL_PLAN, name, spec=spec, status=status, **rest)


def failed_plan(message):
    return subscribed(installed=OLD, plan="install-a"), install_plan("Failed", message=message)


def catalog(state="READY", name="community", namespace="olm", *, spec=None, status=None, **rest):
    status = {"connectionState": {"lastObservedState": state, "lastConnect": ago(60)}} | (status or {})
    spec = spec or {"image": "registry.example/catalog:1"}
    return obj(kinds.CATALOG_SOURCE, name, namespace, spec=spec, status=status, **rest)


def manifest(package="etcd", source="community", **channels):
    listed = [
        {"name": name, "currentCSV": csvs[-1], "entries": [{"name": each} for each in csvs]}
        for name, csvs in (channels or {"stable": [OLD, NEW]}).items()
    ]
    status = {"catalogSource": source, "catalogSourceNamespace": "olm", "channels": listed}
    return obj(kinds.PACKAGE_MANIFEST, package, "olm", status=status | {"defaultChannel": listed[0]["name"]})


def pod(waiting="", namespace=HOME, *, of="etcd-operator", ended="", ready=False, status=None, **rest):
    container = {
        "name": "manager",
        "image": "registry.example/operator:2",
        "ready": ready,
        "state": {"waiting": {"reason": waiting}} if waiting else {"running": {}},
        "lastState": {"terminated": {"reason": ended, "exitCode": 137}} if ended else {},
    }
    readiness = condition("Ready", str(ready), age=rest.get("age", 3600))
    return obj(
        kinds.POD,
        f"{of}-5d8-x",
        namespace,
        owners=[obj(kinds.REPLICA_SET, f"{of}-5d8", namespace)],
        spec={"containers": [{"name": "manager", "resources": {"limits": {"memory": "64Mi"}}}]},
        status={"containerStatuses": [container], "conditions": [readiness]} | (status or {}),
        **rest,
    )


def unavailable(owner, *conditions, for_seconds=3600, **rest):
    down = condition("Available", "False", "MinimumReplicasUnavailable", age=for_seconds)
    return deployment(owner, ready=0, status={"conditions": [down, *conditions]}, **rest)


def olm_deployment(name, available=1, replicas=1):
    status = {"replicas": replicas, "availableReplicas": available}
    return obj(kinds.DEPLOYMENT, name, "olm", labels={"app": name}, spec={"replicas": replicas}, status=status)


def upgrade(new=None, *, age=3600):
    """The Subscription, the old CSV and the new one, as they stand in the middle of an upgrade."""
    new = new or waiting_csv(NEW, phase_age=age, age=age)
    old = csv_in("Replacing", "BeingReplaced", phase_age=age, deployments=["etcd-operator"])
    return unresolved(MID_UPGRADE, installed=NEW, age=age), old, merged(new, {"spec": {"replaces": OLD}})


def webhook(policy="Fail", labels=None):
    hook = {
        "name": "guard.example.com",
        "failurePolicy": policy,
        "clientConfig": {"service": {"namespace": HOME, "name": "etcd-operator-service"}},
        "rules": [{"operations": ["CREATE"], "apiGroups": ["example.com"], "resources": ["clusters"]}],
    }
    owned = {"olm.owner": OLD, "olm.owner.namespace": HOME}
    return obj(kinds.VALIDATING_WEBHOOKS, "guard-x", labels=owned if labels is None else labels, webhooks=[hook])


def endpoints(ready):
    return obj(kinds.ENDPOINTS, "etcd-operator-service", subsets=[{"addresses": [{"ip": "192.0.2.1"}] * ready}])


def api_service(available, message="", name="v1.packages.operators.coreos.com", age=3600):
    spec = {"service": {"namespace": HOME, "name": "etcd-operator-service"}}
    status = {"conditions": [condition("Available", available, "FailedDiscoveryCheck", message, age)]}
    return obj(kinds.API_SERVICE, name, spec=spec, status=status)


def upgradeable(value, override=None):
    spec = {"conditions": [condition("Upgradeable", value, "Migrating", "Data is being moved.")]}
    return obj(
        kinds.OPERATOR_CONDITION, OLD, spec=spec | {"overrides": override and [condition("Upgradeable", override)]}
    )


def capped(highest):
    properties = f'{{"properties": [{{"type": "olm.maxOpenShiftVersion", "value": {highest}}}]}}'
    return csv(annotations={"operatorframework.io/properties": properties})


def openshift(version):
    return obj(kinds.CLUSTER_VERSION, "version", status={"desired": {"version": version}})


def operator(*components):
    refs = [
        {"kind": kind, "name": name} | ({} if kind == kinds.CRD else {"namespace": HOME}) for kind, name in components
    ]
    return obj(kinds.OPERATOR, f"etcd.{HOME}", status={"components": {"refs": refs}})


def deleted(document, seconds, finalizer="example.com/hold"):
    return merged(document, {"metadata": {"deletionTimestamp": ago(seconds), "finalizers": [finalizer]}})


def extension(*conditions, **status):
    spec = {"namespace": HOME, "source": {"catalog": {"packageName": "etcd"}}}
    return obj(kinds.CLUSTER_EXTENSION, "etcd", spec=spec, status={"conditions": list(conditions), **status})


def cluster_catalog(*conditions, **spec):
    return obj(kinds.CLUSTER_CATALOG, "hub", spec=spec, status={"conditions": list(conditions)})


def unpack_job(image, letter="a", *, failed=True, **rest):
    pod = {"initContainers": [{"name": "util", "image": "example.com/olm"}, {"name": "pull", "image": image}]}
    status = {"conditions": [condition("Failed", reason="DeadlineExceeded")] if failed else []}
    return obj(kinds.JOB, letter * 63, "olm", spec={"template": {"spec": pod}}, status=status, **rest)

"""An installed operator whose upgrade waits for approval, as documents, and a cluster that holds them still."""

import base64
import gzip
import json

from console.demo.server.client import MemoryCluster
from console.demo.server.dynamic import MemoryDynamicClient
from console.demo.server.storage import Storage
from console.model import kinds
from console.model.events import Covered, Opened, Read, SourceInfo, Synced, Timing, change
from console.model.kinds import Key
from console.model.parsing import RECORD_TYPES, key_of
from console.preview.pending import PreviewingSession
from console.preview.preview import preview_plan
from tests.builders import HOME, NOW, READ_PODS, csv, merged, namespace, obj, operator_group, subscription

OLD, NEW = "etcd.v1.0.0", "etcd.v2.0.0"
PLAN = Key(kinds.INSTALL_PLAN, HOME, "install-a")
CRD = "clusters.etcd.example"
MANAGER = {"name": "manager", "image": "registry.example/etcd:1"}
OWNED = {"name": CRD, "version": "v1", "kind": "Cluster"}


def workload(name="etcd-operator", *, label="etcd", pod=None, **spec):
    template = {
        "metadata": {"labels": {"app": label}},
        "spec": merged({"serviceAccountName": "operator", "containers": [MANAGER]}, pod or {}),
    }
    return {"name": name, "spec": {"selector": {"matchLabels": {"app": label}}, "template": template, **spec}}


def version(name=NEW, *workloads, rules=(READ_PODS,), install=None, **spec):
    strategy = {"spec": {"deployments": list(workloads or [workload()]), **(install or {})}}
    base = {"displayName": "etcd", "install": strategy, "customresourcedefinitions": {"owned": [OWNED]}}
    return csv(name, rules=rules, spec=merged(base, spec))


def crd(*served, name=CRD, kind="Cluster", scope="Namespaced", stored=None, conversion=None, **spec_schema):
    """The last version is the storage version."""
    served = served or ("v1",)
    spec = {"type": "object", **(spec_schema or {"x-kubernetes-preserve-unknown-fields": True})}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    plural, _, group = name.partition(".")
    definition = {
        "group": group,
        "scope": scope,
        "names": {"kind": kind, "plural": plural},
        "versions": [
            {"name": each, "served": True, "storage": each == served[-1], "schema": schema} for each in served
        ],
        "conversion": conversion,
    }
    return obj(kinds.CRD, name, spec=definition, status={"storedVersions": stored or [served[-1]]})


def other(api_version, kind, name, namespace=HOME, **sections):
    metadata = {"name": name, "uid": f"uid-{name}"} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **sections}


def openshift(release):
    return obj(kinds.CLUSTER_VERSION, "version", status={"desired": {"version": release}})


def custom_resource(name="main", **spec):
    return other("etcd.example/v1", "Cluster", name, spec=spec)


def unpacked(name, *manifests):
    files = (gzip.compress(each.encode() if isinstance(each, str) else json.dumps(each).encode()) for each in manifests)
    data = {f"{at}.yaml": base64.b64encode(base64.b64encode(file)).decode() for at, file in enumerate(files)}
    return obj(kinds.CONFIG_MAP, name, "olm", annotations={"olm.contentEncoding": "gzip+base64"}, binaryData=data)


def step(resolving, manifest, kind=kinds.CSV):
    resource = {"kind": kind, "name": resolving, "manifest": json.dumps(manifest), "group": "", "version": "v1"}
    return {
        "resolving": resolving,
        "status": "Unknown",
        "resource": resource | {"sourceName": "", "sourceNamespace": ""},
    }


def reference(name=NEW, replaces=OLD, properties=()):
    """The step that points at the ConfigMap named as the CSV is."""
    where = {"kind": "ConfigMap", "name": name, "namespace": "olm", "catalogSourceName": "community"}
    return step(name, where | {"replaces": replaces, "properties": json.dumps({"properties": list(properties)})})


def plan(*steps):
    steps = steps or (reference(),)
    csvs = list(dict.fromkeys(each["resolving"] for each in steps))
    spec = {"approval": "Manual", "approved": False, "clusterServiceVersionNames": csvs}
    status = {"phase": "RequiresApproval", "plan": list(steps), "catalogSources": []}
    return obj(kinds.INSTALL_PLAN, PLAN.name, spec=spec, status=status)


def waiting(name="etcd", installed=OLD, current=NEW, **spec):
    status = {"state": "UpgradePending", "currentCSV": current, "installPlanRef": {"name": PLAN.name}}
    return subscription(name, installed=installed, spec={"installPlanApproval": "Manual", **spec}, status=status)


def running(owner, declared=None):
    declared = declared or workload()
    status = {"replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}
    labels = {"olm.owner": owner["metadata"]["name"]}
    return obj(kinds.DEPLOYMENT, declared["name"], labels=labels, spec=declared["spec"], status=status)


def upgrade(new=None, *, crds=None, ships=(), cluster=()):
    """Of two documents with one name, that in `cluster` stays."""
    old = version(OLD)
    documents = (
        *(namespace(HOME), namespace("olm"), operator_group(targets=[HOME]), obj(kinds.SERVICE_ACCOUNT, "operator")),
        *(crd(), old, running(old), waiting(), plan()),
        unpacked(NEW, new or version(), *([crd()] if crds is None else crds), *ships),
        *cluster,
    )
    return list({key_of(document): document for document in documents}.values())


class StillCluster:
    """A source over the in-memory API server, with no controller."""

    catalogs = None

    def __init__(self, documents, readonly=False):
        self.clock, self._documents = self, documents
        self.storage = Storage(self)
        for document in documents:
            self.storage.write("ADDED", key_of(document), document)
        self.cluster = MemoryCluster(self.storage, "test", readonly=readonly)
        self.dynamic = MemoryDynamicClient(self.cluster)
        self.time = NOW

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += seconds

    def start(self, emit):
        emit(Opened(SourceInfo("cluster", "prod", Timing.LIVE, flags=("--context prod",))))
        for event in filter(None, (change(NOW, "ADDED", document) for document in self._documents)):
            emit(event)
        for kind in RECORD_TYPES:
            emit(Covered(NOW, kind, None, Read.COMPLETE))
        emit(Synced(NOW))
        self.storage.watchers.append(lambda type, found: (event := change(self.time, type, found)) and emit(event))

    def close(self):
        pass


def session_on(documents, **options):
    session = PreviewingSession(StillCluster(documents, **options))
    session.load()
    return session


def previewed(documents, **options):
    return preview_plan(session_on(documents, **options), PLAN)


def blocker_kinds(documents, **options):
    return [blocker.kind.value for blocker in previewed(documents, **options).blockers]

"""Manifests as a user writes them."""

from console.desired.validation import desired_state
from console.model.manifests import Manifest
from tests.builders import HOME


def wanted(package="etcd", version="", namespace=HOME, *, name="", **spec):
    usual = {"name": package, "channel": "stable", "source": "community", "sourceNamespace": "olm"}
    pin = {"installPlanApproval": "Manual", "startingCSV": f"{package}.v{version}"} if version else {}
    return {
        "apiVersion": "operators.coreos.com/v1alpha1",
        "kind": "Subscription",
        "metadata": {"name": name or package, "namespace": namespace},
        "spec": {field: value for field, value in (usual | pin | spec).items() if value is not None},
    }


def wanted_group(namespace=HOME, **spec):
    metadata = {"name": "group", "namespace": namespace}
    return {"apiVersion": "operators.coreos.com/v1", "kind": "OperatorGroup", "metadata": metadata, "spec": spec}


def state_of(*documents):
    return desired_state([Manifest(document) for document in documents], None)

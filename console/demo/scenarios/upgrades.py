"""Three upgrades to practise on."""

from console.demo.admin import ClusterAdmin
from console.demo.scenarios.controller_bugs import FaultSteps
from console.model import kinds
from console.model.kinds import Key


def _held_at_first_version(admin: ClusterAdmin, package: str, namespace: str) -> None:
    admin.install(package, namespace, installPlanApproval="Manual", startingCSV=admin.bundles(package)[0].name)
    admin.custom_resource(package, namespace, "main")


def good(admin: ClusterAdmin) -> FaultSteps:
    _held_at_first_version(admin, "vault-operator", "secrets")
    yield


def bound_to_fail(admin: ClusterAdmin) -> FaultSteps:
    _held_at_first_version(admin, "tempo-operator", "tracing")
    yield


def crashing(admin: ClusterAdmin) -> FaultSteps:
    admin.install("kafka-operator", "streaming", channel="stable-0.40.0")
    admin.custom_resource("kafka-operator", "streaming", "orders")
    yield
    head = admin.switch(Key(kinds.SUBSCRIPTION, "streaming", "kafka-operator"), "stable")
    admin.wait_for(head, "status.reason", "InstallWaiting")

"""Three upgrades to practise on."""

from dataclasses import replace

from console.demo.admin import ClusterAdmin
from console.demo.bundle import DemoBundle
from console.demo.registry import CatalogImage
from console.demo.scenarios.controller_bugs import FaultSteps
from console.model import kinds
from console.model.kinds import Key


def _held_at_first_version(admin: ClusterAdmin, package: str, namespace: str, *, is_global: bool = False) -> None:
    admin.prepare(namespace, None if is_global else ())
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


def patch_night(admin: ClusterAdmin) -> FaultSteps:
    """Three upgrades that work, and one to a version that does not support its OperatorGroup's install mode."""
    _held_at_first_version(admin, "postgres-operator", "databases")
    _held_at_first_version(admin, "grafana-operator", "observability")
    _held_at_first_version(admin, "cert-manager", "cert-manager", is_global=True)
    redis = DemoBundle("redis-operator", "0.15.1", "Redis", "Redis.cache.example")
    global_only = replace(redis, version="0.16.0", modes=("AllNamespaces",))
    admin.publish(CatalogImage("partner-operators", ((redis, global_only),), inline=True))
    _held_at_first_version(admin, "redis-operator", "sessions")
    yield

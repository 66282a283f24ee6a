"""The faults of each scenario, and how long ago they began."""

from collections.abc import Callable
from typing import NamedTuple

from console.demo.admin import GLOBAL_NAMESPACE, ClusterAdmin
from console.demo.scenarios import controller_bugs, extensions, installs, upgrades
from console.demo.scenarios.controller_bugs import FaultSteps

_NAMESPACES = (
    "default kube-system kube-public accounts analytics billing catalogue checkout ci delivery email fraud "
    "ingress inventory ledger loyalty media mobile-api orders payments pricing returns search shipping web"
)
_OUTLASTS_EVERY_GRACE = 480
_SHOWS_A_LOOP = 151


class Scenario(NamedTuple):
    faults: tuple[Callable[[ClusterAdmin], FaultSteps], ...]
    age: int = _OUTLASTS_EVERY_GRACE  # How many seconds ago the trouble began, when the demo opens.


def install_bystanders(admin: ClusterAdmin) -> None:
    """The healthy cluster in which the demo runs each scenario."""
    admin.install("keycloak-operator", "sso")
    admin.install("gatekeeper", GLOBAL_NAMESPACE)
    admin.custom_resource("keycloak-operator", "sso", "customers")


def create_tenants(admin: ClusterAdmin) -> None:
    for namespace in _NAMESPACES.split():
        admin.namespace(namespace)


def _healthy(admin: ClusterAdmin) -> FaultSteps:
    admin.install("grafana-operator", "observability", targets=["observability", "payments", "search"])
    admin.install("postgres-operator", "databases", channel="stable-5.5.1")
    yield


def _healthy_look_alikes(admin: ClusterAdmin) -> FaultSteps:
    admin.install_family("openshift-storage")
    admin.install("cert-manager", "cert-manager", targets=None)
    subscription = controller_bugs.old_etcd(admin)
    yield
    admin.upgrade(subscription, "stable-0.9.4")


DEFAULT = Scenario(
    (
        _healthy,
        extensions.healthy,
        controller_bugs.copied_csv_adopted,
        controller_bugs.copied_csv_missing,
        controller_bugs.stale_owner_uid,
        controller_bugs.condition_name_flapping,
        controller_bugs.replaces_cycle,
    ),
    _SHOWS_A_LOOP,
)

DEFINITIONS = {
    "healthy": Scenario((_healthy, _healthy_look_alikes)),
    "upgrades": Scenario((upgrades.good, upgrades.bound_to_fail, upgrades.crashing)),
    "patch-night": Scenario((upgrades.good, upgrades.patch_night)),
    "extensions": Scenario((extensions.healthy, extensions.pinned_too_far_ahead, extensions.upgrade_crashes)),
    "stale-owner-uid": Scenario((controller_bugs.stale_owner_uid,), _SHOWS_A_LOOP),
    "recreate-loop": Scenario((controller_bugs.stale_owner_uid,), _SHOWS_A_LOOP),
    "missing-owner": Scenario((controller_bugs.missing_owner,)),
    "condition-name-flapping": Scenario((controller_bugs.condition_name_flapping,), _SHOWS_A_LOOP),
    "condition-name-wrong": Scenario((controller_bugs.condition_name_wrong,)),
    "replaces-cycle": Scenario((controller_bugs.replaces_cycle_on_the_only_worker,)),
    "copied-csv-adopted": Scenario((controller_bugs.copied_csv_adopted,)),
    "copied-csv-missing": Scenario((controller_bugs.copied_csv_missing,)),
    "copied-csv-stale": Scenario((controller_bugs.copied_csv_stale,)),
    "target-rbac-missing": Scenario((controller_bugs.target_rbac_missing,)),
    "target-not-watched": Scenario((controller_bugs.target_not_watched,)),
    "csv-unreferenced": Scenario((installs.csv_unreferenced,)),
    "catalog-unreachable": Scenario((installs.catalog_unreachable,)),
    "operator-not-in-catalog": Scenario((installs.operator_not_in_catalog,)),
    "deployment-not-ready": Scenario((installs.deployment_not_ready,)),
    "bundle-unpack-failed": Scenario((installs.bundle_unpack_failed,)),
    "approval-pending": Scenario((installs.approval_pending,)),
    "operatorgroup-multiple": Scenario((installs.operatorgroup_multiple,)),
    "install-mode-unsupported": Scenario((installs.install_mode_unsupported,)),
    "selector-immutable": Scenario((installs.selector_immutable,), _SHOWS_A_LOOP),
    "requirements-not-met": Scenario((installs.requirements_not_met,)),
    "installplan-failed": Scenario((installs.installplan_failed,)),
    "operatorgroup-missing": Scenario((installs.operatorgroup_missing,)),
    "subscription-stalled": Scenario((installs.subscription_stalled,)),
    "subscription-duplicate": Scenario((installs.subscription_duplicate,)),
    "olm-stalled": Scenario((installs.olm_stalled,)),
}


class ScenarioAdmin(ClusterAdmin):
    """An admin who can cause the faults of the scenarios."""

    def run_scenario(self, name: str | None) -> None:
        """Returns once the fault has been caused. None is the default scenario."""
        self.set_up(DEFINITIONS[name] if name else DEFAULT)()

    def set_up(self, scenario: Scenario) -> Callable[[], None]:
        """Build the healthy state before each fault. Calling the result causes the faults."""
        faults = [fault(self) for fault in scenario.faults]

        def advance() -> None:
            for steps in faults:
                next(steps, None)

        advance()
        return advance

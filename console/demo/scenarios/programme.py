"""Which scenes each scenario plays, and for how long."""

from collections.abc import Callable
from typing import NamedTuple

from console.demo.scenarios import field, founding
from console.demo.scenarios.founding import Scene
from console.demo.stage import GLOBAL_NAMESPACE, Stage

_NAMESPACES = (
    "default kube-system kube-public accounts analytics billing catalogue checkout ci delivery email fraud "
    "ingress inventory ledger loyalty media mobile-api orders payments pricing returns search shipping web"
)
_OUTLASTS_EVERY_GRACE = 480
_SHOWS_A_LOOP = 151


class Scenario(NamedTuple):
    scenes: tuple[Callable[[Stage], Scene], ...]
    age: int = _OUTLASTS_EVERY_GRACE  # How many seconds ago the trouble began, when the demo opens.


def backdrop(stage: Stage) -> None:
    """The healthy cluster in which the demo plays each scenario."""
    stage.install("keycloak-operator", "sso")
    stage.install("gatekeeper", GLOBAL_NAMESPACE)
    stage.custom_resource("keycloak-operator", "sso", "customers")


def tenants(stage: Stage) -> None:
    for namespace in _NAMESPACES.split():
        stage.namespace(namespace)


def _healthy(stage: Stage) -> Scene:
    stage.install("grafana-operator", "observability", targets=["observability", "payments", "search"])
    stage.install("postgres-operator", "databases", channel="stable-5.5.1")
    yield


def _healthy_look_alikes(stage: Stage) -> Scene:
    stage.install_family("openshift-storage")
    stage.install("cert-manager", "cert-manager", targets=None)
    subscription = founding.old_etcd(stage)
    yield
    stage.upgrade(subscription, "stable-0.9.4")


DEFAULT = Scenario(
    (
        _healthy,
        founding.copied_csv_adopted,
        founding.copied_csv_missing,
        founding.stale_owner_uid,
        founding.condition_name_flapping,
        founding.replaces_cycle,
    ),
    _SHOWS_A_LOOP,
)

PROGRAMME = {
    "healthy": Scenario((_healthy, _healthy_look_alikes)),
    "stale-owner-uid": Scenario((founding.stale_owner_uid,), _SHOWS_A_LOOP),
    "recreate-loop": Scenario((founding.stale_owner_uid,), _SHOWS_A_LOOP),
    "missing-owner": Scenario((founding.missing_owner,)),
    "condition-name-flapping": Scenario((founding.condition_name_flapping,), _SHOWS_A_LOOP),
    "condition-name-wrong": Scenario((founding.condition_name_wrong,)),
    "replaces-cycle": Scenario((founding.replaces_cycle_on_the_only_worker,)),
    "copied-csv-adopted": Scenario((founding.copied_csv_adopted,)),
    "copied-csv-missing": Scenario((founding.copied_csv_missing,)),
    "copied-csv-stale": Scenario((founding.copied_csv_stale,)),
    "target-rbac-missing": Scenario((founding.target_rbac_missing,)),
    "target-not-watched": Scenario((founding.target_not_watched,)),
    "csv-unreferenced": Scenario((field.csv_unreferenced,)),
    "catalog-unreachable": Scenario((field.catalog_unreachable,)),
    "operator-not-in-catalog": Scenario((field.operator_not_in_catalog,)),
    "deployment-not-ready": Scenario((field.deployment_not_ready,)),
    "bundle-unpack-failed": Scenario((field.bundle_unpack_failed,)),
    "approval-pending": Scenario((field.approval_pending,)),
    "operatorgroup-multiple": Scenario((field.operatorgroup_multiple,)),
    "install-mode-unsupported": Scenario((field.install_mode_unsupported,)),
    "selector-immutable": Scenario((field.selector_immutable,), _SHOWS_A_LOOP),
    "requirements-not-met": Scenario((field.requirements_not_met,)),
    "installplan-failed": Scenario((field.installplan_failed,)),
    "operatorgroup-missing": Scenario((field.operatorgroup_missing,)),
    "subscription-stalled": Scenario((field.subscription_stalled,)),
    "subscription-duplicate": Scenario((field.subscription_duplicate,)),
    "olm-stalled": Scenario((field.olm_stalled,)),
}


class Theatre(Stage):
    """A stage that knows the scenarios."""

    def play(self, name: str | None) -> None:
        """Returns once the fault has been caused. None is the default scenario."""
        self.set_scenes(PROGRAMME[name] if name else DEFAULT)()

    def set_scenes(self, scenario: Scenario) -> Callable[[], None]:
        """Play each scene up to its fault. Calling the result causes the faults."""
        scenes = [scene(self) for scene in scenario.scenes]

        def advance() -> None:
            for scene in scenes:
                next(scene, None)

        advance()
        return advance

"""catalog-operator: what a Subscription's status says of its catalogs and of its plan."""

from console.demo.controllers.catalogs import READY
from console.demo.controllers.subscriptions import SubscriptionController, visible_catalogs
from console.demo.documents import pointer
from console.model import kinds
from console.model.catalogs import CatalogSource
from console.model.fields import Json
from console.model.subscription import InstallPlan, Subscription

_PLAN_CONDITIONS = _MISSING, _PENDING, _FAILED = ("InstallPlanMissing", "InstallPlanPending", "InstallPlanFailed")


class SubscriptionHealth(SubscriptionController):
    WATCHES = (kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.CATALOG_SOURCE)

    def reconcile(self, namespace: str) -> None:
        catalogs = visible_catalogs(self.cache, namespace)
        health = [
            {"catalogSourceRef": pointer(catalog.key, uid=catalog.uid), "healthy": catalog.state == READY}
            for catalog in catalogs
        ]
        for subscription in self.subscriptions(namespace):
            conditions = (self._of_catalogs(subscription, catalogs), *self._of_plan(subscription))
            self.report(subscription, {"catalogHealth": health}, *conditions, clear=_PLAN_CONDITIONS)

    def _of_catalogs(self, subscription: Subscription, catalogs: list[CatalogSource]) -> Json:
        states, target = {catalog.key: catalog.state for catalog in catalogs}, subscription.catalog
        if states.get(target) != READY:
            problem = f"targeted catalogsource {target.path} {'unhealthy' if target in states else 'missing'}"
        else:
            problem = "" if set(states.values()) == {READY} else "one or more visible catalogsources are unhealthy"
        reason = "UnhealthyCatalogSourceFound" if problem else "AllCatalogSourcesHealthy"
        message = problem or "all available catalogsources are healthy"
        return self.condition(subscription, "CatalogSourcesUnhealthy", bool(problem), reason, message)

    def _of_plan(self, subscription: Subscription) -> list[Json]:
        if subscription.plan is None:
            return []
        plan = self.cache.get(InstallPlan, subscription.namespace, subscription.plan.key.name)
        if plan is None:
            return [self.condition(subscription, _MISSING, True, "ReferencedInstallPlanNotFound")]
        if plan.phase == "Failed":
            return [self.condition(subscription, _FAILED, True, "InstallComponentFailed", plan.message)]
        return [] if plan.phase == "Complete" else [self.condition(subscription, _PENDING, True, plan.phase)]

"""catalog-operator: carrying out InstallPlans."""

from console.demo.controller import CatalogOperator
from console.demo.controllers.steps import step_manifest
from console.demo.documents import difference, filled, merged, owned_by
from console.model import kinds
from console.model.csv import Csv
from console.model.errors import ApiError
from console.model.fields import Json
from console.model.parsing import key_of
from console.model.subscription import InstallPlan

_RETRY_SECONDS, _TIMEOUT_SECONDS = 5, 60
_DONE = ("Created", "Present")
_MERGED = ("metadata", "status", "secrets")


class Plans(CatalogOperator):
    WATCHES = (kinds.INSTALL_PLAN,)
    DELAY = 0.7

    def reconcile(self, namespace: str) -> None:
        for plan in self.cache.all(InstallPlan, namespace):
            if plan.phase == "RequiresApproval" and plan.approved:
                self.set_status(plan, self.status_of(plan) | {"phase": "Installing"})
            elif plan.phase == "Installing":
                self.set_status(plan, filled(self._execute(plan)))

    def _execute(self, plan: InstallPlan) -> Json:
        status: Json = {"startTime": self.timestamp} | self.status_of(plan)
        steps = status["plan"] = [dict(step) for step in status.get("plan", ())]
        for step in steps:
            if step["status"] in _DONE:
                continue
            resource = step["resource"]
            try:
                step["status"] = self._apply(plan.namespace, step)
            except ApiError as error:
                return status | self._retry(
                    plan, f"error updating {resource['kind'].lower()} {resource['name']}: {error.message}"
                )
            if resource["kind"] == kinds.CRD:
                # OLM waits here for the new API, so a CSV is seen before its service account is.
                return status
        self.log("installplan complete", ip=plan.name, namespace=plan.namespace, phase="Complete")
        return status | {"phase": "Complete", "message": "", "conditions": [self.condition(plan, "Installed", True)]}

    def _apply(self, namespace: str, step: Json) -> str:
        document = step_manifest(self.cache, namespace, step["resource"])
        key = key_of(document)
        present = self.cache.entry(key)
        if key.namespace and key.kind != kinds.CSV:
            csv = self.cache.get(Csv, namespace, step["resolving"])
            if csv is None:
                raise ApiError(404, "NotFound", f'clusterserviceversion "{step["resolving"]}" not found')
            # In an upgrade, both CSVs own the service account.
            shared = (
                present.metadata.get("ownerReferences", []) if present and key.kind == kinds.SERVICE_ACCOUNT else []
            )
            owners = [*(owner for owner in shared if owner["name"] != csv.name), owned_by(csv)]
            document = merged(document, {"metadata": {"ownerReferences": owners}})
        if present is None:
            self.create(document)
        elif key.kind != kinds.CSV:
            # OLM replaces the object, so what a user has added to it is lost: data, or a pull secret.
            changes = difference(present.document, document)
            self.patch(key, changes | {name: document.get(name, present.document.get(name)) for name in _MERGED})
        return "Present" if present else "Created"

    def _retry(self, plan: InstallPlan, message: str) -> Json:
        self.log(message, "warning", ip=plan.name, namespace=plan.namespace)
        if "is forbidden" not in message and self.elapsed(plan.namespace, plan.started, _TIMEOUT_SECONDS):
            failed = self.condition(plan, "Installed", False, "InstallComponentFailed", message)
            return {"phase": "Failed", "message": message, "conditions": [failed]}
        self.schedule(plan.namespace, self.now + _RETRY_SECONDS * self.world.pace)
        return {"message": f"retrying execution due to error: {message}"}

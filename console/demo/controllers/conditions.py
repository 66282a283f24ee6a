"""olm-operator: an OperatorCondition for each CSV, and its name in the Deployments that it lists."""

from console.demo.controller import OlmOperator
from console.demo.controllers.installer import component_of, with_env
from console.demo.documents import manifest, owned_by
from console.demo.variants import Variant
from console.model import kinds, names
from console.model.csv import Csv
from console.model.operators import OperatorCondition
from console.model.workloads import Deployment
from console.olm.v0.condition_name import may_inject

_TURN_SECONDS = 5


class Conditions(OlmOperator):
    WATCHES = (kinds.CSV, kinds.OPERATOR_CONDITION, kinds.DEPLOYMENT)

    def start(self) -> None:
        self._last_write: dict[kinds.Key, float] = {}

    def reconcile(self, namespace: str) -> None:
        for csv in self.cache.all(Csv, namespace):
            if not csv.is_copy and not csv.deleting:
                self._generate(csv)
        if not self.world.faulty(Variant.DROPS_CONDITION_NAME, namespace):
            for deployment in self.cache.all(Deployment, namespace):
                self._inject(deployment)

    def _generate(self, csv: Csv) -> None:
        spec = {
            "deployments": [declared.name for declared in csv.deployments],
            "serviceAccounts": [permission.service_account for permission in csv.permissions],
        }
        owners = [owned_by(csv, controller=True)]
        key = csv.key._replace(kind=kinds.OPERATOR_CONDITION)
        # OLM undoes an edit to these lists. The faulty variant lets it stand, which makes its fault fixable.
        write = self.ensure if self.world.faulty(Variant.INJECTS_UNOWNED, csv.namespace) else self.put
        write(manifest(*key, labels=component_of(csv), owners=owners, spec=spec))

    def _inject(self, deployment: Deployment) -> None:
        faulty = self.world.faulty(Variant.INJECTS_UNOWNED, deployment.namespace)
        for condition in self.cache.all(OperatorCondition, deployment.namespace):
            entitled = deployment.name in condition.deployments if faulty else may_inject(condition, deployment)
            if entitled and any(container.condition_value != condition.name for container in deployment.containers):
                # Rivals take turns slowly enough for a person to watch, and faster than a pod starts.
                if self.elapsed(
                    deployment.namespace, self._last_write.setdefault(deployment.key, self.now), _TURN_SECONDS
                ):
                    self._write(deployment, condition.name)
                return
        self._last_write.pop(deployment.key, None)

    def _write(self, deployment: Deployment, name: str) -> None:
        pod = self.cache.document(deployment)["spec"]["template"]["spec"]
        containers = [
            with_env(container, {"name": names.CONDITION_NAME, "value": name}) for container in pod["containers"]
        ]
        self.patch(deployment.key, {"spec": {"template": {"spec": {"containers": containers}}}})
        self._last_write[deployment.key] = self.now
        self.log(
            f"set {names.CONDITION_NAME} in deployment {deployment.name}",
            namespace=deployment.namespace,
            operatorcondition=name,
        )

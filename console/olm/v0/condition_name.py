"""Rule 2: OPERATOR_CONDITION_NAME is the name of the first CSV among a Deployment's owners."""

from collections.abc import Iterable

from console.model import kinds
from console.model.operators import OperatorCondition
from console.model.record import Owner, Record
from console.model.workloads import Container, Deployment


def owning_csv(record: Record) -> Owner | None:
    return next((owner for owner in record.meta.owners if owner.known and owner.key.kind == kinds.CSV), None)


def right_name(deployment: Deployment) -> str | None:
    """Return the correct value, or None if no CSV owns the Deployment."""
    owner = owning_csv(deployment)
    return owner.key.name if owner else None


def wrong_containers(deployment: Deployment) -> tuple[Container, ...]:
    right = right_name(deployment)
    return tuple(container for container in deployment.containers if right and container.condition_value != right)


def may_inject(condition: OperatorCondition, deployment: Deployment) -> bool:
    """An OperatorCondition leaves alone a Deployment that its own CSV does not own."""
    return _lists(condition, deployment) and condition.name == right_name(deployment)


def rivals(deployment: Deployment, conditions: Iterable[OperatorCondition]) -> list[OperatorCondition]:
    """Return the OperatorConditions that list the Deployment without owning it. One is normal during an upgrade."""
    return [each for each in conditions if _lists(each, deployment) and not may_inject(each, deployment)]


def _lists(condition: OperatorCondition, deployment: Deployment) -> bool:
    return condition.namespace == deployment.namespace and deployment.name in condition.deployments

"""OLM's own two controllers, which may live in any namespace."""

from console.model import kinds, names
from console.model.record import Record

_COMPONENTS = (names.OLM_OPERATOR, names.CATALOG_OPERATOR)


def component_of(workload: Record) -> str:
    """Which of them a Deployment or pod is. Empty for any other."""
    if (label := workload.meta.labels.get("app", "")) in _COMPONENTS:
        return label
    is_olms_own = workload.key.kind == kinds.DEPLOYMENT and not workload.meta.owners
    return workload.name if is_olms_own and workload.name in _COMPONENTS else ""

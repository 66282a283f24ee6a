"""The word or two that sums an object up in a tree."""

from console.model.catalogs import CatalogSource, ClusterCatalog
from console.model.csv import Csv
from console.model.operators import ClusterExtension, ClusterObjectSet, OperatorCondition, OperatorGroup
from console.model.record import Conditioned, Record
from console.model.serving import ApiService
from console.model.subscription import InstallPlan, Subscription
from console.model.text import count
from console.model.workloads import Deployment, Job, Pod, ReplicaSet

NO_STATUS = "no status"


def status_of(record: Record) -> str:
    if record.deleting:
        return "Terminating"
    match record:
        case Subscription():
            unresolved = "ResolutionFailed" if record.raised("ResolutionFailed") else "not installed"
            return record.state or (unresolved if record.has_status else NO_STATUS)
        case Csv(is_copy=True):
            return record.phase or "Copied"  # A live cluster's copies are read without their status.
        case Csv() | InstallPlan():
            return record.phase or NO_STATUS
        case Deployment() | ReplicaSet():
            return f"{record.ready}/{record.desired}"
        case Pod():
            waiting = next((status.waiting for status in record.statuses if status.waiting), "")
            not_ready = record.phase == "Running" and not record.ready
            return waiting or ("NotReady" if not_ready else record.reason or record.phase or NO_STATUS)
        case CatalogSource():
            return record.state or record.reason or NO_STATUS
        case OperatorGroup():
            return _targets(record)
        case OperatorCondition():
            upgradeable = record.upgradeable
            return "NotUpgradeable" if upgradeable and upgradeable.false else ""
        case ClusterExtension():
            return _extension_status(record)
        case ClusterObjectSet():
            return "Archived" if record.archived else _by_condition(record, "Available")
        case ClusterCatalog():
            return _by_condition(record, "Serving")
        case ApiService():
            return _by_condition(record, "Available")
        case Job():
            return next((condition.type for condition in record.conditions if condition.true), "Running")
    return ""


def _targets(group: OperatorGroup) -> str:
    if group.resolved == ("",):
        return "all namespaces"
    if group.resolved == (group.namespace,):
        return "own namespace"
    return count(len(group.resolved), "target")


def _extension_status(extension: ClusterExtension) -> str:
    """Installed stays True while an upgrade fails or rolls out, so Progressing is shown then."""
    if extension.error and extension.raised("Installed"):
        return extension.error.reason
    return "RollingOut" if extension.is_rolling_out and not extension.error else _by_condition(extension, "Installed")


def _by_condition(record: Conditioned, type: str) -> str:
    condition = record.condition(type)
    return NO_STATUS if condition is None else type if condition.true else f"Not{type}"

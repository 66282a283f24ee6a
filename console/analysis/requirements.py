"""What a CSV requires and lacks."""

from console.analysis.namespaces import OperatorNamespace
from console.model import kinds
from console.model.csv import Csv, RequirementStatus
from console.model.kinds import Key
from console.olm.messages import Origin, read_message
from console.olm.v0.replacement import chain
from console.state.view import View

_NOT_OWNED = "account-owned-by-other-csv"
_MET = ("Present", "DeploymentFound")


def service_accounts(csv: Csv) -> set[str]:
    return {permission.service_account for permission in (*csv.permissions, *csv.cluster_permissions)}


def unmet_requirements(csv: Csv) -> list[RequirementStatus]:
    return [requirement for requirement in csv.requirements if requirement.status not in _MET]


def error_of(requirement: RequirementStatus) -> str:
    """Returns the id of the requirement's message in the table of known errors, or an empty string."""
    reading = read_message(requirement.message, Origin.CSV)
    return reading.id if reading else ""


def is_unestablished(requirement: RequirementStatus) -> bool:
    """A CRD that exists, and that the API server does not serve."""
    return error_of(requirement) == "crd-not-established"


def comes_with_bundle(csv: Csv, requirement: RequirementStatus) -> bool:
    if is_unestablished(requirement):
        return False
    return requirement.kind == kinds.SERVICE_ACCOUNT or requirement.name in (*csv.owned_crds, *csv.api_services)


def other_account_owner(view: View, namespace: OperatorNamespace, csv: Csv) -> tuple[str, Key] | None:
    """A ServiceAccount of this CSV that another operator's CSV owns, and that CSV."""
    own = {version.name for version in chain(csv, namespace.csvs)}
    others = [other for other in namespace.csvs.values() if other.name not in own and other.replaces != csv.name]
    for requirement in unmet_requirements(csv):
        if requirement.kind != kinds.SERVICE_ACCOUNT or error_of(requirement) != _NOT_OWNED:
            continue
        account = view.find(Key(kinds.SERVICE_ACCOUNT, csv.namespace, requirement.name))
        for other in others:
            owns = account and any(owner.key == other.key for owner in account.meta.owners)
            if owns or (account is None and requirement.name in service_accounts(other)):
                return requirement.name, other.key
    return None


def account_left_behind(view: View, namespace: OperatorNamespace, csv: Csv) -> Key | None:
    """A ServiceAccount that the finished plan did not hand over from the CSV that this one replaces."""
    plan = namespace.newest_plan(csv.name)
    for requirement in unmet_requirements(csv) if plan and plan.phase == "Complete" else ():
        account = view.find(Key(kinds.SERVICE_ACCOUNT, csv.namespace, requirement.name))
        owners = {owner.key.name for owner in account.meta.owners} if account else set()
        if account and error_of(requirement) == _NOT_OWNED and csv.replaces in owners and csv.name not in owners:
            return account.key
    return None

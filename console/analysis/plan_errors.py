"""Why a step of an InstallPlan failed, and whether it must fail again."""

from typing import NamedTuple

from console.analysis.groups import groups_in
from console.analysis.packages import is_of_package
from console.analysis.plans import CurrentPlan, next_step
from console.analysis.wording import because
from console.model import kinds
from console.model.commands import Command
from console.model.csv import Csv
from console.model.kinds import Key
from console.olm.messages import Origin, Reading, Retry, read_message
from console.olm.messages.errors.crds import ANOTHER_VERSION
from console.state.indexes import index
from console.state.view import View


class PlanError(NamedTuple):
    explanation: str  # Empty if OLM gives no reason.
    advice: str
    commands: tuple[Command, ...] = ()
    retry_helps: bool = True
    dead_conversion: Key | None = None  # The CRD whose conversion webhook has no Service.


@index(Csv)
def _by_owned_crd(csv: Csv) -> tuple[str, ...]:
    return csv.owned_crds


def other_owner(view: View, current: CurrentPlan, crd: str) -> Csv | None:
    """Return a CSV of another installation that owns this CRD. A change to the CRD would affect it too."""

    def is_own(csv: Csv) -> bool:
        named = any(csv.key in found.csv_keys or is_of_package(csv, found.package) for found in current.subscriptions)
        planned = csv.name in current.csv_names or csv.name in current.namespace.successors
        return csv.namespace == current.namespace.name and (named or planned)

    others = (csv for csv in view.lookup(_by_owned_crd, crd) if not csv.deleting and not is_own(csv))
    return max(others, key=lambda csv: csv.sort_version, default=None)


def shared_crd_advice(owner: Csv) -> str:
    return (
        f"{owner.name} in {owner.namespace} owns the same CRD, and a cluster has only one copy of it. Do not migrate, "
        "change or delete the CRD: that would harm that operator. Uninstall one of the two, or choose versions whose "
        "CRDs agree."
    )


def read_plan_error(current: CurrentPlan, message: str) -> Reading | None:
    """Look the error up in the table. Where it names no object, the step at which the plan stopped is meant."""
    origin = Origin.RETRYING_PLAN if current.retrying else Origin.PLAN
    reading = read_message(message, origin)
    if reading is None:
        return None
    known = {"namespace": current.namespace.name}
    if step := next_step(current.plan) if current.plan else None:
        known |= {"kind": step.kind, "name": step.name, "crd": step.name if step.kind == kinds.CRD else ""}
    return read_message(message, origin, **(known | dict(reading.values)))


def explain_plan_error(view: View, current: CurrentPlan, message: str) -> PlanError:
    """Return what the table says about the error, refined by the objects that were read."""
    reading = read_plan_error(current, message)
    if reading is None or not reading.conclusive:
        return _unknown_error(view, current, message)
    crd = reading.values.get("crd", "")
    error = PlanError(reading.explanation, reading.advice, reading.commands, reading.retry is not Retry.NEVER)
    if not error.retry_helps and crd and (owner := other_owner(view, current, crd)):
        return error._replace(advice=shared_crd_advice(owner))
    if reading.id == "conversion-service-missing" and crd:
        return error._replace(dead_conversion=Key(kinds.CRD, "", crd))
    if reading.id == "resource-not-served" and crd:
        advice = f"Kubernetes has removed the API version in which the bundle defines its CRDs. {ANOTHER_VERSION}"
        return error._replace(advice=f"{advice} Retrying will not help.", retry_helps=False)
    if reading.id in ("scoped-account-forbidden", "rbac-escalation") and (account := _scoped_account(view, current)):
        return error._replace(explanation=f"{reading.explanation} {account}")
    return error


def _unknown_error(view: View, current: CurrentPlan, message: str) -> PlanError:
    account = _scoped_account(view, current) if "forbidden" in message else ""
    then = "OLM then continues by itself." if current.retrying else "Then retry the InstallPlan."
    return PlanError(
        f"The error is{because(message)}" if message else "",
        f"{account} Fix the cause that the error names. {then}".lstrip(),
    )


def _scoped_account(view: View, current: CurrentPlan) -> str:
    group = next((group for group in groups_in(view, current.namespace.name) if group.service_account), None)
    return f"OperatorGroup {group.name} installs with ServiceAccount {group.service_account}." if group else ""

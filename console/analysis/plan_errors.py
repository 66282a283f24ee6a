"""Why a step of an InstallPlan failed, and whether it must fail again."""

import re
from typing import NamedTuple

from console.analysis.groups import groups_in
from console.analysis.packages import is_of_package
from console.analysis.plans import CurrentPlan
from console.analysis.wording import because
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.subscription import PlanStep
from console.state.indexes import index
from console.state.view import View

_NO_SUCH_API = re.compile(
    r"api-server resource not found installing (\S{1,63}) (\S{1,253}): GroupVersionKind (\S{1,320}), Kind="
)
_BUILT_IN_API = re.compile(r"([a-z]{0,20}|\S{1,253}\.k8s\.io)/v\d(alpha|beta)\d")
_CRD = re.compile(r'(?:schema for|updating CRD|CustomResourceDefinition\S{0,30}) "([^"]{1,253})"')
_CONVERSION = re.compile(r"conversion webhook for .{1,400}? failed")
_SERVICE_GONE = re.compile(r'service "([^"]{1,253})" not found')
_MUST_RECUR = re.compile(r'" is invalid: |[Rr]equest (entity )?(is )?too large|ResourceExhausted')
_PASSING = re.compile("the object has been modified|etcdserver: |[Tt]oo many requests|connection reset")
_QUOTA = re.compile(r"exceeded quota: ([^\s,]{1,253})")
_IMMUTABLE = re.compile("immutable|cannot change")
_ANOTHER_VERSION = "only another version helps: change the Subscription's channel or startingCSV."


class PlanError(NamedTuple):
    how: str  # Follows "failed".
    advice: str
    retry_helps: bool = True
    dead_conversion: Key | None = None  # The CRD whose conversion webhook has no Service.


@index(Csv)
def _by_owned_crd(csv: Csv) -> tuple[str, ...]:
    return csv.owned_crds


def other_owner(view: View, current: CurrentPlan, crd: str) -> Csv | None:
    """A CSV of another install that owns this CRD. CRDs are cluster-wide, so changing it affects that one."""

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


def explain_plan_error(view: View, current: CurrentPlan, step: PlanStep | None, message: str) -> PlanError:
    at = f" at {step.kind} {step.name}" if step and step.name else ""
    crd = named[1] if (named := _CRD.search(message)) else step.name if step and step.kind == kinds.CRD else ""
    if no_api := _NO_SUCH_API.search(message):
        kind, name, api = no_api.groups()
        how = f": the bundle's {kind} {name} uses {api}, an API version that this cluster does not serve."
        if _BUILT_IN_API.fullmatch(api):
            return PlanError(how, f"Kubernetes has removed {api}, so {_ANOTHER_VERSION}", retry_helps=False)
        return PlanError(how, f"Install what provides {kind} in {api}, and then retry the plan.")
    if "unpacked bundle configmap" in message:
        return PlanError(
            ": the ConfigMap that held its unpacked bundle is gone, as when the CatalogSource is created again.",
            "This plan can never run. Delete it, and then clear the Subscription's reference to it when "
            "subscription-stalled appears: OLM unpacks the bundle again for a new plan.",
            retry_helps=False,
        )
    if _CONVERSION.search(message):
        return _conversion_error(crd, message)
    # The API server's refusal repeats the name before it gives the reason.
    reason = message.rpartition(f'"{step.name}" ')[2].removeprefix("is ") if step else message
    how = f"{at}{because(reason)}"
    # Owner references are OLM's own addition, which old releases got wrong in a race.
    if _MUST_RECUR.search(message) and "ownerReferences" not in message:
        if crd and (owner := other_owner(view, current, crd)):
            return PlanError(how, shared_crd_advice(owner), retry_helps=False)
        if _IMMUTABLE.search(message) and not crd:
            name = f"{step.kind} {step.name}" if step else "that object"
            return PlanError(how, f"That field of {name} cannot change. Save and delete it, and then retry the plan.")
        return PlanError(how, _invalid_advice(message), retry_helps=False)
    if "could not find the requested resource" in message or "no matches for kind" in message:
        what = f"this version of {step.kind}" if step else "that object's API version"
        advice = f"The cluster does not serve {what}. If a CRD provides it, install that"
        return PlanError(
            how, f"{advice} and retry. Otherwise {_ANOTHER_VERSION}", not (step and step.kind == kinds.CRD)
        )
    if _PASSING.search(message):
        return PlanError(how, "That was a passing fault of the API server, or a lost race: retry the plan.")
    then = "OLM then goes on by itself." if current.retrying else "Then retry the plan."
    if quota := _QUOTA.search(message):
        return PlanError(how, f"Raise ResourceQuota {quota[1]} in {current.namespace.name}. {then}")
    scoped = [group for group in groups_in(view, current.namespace.name) if group.service_account]
    if scoped and "forbidden" in message:
        account = f"ServiceAccount {scoped[0].service_account}, which OperatorGroup {scoped[0].name} installs with"
        return PlanError(how, f"Grant that permission to {account}. {then}")
    return PlanError(how, f"Fix what refused the step. {then}")


def _conversion_error(crd: str, message: str) -> PlanError:
    how = f": OLM cannot list the objects of CRD {crd or 'in the bundle'}, because its conversion webhook"
    if gone := _SERVICE_GONE.search(message):
        return PlanError(
            f"{how} calls Service {gone[1]}, which is gone.",
            "No resource is invalid: the CRD is left from an earlier install. Set its spec.conversion to "
            "{strategy: None}, and then retry the plan. Never delete the CRD.",
            dead_conversion=Key(kinds.CRD, "", crd) if crd else None,
        )
    advice = (
        "No resource is invalid. Bring back the pod that serves the webhook or, if the CRD is left from an earlier "
        "install, set its spec.conversion to {strategy: None}. Then retry the plan."
    )
    return PlanError(f"{how} fails{because(message.rpartition(' failed: ')[2])}", advice)


def _invalid_advice(message: str) -> str:
    if _IMMUTABLE.search(message):
        return (
            "No retry can work: that field of a CRD cannot change. Stay on the installed version, or follow the "
            "author's migration, which means saving every custom resource and creating the CRD anew."
        )
    return f"The API server rejects the bundle's own manifest, so no retry can work, and {_ANOTHER_VERSION}"

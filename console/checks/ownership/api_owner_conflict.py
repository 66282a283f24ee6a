from collections.abc import Iterator, Sequence

from console.analysis.dependents import requiring_csvs
from console.analysis.namespaces import OperatorNamespace, operator_namespace
from console.analysis.operators import csv_of, subscription_of
from console.analysis.packages import is_of_package, package_of
from console.analysis.phases import describe_phase, failed_for
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.wording import lines
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.managers import describe_managers, without_olm
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.v0.targets import ALL
from console.state.indexes import index
from console.state.view import View

_ACROSS_GROUPS = "InterOperatorGroupOwnerConflict"


@check(
    codes.API_OWNER_CONFLICT,
    title="Two operators own the same API",
    meaning="Only one operator may own a CRD or APIService for a given namespace. The second operator fails if it is "
    "in the same namespace, or if the targets of the two OperatorGroups overlap. Usually the same operator was "
    "installed both for all namespaces and for a single one.",
    not_when="The targets of their OperatorGroups do not overlap, or one CSV replaces the other.",
    fix="Uninstall the one that no other operator requires, or change the OperatorGroups so that their targets do "
    "not overlap. Do not delete the CRDs.",
    needs=(kinds.CSV,),
    scope=NAMESPACES,
    stops_operator=True,
)
def api_owner_conflict(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for csv in namespace.csvs.values():
        if failed_for(csv, _ACROSS_GROUPS, "OwnerConflict"):
            yield _failed_csv(view, csv)
    for resolution in resolutions_in(view, namespace):
        if _is_between_packages(resolution):
            yield _refused_subscription(view, resolution)


def _apis(csv: Csv) -> set[str]:
    return {*csv.owned_crds, *csv.api_services}


@index(Csv)
def _by_api_and_name(csv: Csv) -> set[str]:
    return {*_apis(csv), csv.name}


def _may_clash(csv: Csv, other: Csv) -> bool:
    if csv.reason != _ACROSS_GROUPS:
        near = other.namespace == csv.namespace or not set(csv.api_services).isdisjoint(other.api_services)
        return near and other.name != csv.replaces
    if other.namespace == csv.namespace:
        return False
    if not csv.targets or not other.targets or ALL in (csv.targets, other.targets):
        return True
    return not {csv.namespace, *csv.targets}.isdisjoint((other.namespace, *other.targets))


def _failed_csv(view: View, csv: Csv) -> Symptom:
    apis = _apis(csv)
    found = {other.key: other for term in (*apis, csv.name) for other in view.lookup(_by_api_and_name, term)}
    sharing = (found[key] for key in sorted(found) if key != csv.key)
    other_owners = [other for other in sharing if _may_clash(csv, other)]
    shared = listing(sorted(apis.intersection(api for other in other_owners for api in _apis(other)) or apis), most=3)
    owners = listing(other.key.path for other in other_owners) or "another operator"
    overlap = ", whose OperatorGroup overlaps with its own" if csv.reason == _ACROSS_GROUPS else ""
    return Symptom(
        csv.ref,
        f"CSV {csv.key.path} cannot own {shared or 'its APIs'} together with {owners}{overlap}.",
        evidence=lines(
            *(
                f"{other.key.path} targets {listing(filter(None, other.targets)) or 'all namespaces'}."
                for other in (csv, *other_owners)
                if other.targets
            ),
            describe_phase(csv),
            not other_owners and "No other owner is among the CSVs that were read.",
        ),
        related=tuple(other.ref for other in other_owners),
        advice=_which_to_remove(view, [csv, *other_owners], can_narrow=bool(overlap)),
        original=csv.message,
        badge="API conflict",
        since=csv.phase_since,
    )


def _reason_to_keep(view: View, record: Csv | Subscription) -> str:
    """Returns a sentence if removing this operator would break another one, or would be undone."""
    namespace = operator_namespace(view, record.namespace)
    csv = record if isinstance(record, Csv) else csv_of(namespace, record)
    subscription = subscription_of(namespace, record) if isinstance(record, Csv) else record
    if csv and (required_by := listing(other.name for other in requiring_csvs(view, csv))):
        return f"Keep {record.key}, because {required_by} requires it, and OLM would install it again."
    if subscription and (managers := describe_managers(without_olm(subscription.meta.managers))):
        return f"Keep {record.key}, or remove its Subscription from {managers}, which would create it again."
    return ""


def _which_to_remove(view: View, rivals: Sequence[Csv | Subscription], *, can_narrow: bool = False) -> str:
    reasons = [_reason_to_keep(view, rival) for rival in rivals]
    free = [rival for rival, reason in zip(rivals, reasons, strict=True) if not reason]
    narrow = "change the OperatorGroups so that no namespace is a target of both"
    if not any(reasons):
        advice = "Keep one of the two. Delete the other's Subscription and CSV, but never the CRDs."
    elif free:
        advice = f"Uninstall {listing(str(rival.key) for rival in free)}, but never delete the CRDs."
    elif len(rivals) == 1:
        return f"{reasons[0]} Find the other operator that owns this API."
    else:
        instead = (
            f"Instead, {narrow}." if can_narrow else "Move one of them, with its dependents, to another namespace."
        )
        return " ".join(("Neither can simply be deleted.", *reasons, instead))
    return " ".join(lines(advice, *reasons, can_narrow and f"Or {narrow}."))


def _is_between_packages(resolution: Resolution) -> bool:
    """Two versions of one package provide the same APIs too, and that is another fault."""
    namespace, error = resolution.namespace, resolution.error
    if not error.contested_apis or resolution.has_two_versions or error.requirements:
        return False
    read = [namespace.subscriptions[name] for name in error.subscriptions if name in namespace.subscriptions]
    if len(error.subscriptions) > 1:
        return len({subscription.package for subscription in read}) == len(read)
    unclaimed = (namespace.csvs.get(name) for name in error.unreferenced)
    return any(
        csv and package_of(csv) and not is_of_package(csv, subscription.package)
        for csv in unclaimed
        for subscription in read
    )


def _refused_subscription(view: View, resolution: Resolution) -> Symptom:
    error, (subject, *others) = resolution.error, resolution.suspects
    others += [resolution.namespace.ref(kinds.CSV, name) for name in error.unreferenced]
    read = (view.find(ref.key) for ref in (subject, *others))
    rivals = [record for record in read if isinstance(record, Csv | Subscription)]
    return Symptom(
        subject,
        f"Subscription {subject.key.name} asks for an operator that provides {listing(error.contested_apis)}, "
        f"but {listing(str(ref.key) for ref in others)} provides that too.",
        evidence=lines(*error.plain()),
        related=tuple(others),
        advice=_which_to_remove(view, rivals),
        original=resolution.message,
        badge="API conflict",
        since=resolution.since,
        unless=(Cause(subject.key, (codes.SUBSCRIPTION_DUPLICATE,), related=True),),
    )

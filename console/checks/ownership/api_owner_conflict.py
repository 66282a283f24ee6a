from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.packages import is_of_package, package_of
from console.analysis.phases import describe_phase, failed_for
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.wording import lines
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.text import listing
from console.olm.v0.targets import ALL
from console.state.indexes import index
from console.state.view import View

_ACROSS_GROUPS = "InterOperatorGroupOwnerConflict"


@check(
    codes.API_OWNER_CONFLICT,
    title="Two operators own the same API",
    meaning="Only one operator may own a CRD or APIService for any one namespace. The second fails if it is in the "
    "same namespace, or in another whose OperatorGroup's targets overlap. Most often the same operator was "
    "installed both globally and in one namespace.",
    not_when="Their OperatorGroups' targets do not overlap, or one CSV replaces the other.",
    fix="Uninstall one of the two, or narrow the OperatorGroups until their targets do not overlap. Keep the CRDs.",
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
            yield _refused_subscription(resolution)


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
        f"{csv.key.path} cannot own {shared or 'its APIs'} together with {owners}{overlap}.",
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
        advice="Keep one: delete the other's Subscription and CSV, never the CRDs."
        + (" Or narrow the two OperatorGroups so that no namespace is in both." if overlap else ""),
        original=csv.message,
        badge="API conflict",
        since=csv.phase_since,
    )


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


def _refused_subscription(resolution: Resolution) -> Symptom:
    error, (subject, *others) = resolution.error, resolution.suspects
    others += [resolution.namespace.ref(kinds.CSV, name) for name in error.unreferenced]
    return Symptom(
        subject,
        f"Subscription {subject.key.name} asks for an operator that provides {listing(error.contested_apis)}, "
        f"as {listing(str(ref.key) for ref in others)} does.",
        evidence=lines(*error.plain()),
        related=tuple(others),
        advice="Keep one of the two in this namespace.",
        original=resolution.message,
        badge="API conflict",
        since=resolution.since,
        unless=(Cause(subject.key, (codes.SUBSCRIPTION_DUPLICATE,), related=True),),
    )

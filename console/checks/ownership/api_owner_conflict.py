from collections.abc import Iterator

from console.analysis.namespaces import operator_namespaces
from console.analysis.packages import is_of_package, package_of
from console.analysis.phases import failed_for, standing
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.wording import lines
from console.checks.check import Cause, Symptom, check
from console.model import kinds
from console.model.csv import Csv
from console.model.text import listing
from console.reconcile.targets import ALL
from console.state.view import View

_ACROSS_GROUPS = "InterOperatorGroupOwnerConflict"


@check(
    "api-owner-conflict",
    title="Two operators own the same API",
    meaning="Only one operator may own a CRD or APIService for any one namespace. The second fails if it is in the "
    "same namespace, or in another whose OperatorGroup's targets overlap. Most often the same operator was "
    "installed both globally and in one namespace.",
    not_when="Their OperatorGroups' targets do not overlap, or one CSV replaces the other.",
    cure="Uninstall one of the two, or narrow the OperatorGroups until their targets do not overlap. Keep the CRDs.",
    needs=(kinds.CSV,),
)
def api_owner_conflict(view: View) -> Iterator[Symptom]:
    for home in operator_namespaces(view):
        for csv in home.csvs.values():
            if failed_for(csv, _ACROSS_GROUPS, "OwnerConflict"):
                yield _failed_csv(view, csv)
        for resolution in resolutions_in(home):
            if _is_between_packages(resolution):
                yield _refused_subscription(resolution)


def _apis(csv: Csv) -> set[str]:
    return {*csv.owned_crds, *csv.api_services}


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
    sharing = (each for each in view.all(Csv) if each is not csv and (apis & _apis(each) or each.name == csv.name))
    rivals = [each for each in sharing if _may_clash(csv, each)]
    shared = listing(sorted(apis.intersection(api for each in rivals for api in _apis(each)) or apis), most=3)
    owners = listing(each.key.path for each in rivals) or "another operator"
    overlap = ", whose OperatorGroup overlaps with its own" if csv.reason == _ACROSS_GROUPS else ""
    return Symptom(
        csv.ref,
        f"{csv.key.path} cannot own {shared or 'its APIs'} together with {owners}{overlap}.",
        evidence=lines(
            *(
                f"{each.key.path} targets {listing(filter(None, each.targets)) or 'all namespaces'}."
                for each in (csv, *rivals)
                if each.targets
            ),
            standing(csv),
            not rivals and "No other owner is among the CSVs that were read.",
        ),
        related=tuple(each.ref for each in rivals),
        advice="Keep one: delete the other's Subscription and CSV, never the CRDs."
        + (" Or narrow the two OperatorGroups so that no namespace is in both." if overlap else ""),
        original=csv.message,
        badge="API conflict",
        since=csv.phase_since,
    )


def _is_between_packages(resolution: Resolution) -> bool:
    """Two versions of one package provide the same APIs too, and that is another fault."""
    home, complaint = resolution.home, resolution.complaint
    if not complaint.contested_apis or resolution.has_two_versions or complaint.needs:
        return False
    read = [home.subscriptions[name] for name in complaint.subscriptions if name in home.subscriptions]
    if len(complaint.subscriptions) > 1:
        return len({each.package for each in read}) == len(read)
    unclaimed = (home.csvs.get(name) for name in complaint.unreferenced)
    return any(csv and package_of(csv) and not is_of_package(csv, each.package) for csv in unclaimed for each in read)


def _refused_subscription(resolution: Resolution) -> Symptom:
    complaint, (subject, *others) = resolution.complaint, resolution.suspects
    others += [resolution.home.ref(kinds.CSV, name) for name in complaint.unreferenced]
    return Symptom(
        subject,
        f"Subscription {subject.key.name} asks for an operator that provides {listing(complaint.contested_apis)}, "
        f"as {listing(str(ref.key) for ref in others)} does.",
        evidence=lines(*complaint.plain()),
        related=tuple(others),
        advice="Keep one of the two in this namespace.",
        original=resolution.message,
        badge="API conflict",
        since=resolution.since,
        unless=(Cause(subject.key, ("subscription-duplicate",), related=True),),
    )

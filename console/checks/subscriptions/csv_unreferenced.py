from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.namespaces import OperatorNamespace
from console.analysis.packages import is_of_package, package_labels, package_of, relink_obstacle
from console.analysis.phases import describe_phase
from console.analysis.reinstall import offer_dance
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.timeouts import RACE
from console.analysis.wording import lines
from console.checks.causes import LOOP_FAULTS, of_freeze, of_group
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.clock import latest
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.record import Ref
from console.model.subscription import Subscription
from console.olm.v0.copies import component_label
from console.state.view import View


@check(
    codes.CSV_UNREFERENCED,
    title="A Subscription has lost its link to the installed CSV",
    meaning="The Subscription was created again while its operator was running, for example by a restore or a GitOps "
    "sync, so its status does not name the CSV. OLM treats the CSV as a second install of the same package. The "
    "operator keeps running, but OLM installs and upgrades nothing in the namespace.",
    not_when="The Subscription is still installing that CSV, or the CSV is being replaced. A stuck upgrade makes OLM "
    "report the same message, but has a different cause.",
    fix="Point the Subscription's status at the CSV (relink), which deletes nothing and restarts no pod. If the CSV "
    "is not healthy, reinstall the operator (dance).",
    needs=(kinds.SUBSCRIPTION, kinds.CSV),
    scope=NAMESPACES,
    stops_operator=True,
)
def csv_unreferenced(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    resolutions = resolutions_in(view, namespace)
    named = [symptom for resolution in resolutions for symptom in _from_resolution_error(view, resolution)]
    yield from named
    unclaimed = {
        label: csv
        for csv in namespace.csvs.values()
        if _is_unclaimed(namespace, csv.name)
        for label in package_labels(csv)
    }
    for subscription in namespace.subscriptions.values():
        if subscription.installed_csv or subscription.current_csv in namespace.csvs:
            continue
        csv = unclaimed.get(component_label(subscription.package, namespace.name))
        if csv and is_of_package(csv, subscription.package):
            # The resolver names only one of several, and another each time that it tries.
            yield _symptom(view, namespace, subscription.ref, csv.name, None, confirmed=bool(named))


def _is_unclaimed(namespace: OperatorNamespace, name: str) -> bool:
    csv = namespace.csvs.get(name)
    return not (csv and csv.phase == "Deleting") and name not in namespace.claims and name not in namespace.successors


def _from_resolution_error(view: View, resolution: Resolution) -> Iterator[Symptom]:
    namespace, error, suspect = resolution.namespace, resolution.error, resolution.suspects[0]
    subscription = namespace.subscriptions.get(suspect.key.name)
    if error.requirements or (subscription and subscription.installed_csv and not error.subscriptions):
        return
    for name in error.unreferenced:
        csv, key = namespace.csvs.get(name), namespace.ref(kinds.CSV, name).key
        if csv is None:
            lost = view.find(key) is None and not view.absent(key) and not resolution.has_two_versions
        else:
            lost = not subscription or not package_of(csv) or is_of_package(csv, subscription.package)
        if lost and _is_unclaimed(namespace, name):
            yield _symptom(view, namespace, suspect, name, resolution, confirmed=True)


def _symptom(
    view: View, namespace: OperatorNamespace, subject: Ref, name: str, resolution: Resolution | None, *, confirmed: bool
) -> Symptom:
    subscription, csv = namespace.subscriptions.get(subject.key.name), namespace.csvs.get(name)
    obstacle = (
        relink_obstacle(subscription, csv, namespace.subscriptions.values(), namespace.csvs.values())
        if subscription and csv
        else "the CSV or the Subscription was not read"
    )
    left_replacing = csv is not None and csv.phase == "Replacing"
    since = resolution.since if resolution else None
    if since is None and subscription and csv:
        since = latest(subscription.meta.created, csv.meta.created)
    return Symptom(
        subject,
        f"Subscription {subject.key.name} is not linked to the installed CSV {name}, "
        "so OLM treats that CSV as a conflict, and installs and upgrades nothing in the namespace.",
        evidence=lines(
            subscription and f"The Subscription's status.installedCSV is {subscription.installed_csv or 'empty'}.",
            csv and describe_phase(csv),
            *(resolution.error.plain() if resolution else ()),
            obstacle and f"The Subscription cannot be relinked, because {obstacle}.",
        ),
        related=(namespace.ref(kinds.CSV, name),),
        facts=Facts(subscription=subject.key, csv=namespace.ref(kinds.CSV, name).key),
        remedies=() if left_replacing else (*(() if obstacle else ("relink",)), *offer_dance(view, subscription)),
        original=resolution.message if resolution else "",
        badge="unlinked",
        since=since,
        grace=_grace(view, namespace, subscription, csv, since, confirmed=confirmed),
        causes=(
            Cause(subject.key, (codes.SUBSCRIPTION_DUPLICATE, *LOOP_FAULTS)),
            of_group(subject.key),
            of_freeze(subject.key),
            *([Cause(csv.key, (codes.UPGRADE_STUCK,))] if csv and left_replacing else []),
        ),
    )


def _grace(
    view: View,
    namespace: OperatorNamespace,
    subscription: Subscription | None,
    csv: Csv | None,
    since: float | None,
    *,
    confirmed: bool,
) -> float:
    if subscription is None or csv is None:
        return RACE
    # A plan creates the CSV a moment before the Subscription's status names it.
    # So it does for a dependency, whose Subscription can come after its CSV.
    if subscription.generated_by and view.find(Key(kinds.INSTALL_PLAN, namespace.name, subscription.generated_by)):
        return timeouts.START
    came_first = (csv.meta.created or 0) < (subscription.meta.created or 0)
    if not came_first and (namespace.is_being_installed(csv.name) or csv.phase != "Succeeded"):
        return timeouts.START
    if confirmed:
        return RACE
    if subscription.has_status:
        return timeouts.when_watching(view, timeouts.REACTION)
    return timeouts.when_dated(view, since, timeouts.REACTION)

from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.extensions import namespace_ref
from console.analysis.wording import lines
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.clock import latest
from console.model.commands import olmconsole, operator_arguments
from console.model.csv import Csv
from console.model.findings import Severity
from console.model.managers import describe_managers, without_olm
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.indexes import index
from console.state.view import View

_NO_DELETE = (
    "Do not use kubectl delete on the ClusterExtension, because that deletes the CRDs that it owns and all of their "
    "resources."
)


@index(Subscription)
def _by_package(record: Subscription) -> list[str]:
    return [record.package] if record.package and not record.deleting else []


@index(Csv)
def _csvs_by_package(csv: Csv) -> list[str]:
    return [csv.package] if csv.package and not csv.deleting else []


@check(
    codes.PACKAGE_INSTALLED_TWICE,
    title="OLM v0 and OLM v1 both install one package",
    meaning="OLM v0 and OLM v1 are not aware of each other. Two copies of the operator then reconcile the same "
    "resources, and each OLM overwrites the CRDs with its own version. This is only a warning while just one "
    "of the two is installed.",
    not_when="Only a Subscription, or only a ClusterExtension, names the package.",
    fix="Keep one, and remove the other with `olmconsole uninstall`, which keeps the CRDs. A plain kubectl delete of "
    "the ClusterExtension deletes the CRDs and all of their resources.",
    needs=(kinds.CLUSTER_EXTENSION, kinds.SUBSCRIPTION),
    scope=each(ClusterExtension),
)
def package_installed_twice(view: View, extension: ClusterExtension) -> Iterator[Symptom]:
    subscriptions = view.lookup(_by_package, extension.package)
    csvs = view.lookup(_csvs_by_package, extension.package)
    if extension.deleting or not (others := [*subscriptions, *csvs]):
        return
    both_run = bool(extension.installed_bundle and (csvs or any(found.installed_csv for found in subscriptions)))
    in_v0 = listing((str(found.key) for found in subscriptions or csvs), most=3)
    managers = {found.key: without_olm(found.meta.managers) for found in (extension, *subscriptions[:3])}
    choices = [olmconsole("uninstall", *operator_arguments(key)) for key, found in managers.items() if not found]
    returning = (
        f"{describe_managers(found)} would create {key} again, unless you remove it there."
        for key, found in managers.items()
        if found
    )
    pruning = "A prune of the ClusterExtension deletes them too." if managers[extension.key] else ""
    yield Symptom(
        extension.ref,
        f"Package {extension.package} is {'installed' if both_run else 'requested'} by both ClusterExtension "
        f"{extension.name} (OLM v1) and {in_v0} (OLM v0).",
        evidence=lines(
            f"OLM v1 has installed {extension.installed_bundle or 'nothing yet'}.",
            *(f"OLM v0 has installed {csv.name} in namespace {csv.namespace}." for csv in csvs),
        ),
        related=(namespace_ref(extension), *(found.ref for found in others)),
        advice=" ".join(lines("Keep one, and uninstall the other.", *returning, _NO_DELETE, pruning)),
        commands=tuple(choices),
        badge="v0 and v1",
        severity=None if both_run else Severity.WARNING,
        since=latest(extension.meta.created, *(found.meta.created for found in others)),
        grace=timeouts.when_watching(view, timeouts.REACTION),
    )

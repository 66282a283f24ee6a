from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from console.analysis import timeouts
from console.analysis.catalogs import excluding_group, manifest_of, reported_source_state, visible_catalogs
from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import resolutions_in
from console.analysis.timeouts import RACE
from console.analysis.wording import choices, lines, place
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.catalogs import CatalogSource, PackageManifest
from console.model.facts import Facts, NotInCatalog
from console.model.names import EXCLUDE_GLOBAL_CATALOGS
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.view import View

_FIELDS = {
    "catalog": "spec.source and spec.sourceNamespace",
    "package": "spec.name, or spec.source if another catalog has it",
    "channel": "spec.channel",
    "startingCSV": "spec.startingCSV, or remove it",
    "": "spec.source, spec.name, spec.channel or spec.startingCSV",
}


class _Wrong(NamedTuple):
    what: NotInCatalog
    value: str
    original: str = ""
    since: float | None = None
    grace: float = RACE


@check(
    codes.OPERATOR_NOT_IN_CATALOG,
    title="A Subscription names a catalog, package, channel or version that does not exist",
    meaning="The resolver finds nothing for this Subscription, and so resolves nothing for its neighbours either. "
    "Apart from typing errors, catalogs drop old channels and versions, most often with a cluster upgrade.",
    not_when="The catalog exists and does not answer, or the Subscription only carries a neighbour's failure.",
    fix="Change the Subscription to a source and channel that exist (change-subscription), or delete it "
    "(delete-subscription). A catalog in a namespace that it cannot see must be moved (copy-catalog).",
    needs=(kinds.SUBSCRIPTION, kinds.CATALOG_SOURCE),
    scope=NAMESPACES,
    stops_operator=True,
)
def operator_not_in_catalog(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    said = {
        missing.subscription: _Wrong(missing.what, missing.value, resolution.message, resolution.since)
        for resolution in resolutions_in(view, namespace)
        for missing in resolution.error.not_found
    }
    for subscription in namespace.subscriptions.values():
        resolvers = said.pop(subscription.name, None)
        if wrong := (resolvers if resolvers and resolvers.what else _by_state(view, subscription) or resolvers):
            yield _symptom(view, subscription, wrong)
    for name, wrong in said.items():
        yield Symptom(
            namespace.ref(kinds.SUBSCRIPTION, name),
            f"The resolver finds no {wrong.what or 'operator'} {wrong.value or 'at all'} for Subscription {name}.",
            evidence=("That Subscription was not read: a neighbour carries its failure.",),
            advice=f"Correct its {_FIELDS[wrong.what]}.",
            original=wrong.original,
            since=wrong.since,
        )


def _by_state(view: View, subscription: Subscription) -> _Wrong | None:
    """Old OLM writes no ResolutionFailed."""
    key, condition = subscription.catalog, subscription.raised("CatalogSourcesUnhealthy")
    catalog = view.get(CatalogSource, key)
    if condition and reported_source_state(subscription) == "missing":
        appeared = catalog and visible_catalogs(subscription, [catalog])
        return None if appeared else _Wrong("catalog", key.name, condition.message, condition.since)
    vouched_for = (key, True) in subscription.catalog_health
    # A cluster with no catalog at all can still run what is installed, unless OLM says otherwise.
    if (
        key.name
        and view.absent(key)
        and not vouched_for
        and (not subscription.installed_csv or view.all(CatalogSource))
    ):
        since = view.last_change(subscription.key, key)
        return _Wrong("catalog", key.name, since=since, grace=timeouts.when_watching(view, timeouts.REACTION))
    # The packages API follows a catalog some way behind the resolver.
    wrong = _by_manifest(view, subscription)
    since = view.last_change(subscription.key)
    return wrong and wrong._replace(since=since, grace=timeouts.when_dated(view, since, timeouts.STEP))


def _by_manifest(view: View, subscription: Subscription) -> _Wrong | None:
    if subscription.csv_keys or not subscription.package:
        return None
    key = PackageManifest.key_for(subscription.catalog, subscription.package)
    manifest = view.get(PackageManifest, key)
    if manifest is None:
        lacking = view.absent(key) and _packages(view, subscription)
        return _Wrong("package", subscription.package) if lacking else None
    name = subscription.channel or manifest.default_channel
    channel = next((channel for channel in manifest.channels if channel.name == name), None)
    if channel is None:
        return _Wrong("channel", name) if name and manifest.channels else None
    if subscription.starting_csv and channel.entries and subscription.starting_csv not in channel.entries:
        return _Wrong("startingCSV", subscription.starting_csv)
    return None


def _packages(view: View, subscription: Subscription) -> list[str]:
    manifests = view.all(PackageManifest, subscription.catalog.namespace)
    return [manifest.package for manifest in manifests if manifest.catalog == subscription.catalog]


def _symptom(view: View, subscription: Subscription, wrong: _Wrong) -> Symptom:
    key, package = subscription.catalog, subscription.package
    catalog = view.get(CatalogSource, key)
    if catalog and not visible_catalogs(subscription, [catalog]):
        why = "which its namespace cannot see: a catalog serves only its own namespace, unless that is the global one"
    elif catalog and (group := excluding_group(view, subscription)):
        why = f"which is global, and OperatorGroup {group.name} excludes global catalogs"
    elif catalog:
        why = "which offers no operators"
    elif view.absent(key) or reported_source_state(subscription) == "missing":
        why = "which does not exist"
    else:
        why = "which is missing, empty or out of its sight"
    channel = f"channel {subscription.channel}" if subscription.channel else "the default channel"
    names = {
        "catalog": f"catalog {key.path}, {why}",
        "package": f"package {wrong.value}, which catalog {key.path} does not have",
        "channel": f"channel {wrong.value}, which package {package} does not have in catalog {key.path}",
        "startingCSV": f"startingCSV {wrong.value}, which is not in {channel} of package {package}",
        "": f"{channel} of package {package} in catalog {key.path}, where the resolver finds no operator",
    }
    advice, remedies = _fix(view, subscription, wrong)
    runs = subscription.installed_csv and not view.absent(subscription.csv_keys[0])
    return Symptom(
        subscription.ref,
        f"Subscription {subscription.name} names {names[wrong.what]}.",
        evidence=lines(
            f"It asks for {channel} of package {package} from catalog {key.path}.",
            *_what_exists(view, subscription, wrong),
            runs and f"{subscription.installed_csv} stays installed, and gets no upgrade.",
        ),
        related=(catalog.ref,) if catalog else (Ref(key),) if key.name else (),
        facts=Facts(subscription=subscription.key, catalog=key, not_in_catalog=wrong.what),
        remedies=remedies,
        advice=advice,
        original=wrong.original,
        badge=f"no such {wrong.what or 'operator'}",
        since=wrong.since,
        grace=wrong.grace,
        # Old OLM takes a dead catalog for an empty one.
        unless=(Cause(key, (codes.CATALOG_UNREACHABLE,)),) if catalog and wrong.what in ("catalog", "") else (),
    )


def _fix(view: View, subscription: Subscription, wrong: _Wrong) -> tuple[str, tuple[str, ...]]:
    """The advice, and the remedies."""
    if wrong.what == "channel" and (manifest := manifest_of(view, subscription)) and manifest.channels:
        # Only a channel that has the installed version is sure to lead on from it.
        keeping = [channel.name for channel in manifest.channels if subscription.installed_csv in channel.entries]
        wanted = " or ".join(keeping[:3]) or manifest.default_channel or manifest.channels[0].name
        return f"Set its spec.channel to one that exists, such as {wanted}.", ("change-subscription",)
    if wrong.what in ("channel", "startingCSV"):
        return f"Correct its {_FIELDS[wrong.what]}.", ("change-subscription",)
    catalog, package = view.get(CatalogSource, subscription.catalog), subscription.package
    if catalog and not visible_catalogs(subscription, [catalog]):
        seen = sorted({key.namespace for key, _ in subscription.catalog_health} - {subscription.namespace})
        shared = f"OLM's global namespace{f', {seen[0]}' if seen else ''}"
        advice = f"Move CatalogSource {catalog.name} to {place(subscription.namespace)}, or to {shared}"
        return f"{advice}, and set spec.sourceNamespace to match.", ("copy-catalog",)
    if catalog and (group := excluding_group(view, subscription)):
        advice = f"Remove the annotation {EXCLUDE_GLOBAL_CATALOGS} from OperatorGroup {group.name}"
        return f"{advice}, or create the catalog in {place(subscription.namespace)}.", ()
    visible = (found.key for found in visible_catalogs(subscription, view.all(CatalogSource)))
    others = [
        key for key in visible if key != subscription.catalog and view.find(PackageManifest.key_for(key, package))
    ]
    if others:
        advice = f"Set its spec.source to {others[0].name} and spec.sourceNamespace to {others[0].namespace}"
    elif wrong.what == "package" and subscription.installed_csv:
        advice = f"The catalog has dropped the package. Point spec.source at a catalog that has {package}"
    elif wrong.what == "package" and (close := get_close_matches(package[:100], _packages(view, subscription), n=1)):
        advice = f"If you meant {close[0]}, set its spec.name to that"
    else:
        advice = f"Correct its {_FIELDS[wrong.what]}"
    kept = ", which leaves the operator running" if subscription.installed_csv else ""
    remedies = ("change-subscription", "delete-subscription") if others else ("delete-subscription",)
    return f"{advice}. Or delete Subscription {subscription.name}{kept}.", remedies


def _what_exists(view: View, subscription: Subscription, wrong: _Wrong) -> Iterator[str]:
    read = [catalog.key for catalog in visible_catalogs(subscription, view.all(CatalogSource))]
    catalogs = sorted({*read, *(key for key, _ in subscription.catalog_health)})
    manifests = {
        key: manifest
        for key in catalogs
        if (manifest := view.get(PackageManifest, PackageManifest.key_for(key, subscription.package)))
    }
    own = view.get(PackageManifest, PackageManifest.key_for(subscription.catalog, subscription.package))
    if wrong.what == "catalog":
        yield from choices("Catalogs that it can see", subscription.catalog.path, [k.path for k in catalogs])
    elif wrong.what == "package":
        yield from choices("Packages in that catalog", wrong.value, _packages(view, subscription))
    elif own and wrong.what == "startingCSV":
        name = subscription.channel or own.default_channel
        versions = [
            csv for channel in own.channels if channel.name == name for csv in channel.entries or [channel.head]
        ]
        yield from choices("Known in that channel", wrong.value, versions)
    elif own:
        yield from choices("Its channels", wrong.value, [channel.name for channel in own.channels])
        yield f"The default channel is {own.default_channel or 'not set'}."
    else:
        yield "The package's PackageManifest was not read, so what it offers is not known."
    if wrong.what in ("catalog", "package") and manifests:
        yield f"Package {subscription.package} is in {listing(key.path for key in manifests)}."

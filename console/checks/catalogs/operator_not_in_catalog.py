from collections.abc import Iterator
from typing import NamedTuple

from console.analysis import timeouts
from console.analysis.catalogs import excluding_group, reported_source_state, visible_catalogs
from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import resolutions_in
from console.analysis.timeouts import RACE
from console.analysis.wording import lines
from console.checks.catalogs.alternatives import FIELDS, fix_for, packages_in_catalog, what_exists
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.catalogs import CatalogSource, PackageManifest
from console.model.facts import Facts, NotInCatalog
from console.model.record import Ref
from console.model.subscription import Subscription
from console.state.view import View


class _Wrong(NamedTuple):
    what: NotInCatalog
    value: str
    original: str = ""
    since: float | None = None
    grace: float = RACE
    withdrawn: bool = False  # The catalog lists it, with the property olm.deprecated.


@check(
    codes.OPERATOR_NOT_IN_CATALOG,
    title="A Subscription names a catalog, package, channel or version that does not exist",
    meaning="OLM finds nothing to install for this Subscription, and so it installs and upgrades nothing for the other "
    "Subscriptions in the namespace either. The cause is a typing error, or a catalog that has dropped an old channel "
    "or version, which often happens with a cluster upgrade.",
    not_when="The catalog exists but does not answer, or the Subscription only repeats the failure of another "
    "Subscription in its namespace.",
    fix="Change the Subscription to a catalog and channel that exist (change-subscription), or delete it "
    "(delete-subscription). If the catalog is in a namespace that the Subscription cannot use, copy it to one that it "
    "can (copy-catalog).",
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
    for resolution in resolutions_in(view, namespace):
        for request in resolution.error.requests:
            pinned = namespace.subscriptions.get(request.subscription)
            if pinned and pinned.starting_csv == request.bundle and request.bundle in resolution.error.withdrawn:
                said[pinned.name] = _Wrong(
                    "startingCSV", request.bundle, resolution.message, resolution.since, withdrawn=True
                )
    for subscription in namespace.subscriptions.values():
        resolvers = said.pop(subscription.name, None)
        if wrong := (resolvers if resolvers and resolvers.what else _by_state(view, subscription) or resolvers):
            yield _symptom(view, subscription, wrong)
    for name, wrong in said.items():
        yield Symptom(
            namespace.ref(kinds.SUBSCRIPTION, name),
            f"OLM finds no {wrong.what or 'operator'} {wrong.value or 'at all'} for Subscription {name}.",
            evidence=("That Subscription was not read. Another Subscription in the namespace reports its failure.",),
            advice=f"Correct its {FIELDS[wrong.what]}.",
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
        lacking = view.absent(key) and packages_in_catalog(view, subscription)
        return _Wrong("package", subscription.package) if lacking else None
    name = subscription.channel or manifest.default_channel
    if (channel := manifest.channel(name)) is None:
        return _Wrong("channel", name) if name and manifest.channels else None
    if subscription.starting_csv and channel.entries and subscription.starting_csv not in channel.entries:
        return _Wrong("startingCSV", subscription.starting_csv)
    return None


def _symptom(view: View, subscription: Subscription, wrong: _Wrong) -> Symptom:
    key, package = subscription.catalog, subscription.package
    catalog = view.get(CatalogSource, key)
    if catalog and not visible_catalogs(subscription, [catalog]):
        why = "which its namespace cannot see. A catalog serves only its own namespace, unless that is the global one"
    elif catalog and (group := excluding_group(view, subscription)):
        why = f"which is global, and OperatorGroup {group.name} excludes global catalogs"
    elif catalog:
        why = "which offers no operators"
    elif view.absent(key) or reported_source_state(subscription) == "missing":
        why = "which does not exist"
    else:
        why = "which is missing, empty, or in a namespace that the Subscription cannot use"
    channel = f"channel {subscription.channel}" if subscription.channel else "the default channel"
    names = {
        "catalog": f"catalog {key.path}, {why}",
        "package": f"package {wrong.value}, which catalog {key.path} does not have",
        "channel": f"channel {wrong.value}, which package {package} does not have in catalog {key.path}",
        "startingCSV": f"startingCSV {wrong.value}, which the catalog has withdrawn as deprecated"
        if wrong.withdrawn
        else f"startingCSV {wrong.value}, which is not in {channel} of package {package}",
        "": f"{channel} of package {package} in catalog {key.path}, where OLM finds no operator",
    }
    advice, remedies = fix_for(view, subscription, wrong.what)
    runs = subscription.installed_csv and not view.absent(subscription.csv_keys[0])
    return Symptom(
        subscription.ref,
        f"Subscription {subscription.name} names {names[wrong.what]}.",
        evidence=lines(
            f"The Subscription asks for {channel} of package {package} from catalog {key.path}.",
            *what_exists(view, subscription, wrong.what, wrong.value),
            runs and f"{subscription.installed_csv} stays installed, but gets no upgrades.",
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

"""The desired state for installing one package."""

from console.analysis.resolver_input import subscribed_operator
from console.desired.state import DesiredState
from console.desired.validation import desired_state
from console.engine.documents import named_document
from console.engine.refusal import NothingToDo, Refused
from console.model import kinds, names
from console.model.catalogs import CatalogSource
from console.model.commands import olmconsole
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.model.manifests import Manifest
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.catalog import VisibleCatalog
from console.operations.operations import Operations
from console.session.catalogs import GivenCatalog, stand_in
from console.session.fresh import FreshView
from console.session.session import Session
from console.upgrades.offers import Offer, offers_given, offers_on_cluster


def for_install(
    operations: Operations,
    package: str,
    namespace: str,
    *,
    channel: str = "",
    to: str = "",
    catalog: str = "",
    approval: str = "",
) -> DesiredState:
    """`catalog` is a CatalogSource's name, with or without its namespace. Raises NothingToDo if it is installed."""
    view = FreshView(operations.session).partial
    present = next((found for found in view.all(Subscription, namespace) if found.package == package), None)
    is_held = present and names.WAS_AUTOMATIC in present.meta.labels
    if present and not is_held and all(journal.plan.subject != present.key for journal in operations.unfinished()):
        _refuse_if_installed(present, to, channel, view)
    offer = _offer(operations, package, namespace, catalog or (present.catalog.path if present else ""))
    source = Key(kinds.CATALOG_SOURCE, *offer.catalog.split("/", 1))
    csv, version = _csv_named(to, package, source, view) if to else ("", "")
    having = (offered.name for offered in offer.channels if version in offered.versions)
    spec = {
        "name": package,
        "channel": channel or next(having, offer.default_channel),
        "source": source.name,
        "sourceNamespace": source.namespace,
        "startingCSV": csv,
        "installPlanApproval": approval or ("Manual" if to else ""),
    }
    key = present.key if present else Key(kinds.SUBSCRIPTION, namespace, package.lower())
    return desired_state([Manifest(named_document(key) | {"spec": spec})], namespace)._replace(is_complete=False)


def _refuse_if_installed(present: Subscription, to: str, channel: str, view: FreshView) -> None:
    if (installed := subscribed_operator(view, present).installed) is None:
        return
    if channel not in ("", present.channel):
        change = olmconsole("set", present.name, "-n", present.namespace, "--channel", channel)
        raise Refused(f"{present.key} exists, and does not follow channel {channel}.", "To change that, run:", change)
    if to.removeprefix("v") in ("", installed.version) or to == installed.name:
        raise NothingToDo(f"{present.key} has already installed {installed.name}.")
    upgrade = olmconsole("upgrade", present.name, "-n", present.namespace, "--to", to)
    raise Refused(f"{present.key} has already installed {installed.name}.", "To change its version, run:", upgrade)


def _offer(operations: Operations, package: str, namespace: str, catalog: str) -> Offer:
    found = offers_on_cluster(operations.session, namespace, package)
    # Only a CatalogSource has a namespace in its path.
    offers = [offer for offer in found.offers if offer.package == package and "/" in offer.catalog]
    offers = offers or _offers_in_files(operations.session, package, catalog)
    chosen = [offer for offer in offers if catalog in ("", offer.catalog, offer.catalog.partition("/")[2])]
    if len(chosen) == 1:
        return chosen[0]
    if offers:
        catalogs = listing(offer.catalog for offer in offers)
        unusable = "" if chosen else f"Namespace {namespace} cannot get package {package} from catalog {catalog}. "
        raise CannotProceed(f"{unusable}Package {package} is in {catalogs}.", "Choose the catalog with --source.")
    similar = listing(dict.fromkeys(offer.package for offer in found.offers if offer.package != package))
    hint = f"Similar packages are {similar}." if similar else "`olmconsole search` lists the packages."
    problem = f"No CatalogSource that namespace {namespace} can use has a package {package}."
    raise CannotProceed(" ".join((problem, *found.unsearched)), hint)


def _offers_in_files(session: Session, package: str, catalog: str) -> list[Offer]:
    """A dump may lack the CatalogSources that --catalog stands for. Its Subscriptions and the options name them."""
    view = FreshView(session).partial
    if view.live or view.all(CatalogSource):
        return []
    paths = {catalog, *(source for source, _ in session.given_catalogs)}
    paths |= {subscription.catalog.path for subscription in view.all(Subscription)}
    keys = (Key(kinds.CATALOG_SOURCE, *path.split("/", 1)) for path in sorted(paths) if "/" in path)
    given = [GivenCatalog(key.path, content) for key in keys if (content := stand_in(session.given_catalogs, key))]
    return [offer for offer in offers_given(given, package).offers if offer.package == package]


def _csv_named(to: str, package: str, source: Key, view: FreshView) -> tuple[str, str]:
    """Returns the name and the version of the CSV that `to` stands for."""
    bundles = view.catalogs(VisibleCatalog(source, view.get(CatalogSource, source))).packages[package].bundles
    for bundle in bundles.values():
        if to == bundle.name or to.removeprefix("v") == bundle.version:
            return bundle.name, bundle.version
    versions = listing((bundle.title for bundle in bundles.values()), 20)
    raise CannotProceed(f"Package {package} has no version {to} in {source}.", f"Available versions: {versions}.")

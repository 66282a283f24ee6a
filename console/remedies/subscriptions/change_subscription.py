from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from console.analysis.catalogs import global_namespaces
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch
from console.model import codes, kinds
from console.model.catalogs import CatalogSource, Channel, PackageManifest
from console.model.commands import kubectl
from console.model.facts import NotInCatalog
from console.model.fields import Json
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import what_follows

_UNCHECKED = "Could not read the catalog's packages, so this change was not checked against the catalog. Continue?"


class Edit(NamedTuple):
    name: str
    about: str
    spec: Json


@remedy(
    "change-subscription",
    title="Change the Subscription to a channel, catalog or version that exists",
    changes="Sets the Subscription's channel, source or startingCSV to a value that the catalogs offer. If there are "
    "several options, or the operator is already installed, you choose. The package is never changed.",
    fixes=(codes.OPERATOR_NOT_IN_CATALOG,),
    permissions=(requires("patch", kinds.SUBSCRIPTION),),
)
def change_subscription(case: Case) -> Plan:
    view = case.view
    subscription = existing(view, Subscription, case.finding.object.key)
    namespaces = sorted({subscription.namespace, *global_namespaces(subscription)})
    catalogs = [catalog.key for namespace in namespaces for catalog in view.partial.all(CatalogSource, namespace)]
    # While the packages API starts, it answers with nothing.
    blind = not view.all_if_readable(PackageManifest, subscription.catalog.namespace)
    if blind:
        found = _blind_edits(subscription, case.finding.facts.not_in_catalog, catalogs)
    else:
        keys = (PackageManifest.key_for(key, subscription.package) for key in catalogs or [subscription.catalog])
        found = _edits(subscription, [offer for key in keys if (offer := view.partial.get(PackageManifest, key))])
    edits = {edit.name: edit for edit in found}
    if not edits:
        packages = kubectl("get", "packagemanifests", "-n", subscription.namespace)
        raise Refused(
            f"Could not find a catalog that offers package {subscription.package}.",
            "Compare the Subscription's spec with the output of:",
            packages,
        )
    options = {name: edit.about for name, edit in edits.items()}
    # For an operator that runs, another channel or catalog can start an upgrade.
    only = next(iter(edits)) if len(edits) == 1 and not (case.choice or subscription.installed_csv) else ""
    edit = edits[only or case.choose(f"What should Subscription {subscription.name} use?", options)]

    elsewhere = "Another catalog may have a different publisher and different support terms."
    return Plan(
        summary=f"Change Subscription {subscription.name} to {edit.about}. "
        f"{what_follows(view, subscription.namespace)}",
        steps=(
            Patch.of(view.document_of(subscription), {"spec": edit.spec}, "OLM resolves again when the spec changes."),
        ),
        warnings=(*([elsewhere] if "source" in edit.spec else []), *revert_warnings(view, subscription)),
        questions=(_UNCHECKED,) if blind else (),
        irreversible=("Undo does not remove what OLM installs after this change.",),
        lasting_fix=CHANGE_THE_SOURCE,
    )


def _edits(subscription: Subscription, offers: list[PackageManifest]) -> Iterator[Edit]:
    """Yield the smallest changes that can help: to the version, or else the channel, or else the catalog."""
    own = next((offer for offer in offers if offer.catalog == subscription.catalog), None)
    if own and (channel := own.channel(subscription.channel)):
        yield from _versions(subscription, channel)
    elif own:
        yield from (_move(subscription, own, other, other.name) for other in _likeliest_first(subscription, own))
    else:
        for offer in offers:
            same = offer.channel(subscription.channel)
            for candidate in [same] if same else _likeliest_first(subscription, offer):
                catalog = _short_name(offer.catalog, [other.catalog for other in offers])
                yield _move(subscription, offer, candidate, catalog if same else f"{catalog}/{candidate.name}")


def _likeliest_first(subscription: Subscription, offer: PackageManifest) -> list[Channel]:
    return sorted(offer.channels, key=lambda channel: -SequenceMatcher(a=subscription.channel, b=channel.name).ratio())


def _short_name(catalog: Key, among: list[Key]) -> str:
    return catalog.name if sum(candidate.name == catalog.name for candidate in among) == 1 else catalog.path


def _versions(subscription: Subscription, channel: Channel) -> Iterator[Edit]:
    if not subscription.starting_csv or subscription.starting_csv in (channel.head, *channel.entries):
        raise Refused(
            f"Catalog {subscription.catalog.name} now offers what Subscription {subscription.name} asks for.",
            *CHECK_AGAIN,
        )
    yield Edit(
        "latest",
        f"the latest version in channel {channel.name} ({channel.head}), with no startingCSV",
        {"startingCSV": None},
    )
    yield from (
        Edit(name, f"start from {name}", {"startingCSV": name}) for name in channel.entries if name != channel.head
    )


def _move(subscription: Subscription, offer: PackageManifest, channel: Channel, name: str) -> Edit:
    spec: Json = {} if offer.channel(subscription.channel) == channel else {"channel": channel.name}
    notes = [*(["the default"] if channel.name == offer.default_channel else []), f"latest version {channel.head}"]
    if offer.catalog != subscription.catalog:
        spec |= _source(offer.catalog)
    if subscription.starting_csv and channel.entries and subscription.starting_csv not in channel.entries:
        spec["startingCSV"] = None
    if subscription.installed_csv and channel.entries and subscription.installed_csv not in channel.entries:
        notes.append(f"does not contain the installed {subscription.installed_csv}")
    return Edit(name, f"channel {channel.name} of {offer.catalog.name} ({', '.join(notes)})", spec)


def _source(catalog: Key) -> Json:
    return {"source": catalog.name, "sourceNamespace": catalog.namespace}


def _blind_edits(subscription: Subscription, at_fault: NotInCatalog, catalogs: list[Key]) -> Iterator[Edit]:
    """Yield the changes that can be offered without reading the catalog, to the field that is at fault."""
    if at_fault == "startingCSV":
        yield Edit("latest", "the latest version in its channel, with no startingCSV", {"startingCSV": None})
    elif at_fault == "channel" and subscription.channel:
        yield Edit("default-channel", "the package's default channel", {"channel": None})
    elif at_fault == "catalog":
        namesakes = (key for key in catalogs if key.name == subscription.catalog.name and key != subscription.catalog)
        yield from (Edit(key.path, f"catalog {key.path}", _source(key)) for key in namesakes)

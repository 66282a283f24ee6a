"""The inventory's columns. Each function returns an operator's cell in one column."""

from typing import NamedTuple

from console.analysis.approval import awaits_approval, manual_neighbours
from console.analysis.deprecation import deprecation_notices
from console.analysis.namespaces import OperatorNamespace
from console.analysis.openshift import Minor, blocks, highest_allowed, invalid_limit
from console.analysis.plans import CurrentPlan
from console.model import kinds
from console.model.catalogs import PackageManifest
from console.model.csv import Csv
from console.model.events import Read
from console.model.record import Conditioned
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.view import View
from console.upgrades.facts import OperatorFacts
from console.upgrades.status import Level


class Cell(NamedTuple):
    text: str
    level: Level = "plain"
    detail: str = ""


NONE = Cell("none")
NOT_APPLICABLE = Cell("–")


def not_read(what: str) -> Cell:
    return Cell("not read", "unknown", f"{what} was not read.")


def status(facts: OperatorFacts) -> Cell:
    level = facts.status.level
    return Cell(facts.status.words, "attention" if facts.has_warning and level != "blocking" else level, facts.reason)


def waiting(facts: OperatorFacts) -> Cell:
    """Return the version that OLM has chosen and has not installed yet."""
    return Cell(facts.pending, detail="OLM installs this version next.") if facts.pending else NOT_APPLICABLE


def installed_csv(csv: Csv) -> Cell:
    version = csv.version or csv.name
    if csv.phase == "Succeeded":
        return Cell(version, detail=f"{csv.name} has succeeded.")
    phase = csv.phase or "no phase"
    if phase == "Failed":
        return Cell(f"{version} ({phase})", "attention", f"{csv.name} has failed. Fix that before you upgrade.")
    return Cell(f"{version} ({phase})", detail=f"{csv.name} has not succeeded yet.")


def installed(view: View, subscription: Subscription, csv: Csv | None) -> Cell:
    name = subscription.installed_csv
    if csv:
        return installed_csv(csv)
    if not name:
        return Cell("none", detail="The Subscription has not installed anything yet.")
    if view.absent(subscription.csv_keys[0]):
        return Cell("missing", "attention", f"{name} no longer exists.")
    return Cell(name, "unknown", "The Subscription names this CSV, but the CSV was not read.")


def channel(subscription: Subscription, manifest: PackageManifest | None) -> Cell:
    default = manifest.default_channel if manifest else ""
    text = subscription.channel or (f"{default} (default)" if default else "(default)")
    others = [other.name for other in manifest.channels if other.name != subscription.channel] if manifest else []
    also = f" Its other channels: {listing(others, most=8)}." if others and subscription.channel else ""
    return Cell(text, detail=f"From catalog {subscription.catalog.path}.{also}")


def latest_on_route(facts: OperatorFacts) -> Cell | None:
    if not (facts.route and (head := facts.route.head)):
        return None
    if head.name == facts.csv:
        return Cell("up to date", detail="It is the latest version in its catalog.")
    return Cell(head.title, detail=f"{head.name} is the latest version. {facts.reason}")


def available(subscription: Subscription, manifest: PackageManifest | None, facts: OperatorFacts) -> Cell:
    if manifest is None:
        if known := latest_on_route(facts):
            return known
        if facts.pending:
            return Cell(facts.pending, detail="This is the next version. There may be later ones.")
        return Cell("not read", "unknown", "No PackageManifest for this package and catalog was read.")
    newer = f" Channel {facts.newer_channel} has version {facts.newer_channel_version}." if facts.newer_channel else ""
    followed = manifest.channel(subscription.channel)
    if followed is None:
        return Cell("channel gone", "blocking", f"The catalog has no channel {facts.channel} for this package.{newer}")
    if followed.head != subscription.installed_csv:
        detail = f"{followed.head} is the latest version in channel {followed.name}. {facts.reason}{newer}"
        return Cell(facts.latest or followed.head, detail=detail)
    text = f"up to date ({facts.newer_channel}: {facts.newer_channel_version})" if newer else "up to date"
    return Cell(text, detail=f"It is the latest version in channel {followed.name}.{newer}")


def approval(view: View, namespace: OperatorNamespace, subscription: Subscription) -> Cell:
    if subscription.manual:
        return Cell("Manual", detail="Every InstallPlan in this namespace waits for approval.")
    if neighbours := manual_neighbours(namespace, subscription):
        detail = f"It is Automatic, but OLM treats the whole namespace as Manual because of {listing(neighbours)}."
        return Cell("Manual (inherited)", detail=detail)
    if not view.is_complete(kinds.SUBSCRIPTION, namespace.name):
        return Cell("Automatic", "unknown", "Other Subscriptions here were not read. If one is Manual, so is this one.")
    return Cell("Automatic")


def pending(view: View, subscription: Subscription, current: CurrentPlan) -> Cell:
    plan, brings = current.plan, f"{current.name} installs {listing(current.csv_names, most=20)}."
    if plan and subscription.installed_csv and subscription.current_csv not in plan.csv_names:
        return NONE  # The InstallPlan is for another Subscription in this namespace.
    if awaits_approval(current):
        return Cell("awaits approval", detail=brings)
    if plan.phase == "Failed" if plan else subscription.raised("InstallPlanFailed"):
        return Cell("failed", "blocking", brings)
    if plan and plan.phase != "Complete":
        return Cell((plan.phase or "new").lower(), detail=brings)
    if plan or not subscription.plan or subscription.current_csv == subscription.installed_csv:
        return NONE
    if view.absent(subscription.plan.key):
        return Cell("missing", "blocking", f"{current.name} no longer exists.")
    return not_read(current.name)


def deprecation(record: Conditioned) -> Cell:
    if notices := deprecation_notices(record):
        texts = dict.fromkeys(notice.text for notice in notices)
        return Cell(listing(notice.part for notice in notices), "attention", " ".join(texts))
    return Cell("none", detail="OLM reports no deprecation. Older OLM releases never report any.")


def cluster_upgrade(view: View, csv: Csv | None, target: Minor | None) -> Cell:
    if target is None and view.status(kinds.CLUSTER_VERSION) is Read.NOT_INSTALLED:
        return NOT_APPLICABLE
    if csv is None:
        return not_read("Its CSV")
    highest = highest_allowed(csv)
    if invalid := invalid_limit(csv.max_openshift_versions):
        detail = f"Its olm.maxOpenShiftVersion {invalid}, which blocks every upgrade of OpenShift."
        return Cell(f"blocks {target}", "blocking", detail) if target else Cell("invalid limit", "unknown", detail)
    if highest is None:
        return Cell("no limit", detail="It sets no olm.maxOpenShiftVersion.")
    if target is None:
        return Cell(f"up to {highest}", "unknown", "The cluster's version was not read.")
    if blocks(csv, target):
        return Cell(f"blocks {target}", "blocking", f"It allows OpenShift up to {highest}.")
    return Cell(f"up to {highest}", detail=f"It allows {target}.")

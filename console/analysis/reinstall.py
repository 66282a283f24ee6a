"""What a reinstall takes in, and what rules it out. A check asks before it offers one, and pre-flight asks again."""

from collections.abc import Iterator, Sequence

from console.analysis.catalogs import followed_channel, manifest_of
from console.analysis.packages import is_of_package
from console.analysis.pods import first_problem
from console.analysis.requirements import service_accounts
from console.analysis.resolvable import FIX_FIRST, Obstacle, resolution_obstacles
from console.analysis.unfinished import unfinished_reinstall
from console.model import codes, kinds, names
from console.model.commands import olmconsole
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.subscription import Subscription
from console.model.text import listing
from console.model.workloads import Deployment, Pod
from console.olm.bundle import Bundle, as_it_runs, depends_on
from console.olm.v0.targets import supports
from console.state.view import View

_WITHOUT_REINSTALL = "You can relink the Subscription or change its channel without a reinstall."


def family_of(view: View, subscription: Subscription) -> list[Subscription]:
    """With the Subscriptions that it owns, each parent before its children."""
    family, neighbours = [subscription], view.all(Subscription, subscription.namespace)
    for parent in family:
        known = {member.key for member in family}
        family += [
            child
            for child in neighbours
            if child.key not in known and any(owner.known and owner.key == parent.key for owner in child.meta.owners)
        ]
    return family


def csvs_of(view: View, subscription: Subscription) -> list[Csv]:
    """Oldest first: two in an upgrade, none if it is gone."""
    present = view.all(Csv, subscription.namespace)
    own = (csv for csv in present if csv.key in subscription.csv_keys or is_of_package(csv, subscription.package))
    return sorted(own, key=lambda csv: csv.sort_version)


def running_csv(view: View, subscription: Subscription) -> str:
    """In an upgrade, the newest that has taken a Deployment over: going back from that would be a downgrade."""
    csvs = csvs_of(view, subscription)
    for csv in reversed(csvs):
        if csv.phase in ("Installing", "Succeeded") or view.owned_by(Deployment, csv.key):
            return csv.name
    return csvs[0].name if csvs else subscription.installed_csv or subscription.current_csv


def dependents_of(view: View, subscription: Subscription) -> list[Csv]:
    """The other operators in the namespace that require its package, or something that it provides."""
    own = csvs_of(view, subscription)
    providers = [Bundle("", subscription.package), *(as_it_runs(csv, subscription.package) for csv in own)]
    others = (csv for csv in view.all(Csv, subscription.namespace) if csv not in own)
    return [csv for csv in others if any(depends_on(as_it_runs(csv), provider) for provider in providers)]


def dance_obstacle(view: View, subscription: Subscription) -> Obstacle | None:
    """The first reason, among what was read, why a reinstall at the same version would fail or not help."""
    family = family_of(view, subscription)
    obstacles = (
        *deletion_obstacles(view, family),
        *resolution_obstacles(view, family),
        *(obstacle for member in family for obstacle in same_version_obstacles(view, member)),
    )
    return next(iter(obstacles), None)


def deletion_obstacles(view: View, family: Sequence[Subscription]) -> Iterator[Obstacle]:
    """Why these Subscriptions and their CSVs must not be deleted, whatever is to follow."""
    namespace = family[0].namespace
    if unfinished := unfinished_reinstall(view, namespace):
        cause = f"Another repair is running in namespace {namespace}, or has stopped halfway: {unfinished.what}."
        yield Obstacle(cause, "To see its state, run:", (olmconsole("check", "-n", namespace),))
    for subscription in family:
        csvs = csvs_of(view, subscription)
        for key in subscription.csv_keys:
            if (copy := view.get(Csv, key)) and copy.is_copy:
                cause = (
                    f"{subscription.key} points to a copy of CSV {copy.name}, which is installed in "
                    f"{copy.original_namespace}."
                )
                yield Obstacle(cause, "Delete this Subscription, or use the Subscription in that namespace.")
        for other in view.all(Subscription, namespace):
            shared = other.package == subscription.package or any(csv.key in other.csv_keys for csv in csvs)
            if shared and other.key != subscription.key:
                cause = (
                    f"Subscriptions {subscription.name} and {other.name} are both for package {subscription.package}."
                )
                yield Obstacle(cause, "Delete one of them first:", (olmconsole("fix", codes.SUBSCRIPTION_DUPLICATE),))
        for csv in csvs:
            if foreign := [finalizer for finalizer in csv.meta.finalizers if finalizer != names.CSV_FINALIZER]:
                cause = f"{csv.key} has the finalizer {listing(foreign)}, which may block its deletion."
                yield Obstacle(cause, "Find the controller that removes this finalizer, and check that it is running.")


def same_version_obstacles(view: View, subscription: Subscription) -> Iterator[Obstacle]:
    if not (name := running_csv(view, subscription)):
        cause = f"{subscription.key} has never installed anything, so there is nothing to reinstall."
        yield Obstacle(cause, "To find out why, run:", (olmconsole("check", "-n", subscription.namespace),))
        return
    for csv in csvs_of(view, subscription):
        yield from _pods(view, csv)
        if csv.name == name:
            yield from install_obstacles(view, csv)
            yield from _shared_service_account(view, csv)
    package, channel = manifest_of(view, subscription), followed_channel(view, subscription)
    where = f"channel {subscription.channel or '(default)'} of {subscription.catalog}"
    if package and channel is None:
        has = listing(offered.name for offered in package.channels)
        yield Obstacle(
            f"There is no {where}, so {name} could not be reinstalled. The channels are {has}.", _WITHOUT_REINSTALL
        )
    elif channel and channel.entries and name not in (channel.head, *channel.entries):
        has = listing(channel.entries)
        yield Obstacle(
            f"{name} is no longer in {where}, so it could not be reinstalled. The channel has {has}.",
            _WITHOUT_REINSTALL,
        )


def install_obstacles(view: View, csv: Csv) -> Iterator[Obstacle]:
    """Why OLM would not install this CSV, or not this one alone."""
    for group in view.all(OperatorGroup, csv.namespace):
        if group.resolved and csv.install_modes and not supports(csv.install_modes, csv.namespace, group.resolved):
            yield Obstacle(
                f"{csv.name} does not support the target namespaces of {group.key}.", "Change the targets first."
            )
    provided = {crd for provider in (csv, *view.all(Csv, csv.namespace)) for crd in provider.owned_crds}
    if (unprovided := sorted(set(csv.required_crds) - provided)) and view.is_complete(kinds.CSV, csv.namespace):
        cause = f"{csv.name} requires {listing(unprovided)}, which no operator in {csv.namespace} provides."
        yield Obstacle(f"{cause} OLM would have to install one as well, or would fail.", "Install that operator first.")


def _pods(view: View, csv: Csv) -> Iterator[Obstacle]:
    """A crash may come from missing permissions, which a dance restores. These causes it cannot touch."""
    for declared in csv.deployments:
        pods = (pod for pod in view.all(Pod, csv.namespace) if pod.name.startswith(declared.name[:40]))
        problem = first_problem((pod for pod in pods if declared.selector.matches(pod.meta.labels)), view)
        if problem and problem.kind in ("pull", "memory", "schedule"):
            cause = f"Pod {problem.pod.name} {problem.what}, and a reinstall would not change that."
            yield Obstacle(" ".join((cause, *problem.evidence)), problem.advice)


def _shared_service_account(view: View, csv: Csv) -> Iterator[Obstacle]:
    """OLM lets a CSV use only an account that it owns, or that no CSV does."""
    present = view.all(Csv, csv.namespace)
    others = [other for other in present if other.name not in (csv.name, csv.replaces) and other.replaces != csv.name]
    for requirement in csv.requirements:
        if requirement.kind != kinds.SERVICE_ACCOUNT or requirement.status != "PresentNotSatisfied":
            continue
        users = [other.name for other in others if requirement.name in service_accounts(other)]
        if users and not requirement.unsatisfied:
            account = Key(kinds.SERVICE_ACCOUNT, csv.namespace, requirement.name)
            cause = (
                f"{csv.name} shares {account} with {listing(users)}, so a reinstall would only break the "
                "other operator."
            )
            yield Obstacle(cause, FIX_FIRST, (olmconsole("check", "-n", csv.namespace),))


def offer_dance(view: View, subscription: Subscription | None) -> tuple[str, ...]:
    """For a check's remedies."""
    return ("dance",) if subscription and dance_obstacle(view, subscription) is None else ()

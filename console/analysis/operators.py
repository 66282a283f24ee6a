"""For one operator, from the objects: what should be running, what is, and what stops OLM's next step."""

from enum import StrEnum
from typing import NamedTuple

from console.analysis import phases
from console.analysis.freezes import freezes
from console.analysis.namespaces import OperatorNamespace, operator_namespace
from console.analysis.packages import is_of_package
from console.analysis.pending import is_unapproved
from console.analysis.plans import failure_of
from console.analysis.resolutions import resolutions_in
from console.analysis.rollouts import Rollouts, is_serving, is_settled, replicas
from console.analysis.unpacking import failed_unpacking
from console.analysis.wording import because
from console.model import kinds
from console.model.csv import Csv
from console.model.events import Read, Timing
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.model.workloads import Deployment
from console.olm.v0.copies import component_label
from console.olm.v0.replacement import chain
from console.olm.v0.targets import is_projected
from console.state.view import View


class Health(StrEnum):
    WORKING = "working"  # Even if an upgrade waits for approval, or cannot be resolved.
    PROGRESSING = "progressing"  # OLM or the kubelet has the next step, and nothing is seen to stop it.
    AWAITING_APPROVAL = "awaiting approval"  # Of its first install.
    STUCK = "stuck"
    UNKNOWN = "unknown"  # Its CSV was not read.


class OperatorState(NamedTuple):
    subscription: Subscription | None
    csv: Csv | None  # The one that should be running: in an upgrade, the new one.
    health: Health
    down: bool  # It provably does not run. An old version that still serves counts as running.
    reason: str  # One sentence. Empty if it works.


def operator_state(view: View, key: Key) -> OperatorState | None:
    """By its Subscription or any of its CSVs. None if that was not read, is a copy, or is being deleted."""
    namespace = operator_namespace(view, key.namespace)
    if key.kind == kinds.SUBSCRIPTION:
        subscription = namespace.subscriptions.get(key.name)
        return _state(view, namespace, subscription, csv_of(namespace, subscription)) if subscription else None
    csv = namespace.csvs.get(key.name) if key.kind == kinds.CSV else None
    if csv is None:
        return None
    csv = _newest(namespace, csv)
    return _state(view, namespace, subscription_of(namespace, csv), csv)


def csv_of(namespace: OperatorNamespace, subscription: Subscription) -> Csv | None:
    """A Subscription that was made again is not yet linked to its CSV, so the package counts too."""
    named = [namespace.csvs[key.name] for key in subscription.csv_keys if key.name in namespace.csvs]
    found = named or [csv for csv in namespace.csvs.values() if is_of_package(csv, subscription.package)]
    return _newest(namespace, found[-1]) if found else None


def subscription_of(namespace: OperatorNamespace, csv: Csv) -> Subscription | None:
    claims = (namespace.claims.get(version.name) for version in chain(csv, namespace.csvs))
    of_package = (found for found in namespace.subscriptions.values() if is_of_package(csv, found.package))
    return next(filter(None, claims), None) or next(of_package, None)


def unmanaged_deployments(view: View, subscription: Subscription) -> list[Deployment]:
    """Those of this operator that have outlived their CSV."""
    label = component_label(subscription.package, subscription.namespace)
    return [
        deployment
        for deployment in view.all(Deployment, subscription.namespace)
        if (owner := deployment.labelled_csv)
        and (label in deployment.meta.labels or owner in subscription.csv_keys)
        and not deployment.deleting
        and view.absent(owner)
    ]


def _newest(namespace: OperatorNamespace, csv: Csv) -> Csv:
    for _ in namespace.csvs:  # Bounded, as `replaces` can form a cycle.
        csv = namespace.successors.get(csv.name, csv)
    return csv


def _state(
    view: View, namespace: OperatorNamespace, subscription: Subscription | None, csv: Csv | None
) -> OperatorState:
    failure = failure_of(view, namespace, subscription) if subscription else None
    if csv is None:
        assert subscription is not None
        health, reason = _without_csv(view, namespace, subscription)
        gone = health is not Health.WORKING and _has_no_csv(view, namespace, subscription)
        down = gone and not any(map(is_serving, unmanaged_deployments(view, subscription)))
    else:
        health, reason = _with_csv(view, csv)
        down = _is_down(view, namespace, csv)
        if (
            subscription
            and health is Health.WORKING
            and subscription.current_csv not in ("", csv.name)
            and namespace.is_being_installed(subscription.current_csv)
            and subscription.current_csv != csv.replaces
        ):
            health, reason = Health.PROGRESSING, f"OLM is installing {subscription.current_csv}."
    if failure and health in (Health.PROGRESSING, Health.UNKNOWN):
        health, reason = Health.STUCK, f"{failure.current.name} failed{because(failure.message)}"
    return OperatorState(subscription, csv, health, down, reason)


def _has_no_csv(view: View, namespace: OperatorNamespace, subscription: Subscription) -> bool:
    """A dump of OLM's kinds that holds no CSV at all cannot show that they were listed."""
    if view.status(kinds.CSV, namespace.name) is not Read.NOT_COLLECTED:
        return view.is_complete(kinds.CSV, namespace.name)
    unlinked = any(resolution.error.installed for resolution in resolutions_in(view, namespace))
    return not subscription.installed_csv and not unlinked and view.is_complete(kinds.OPERATOR_GROUP, namespace.name)


def _without_csv(view: View, namespace: OperatorNamespace, subscription: Subscription) -> tuple[Health, str]:
    plan, keys = namespace.plan_of(subscription), subscription.csv_keys
    if any((copy := view.get(Csv, key)) and copy.is_copy for key in keys):
        return Health.WORKING, ""  # It runs in the original's namespace.
    if keys and not view.is_complete(kinds.CSV, namespace.name):
        return Health.UNKNOWN, f"The CSV of {subscription.key} was not read."
    if plan and plan.phase in ("", "Planning", "Installing"):
        return Health.PROGRESSING, f"{plan.key} is still installing."
    if subscription.installed_csv:
        return Health.STUCK, f"CSV {subscription.installed_csv} no longer exists."
    if plan and is_unapproved(plan):
        return Health.AWAITING_APPROVAL, f"{subscription.key} has no CSV until {plan.name} is approved."
    for resolution in resolutions_in(view, namespace):
        return Health.STUCK, f"OLM cannot resolve the Subscriptions in this namespace{because(resolution.message)}"
    if failed_unpacking(view, namespace):
        return Health.STUCK, "OLM cannot unpack a bundle for this namespace."
    for freeze in freezes(view, namespace):
        return Health.STUCK, f"OLM skips this namespace because of {freeze.annotation} on {freeze.object.key}."
    return Health.PROGRESSING, f"{subscription.key} has no {'CSV' if plan else 'InstallPlan'} yet."


def _with_csv(view: View, csv: Csv) -> tuple[Health, str]:
    rollouts, lagging = Rollouts(view), ""
    for declared in csv.deployments:
        key = Key(kinds.DEPLOYMENT, csv.namespace, declared.name)
        if (deployment := view.get(Deployment, key)) is None:
            lagging = f"{key} does not exist." if _is_missing(view, csv, key) else lagging
        elif declared.replicas and not deployment.desired:
            return Health.STUCK, f"{key} is scaled to zero."
        elif is_settled(deployment):
            continue
        elif problem := rollouts.problem(deployment):
            return Health.STUCK, f"The pod of {csv.key} {problem.what}."
        elif refusal := rollouts.refusal(deployment):
            return Health.STUCK, f"The API server refuses to create the pod of {csv.key}{because(refusal.message)}"
        else:
            lagging = replicas(deployment)
    if csv.phase == "Succeeded":
        return (Health.PROGRESSING, lagging) if lagging else (Health.WORKING, "")
    stuck = csv.phase == "Replacing" or (csv.phase == "Failed" and not is_projected(csv))
    return Health.STUCK if stuck else Health.PROGRESSING, phases.describe_phase(csv)


def _is_missing(view: View, csv: Csv, deployment: Key) -> bool:
    """A dump does not say which Deployments it left out, so there a Succeeded CSV is believed."""
    return view.absent(deployment) and (csv.phase != "Succeeded" or view.timing is not Timing.SNAPSHOT)


def _is_down(view: View, namespace: OperatorNamespace, csv: Csv) -> bool:
    """No version of it has all its Deployments serving."""

    def is_unavailable(version: Csv) -> bool:
        wanted = (declared for declared in version.deployments if declared.replicas)
        keys = [Key(kinds.DEPLOYMENT, version.namespace, declared.name) for declared in wanted]
        found = [deployment for key in keys if (deployment := view.get(Deployment, key))]
        if any(_is_missing(view, version, key) for key in keys):
            return True
        if not found:
            return version.phase in ("", "Pending") and not version.replaces and not phases.has_succeeded(version)
        return any(
            not deployment.desired
            or (deployment.has_status and not deployment.available and not is_serving(deployment))
            for deployment in found
        )

    return all(map(is_unavailable, chain(csv, namespace.csvs)))

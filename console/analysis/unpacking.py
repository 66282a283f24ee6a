"""A bundle that does not unpack. Current OLM says so on every Subscription in the namespace, and names no bundle."""

from typing import NamedTuple

from console.analysis.catalogs import followed_channel, is_behind
from console.analysis.namespaces import OperatorNamespace, operator_namespace
from console.analysis.resolutions import raised_at
from console.analysis.timeouts import START
from console.analysis.unpack_jobs import is_blocked, is_bundle_of, unfinished_jobs
from console.model import kinds
from console.model.record import Condition
from console.model.subscription import Subscription
from console.model.workloads import Job
from console.olm.messages import match_error
from console.state.indexes import index
from console.state.view import View, memoized


class Unpacking(NamedTuple):
    condition: Condition
    suspects: list[Subscription]  # Those whose bundle it may be. Empty if the objects contradict the condition.
    affected: list[Subscription]
    since: float | None
    jobs: list[Job]  # Proven to be the suspect's.
    possible_jobs: list[Job]  # Where none is proven: those that nothing rules out.


def reports_pull_failure(message: str) -> bool:
    return match_error("image-pull-failed", message) is not None


def failed_unpacking(view: View, namespace: OperatorNamespace) -> Unpacking | None:
    unpacking = reported_unpacking(view, namespace)
    return unpacking if unpacking and unpacking.suspects else None


@memoized
def reported_unpacking(view: View, namespace: OperatorNamespace) -> Unpacking | None:
    return _unpacking(view, namespace.name)


@memoized
def _failing_jobs(view: View, namespace: str) -> list[Job]:
    return [job for job in unfinished_jobs(view, namespace) if job.raised("Failed") or is_blocked(view, job)]


@memoized
def _unpacking(view: View, name: str) -> Unpacking | None:
    namespace = operator_namespace(view, name)
    raised = [
        (subscription, found)
        for subscription in namespace.subscriptions.values()
        if (found := _condition(subscription))
    ]
    if not raised:
        return None
    affected = [subscription for subscription, _ in raised]
    carrier, condition = max(raised, key=lambda pair: _says_failed(pair[1]))
    places = sorted({subscription.catalog.namespace for subscription in affected})
    failing = [job for place in places for job in _failing_jobs(view, place)]
    if not failing and not _says_failed(condition):
        return None
    since = raised_at(carrier, condition)
    for subscription in sorted(affected, key=lambda subscription: bool(subscription.installed_csv)):
        if own := [job for job in failing if is_bundle_of(view, namespace, subscription, job)]:
            return Unpacking(condition, [subscription], affected, own[0].meta.created or since, own, [])
    # A plan is made only once every bundle is unpacked, so a Job that is older holds nothing up here.
    planned = plan.meta.created or 0 if (plan := namespace.newest_plan()) else 0
    possible = [job for job in failing if (job.meta.created or planned) >= planned and not _is_anothers(view, job)]
    if not _says_failed(condition):
        # OLM says only that it is unpacking, so the Job must have held it up for long.
        possible = [job for job in possible if not job.raised("Failed") and not view.within(job.meta.created, START)]
        if not possible or view.within(since, START):
            return None
    suspects = [subscription for subscription in affected if not subscription.csv_keys]
    suspects = suspects or [subscription for subscription in affected if is_behind(view, subscription)]
    if not suspects and not _says_failed(condition):
        return None
    if not suspects and (possible or not all(view.is_complete(kinds.JOB, place) for place in places)):
        suspects = [subscription for subscription in affected if followed_channel(view, subscription) is None]
    return Unpacking(condition, suspects, affected, since, [], possible)


@index(Subscription)
def _by_unpacking_catalog(subscription: Subscription) -> list[str]:
    return [subscription.catalog.namespace] if _condition(subscription) else []


def _is_anothers(view: View, job: Job) -> bool:
    unpacking = view.lookup(_by_unpacking_catalog, job.namespace)
    return any(is_bundle_of(view, operator_namespace(view, other.namespace), other, job) for other in unpacking)


def _says_failed(condition: Condition) -> bool:
    """A Job that cannot pull fails only at its deadline, ten minutes on."""
    return condition.type == "BundleUnpackFailed" or reports_pull_failure(condition.message)


def _condition(subscription: Subscription) -> Condition | None:
    failed = subscription.raised("BundleUnpackFailed")
    # OLM uses this condition too when it cannot write the InstallPlan, as after a passing conflict.
    return failed if failed and failed.reason != "EnsureInstallPlanFailed" else subscription.raised("BundleUnpacking")

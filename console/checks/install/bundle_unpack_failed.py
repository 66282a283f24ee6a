from collections.abc import Iterator, Sequence
from typing import NamedTuple

from console.analysis.namespaces import OperatorNamespace
from console.analysis.plans import CurrentPlan, current_plans, failed_lookups, plan_failures
from console.analysis.unpack_causes import UnpackCause, unpack_cause
from console.analysis.unpack_jobs import is_bundle_of, pods_by_image, pods_of, unfinished_jobs
from console.analysis.unpacking import failed_unpacking, reports_pull_failure
from console.analysis.wording import describe_condition, excerpt, lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.facts import Facts
from console.model.record import Condition, Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.model.workloads import Job
from console.state.view import View


class _UnpackFailure(NamedTuple):
    subject: Ref
    suspects: Sequence[Subscription]
    related: tuple[Ref, ...]
    message: str
    since: float | None
    jobs: Sequence[Job]
    possible_jobs: Sequence[Job] = ()
    plan: InstallPlan | None = None


@check(
    codes.BUNDLE_UNPACK_FAILED,
    title="A bundle could not be unpacked",
    meaning="OLM runs a Job in the CatalogSource's namespace that pulls the bundle image and copies its manifests into "
    "a ConfigMap. The Job fails after ten minutes, or after its pod has failed several times. Most releases of OLM do "
    "not try again while the failed Job exists, even after the cause is fixed.",
    not_when="The Job is still running, and nothing keeps its pod from starting.",
    fix="Fix the cause that the finding names. Then delete the Job, its ConfigMap and any failed InstallPlan "
    "(retry-unpack). If the bundle is too large or invalid, only another version helps.",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.JOB),
    scope=NAMESPACES,
    stops_operator=True,
)
def bundle_unpack_failed(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    failed = list(plan_failures(view, namespace, "unpack"))
    for current, _, message, since in failed:
        yield _symptom(view, _of_plan(view, current, message, since))
    for current in current_plans(view, namespace):
        if current.plan and (stuck := _stuck_lookup(view, current.plan)):
            yield _symptom(view, _of_plan(view, current, stuck.message, stuck.since))
    if not failed and (unpacking := failed_unpacking(view, namespace)):
        condition, suspects, _, since, jobs, possible = unpacking
        others = tuple(subscription.ref for subscription in suspects[1:])
        yield _symptom(
            view, _UnpackFailure(suspects[0].ref, suspects, others, condition.message, since, jobs, possible)
        )


def _of_plan(view: View, current: CurrentPlan, message: str, since: float | None) -> _UnpackFailure:
    jobs = _jobs(view, current.plan) if current.plan else []
    if not (current.plan and any(lookup.image for lookup in current.plan.lookups)):
        jobs = [
            job
            for subscription in current.subscriptions[:1]
            for job in unfinished_jobs(view, subscription.catalog.namespace)
            if is_bundle_of(view, current.namespace, subscription, job)
        ]
    return _UnpackFailure(
        current.subject, current.subscriptions[:1], current.related, message, since, jobs, (), current.plan
    )


def _jobs(view: View, plan: InstallPlan) -> list[Job]:
    return [job for lookup in plan.lookups for job in unfinished_jobs(view, lookup.catalog.namespace, lookup.image)]


def _stuck_lookup(view: View, plan: InstallPlan) -> Condition | None:
    """Old OLM leaves the plan Installing while its Job cannot pull, and even after the Job has failed."""
    if plan.phase != "Installing":
        return None
    pending = (condition for lookup in plan.lookups for condition in lookup.conditions if condition.true)
    if not (waiting := list(pending)) and plan.steps:
        return None
    unpullable = next((condition for condition in waiting if reports_pull_failure(condition.message)), None)
    jobs = [job.raised("Failed") for job in _jobs(view, plan)]
    return unpullable or (jobs[0] if jobs and all(jobs) else None)


def _symptom(view: View, failure: _UnpackFailure) -> Symptom:
    subject, suspects, related, message, since, jobs, possible, plan = failure
    lookups, cause = plan.lookups if plan else (), _cause(view, failure)
    whose = " or ".join(suspect.package for suspect in suspects[:3]) or listing(lookup.csv for lookup in lookups)
    # Until its deadline, a Job that cannot pull goes on by itself.
    has_failed = any(job.raised("Failed") for job in jobs) if jobs else not reports_pull_failure(message)
    return Symptom(
        subject,
        f"The bundle of {whose or subject.key.name} was not unpacked. {cause.explanation}",
        evidence=lines(
            *(f"The bundle image of {lookup.csv} is {lookup.image}." for lookup in lookups if lookup.image),
            *map(describe_condition, failed_lookups(plan) if plan else ()),
            *(f"Job {job.key.path} unpacks {job.bundle_image}." for job in jobs if job.bundle_image),
            *(f"The Job has {describe_condition(failed)}" for job in jobs if (failed := job.raised("Failed"))),
            *(f"Job {job.key.path}, for {job.bundle_image}, may be the one that failed." for job in possible[:3]),
            *cause.evidence,
            message and f"OLM says: {excerpt(message.partition('. Auto-retry')[0].partition('. Common causes')[0])}.",
            len(suspects) > 1 and "OLM writes this on every Subscription in the namespace, and names no bundle.",
        ),
        related=(*related, *(job.ref for job in jobs)),
        facts=Facts(
            subscription=suspects[0].key if suspects else None,
            plan=plan.key if plan else None,
            jobs=tuple(job.key for job in jobs),
        ),
        remedies=("retry-unpack",) if has_failed and cause.retry_helps else (),
        advice=cause.advice,
        commands=cause.commands,
        original=message,
        badge="not unpacked",
        since=since,
    )


def _cause(view: View, failure: _UnpackFailure) -> UnpackCause:
    jobs, lookups = failure.jobs or failure.possible_jobs[:1], failure.plan.lookups if failure.plan else ()
    pods = pods_of(view, jobs)
    for lookup in lookups if not pods else ():
        pods += pods_by_image(view, lookup.catalog.namespace, lookup.image)
    catalogs = [lookup.catalog for lookup in lookups] + [suspect.catalog for suspect in failure.suspects]
    known = {
        "namespace": catalogs[0].namespace if catalogs else "",
        "image": failure.jobs[0].bundle_image if failure.jobs else "",
    }
    return unpack_cause(view, jobs, pods, failure.message, known)

import re
from collections.abc import Iterator, Sequence

from console.analysis.namespaces import OperatorNamespace
from console.analysis.plans import current_plans, failed_lookups, plan_failures
from console.analysis.pods import first_problem
from console.analysis.unpacking import CANNOT_PULL, failed_unpacking
from console.analysis.wording import describe_condition, excerpt, lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds, names
from console.model.facts import Facts
from console.model.record import Condition, Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.model.workloads import Job, Pod
from console.state.view import View

_OLD_JOB_NAME = re.compile("[0-9a-f]{63}")  # Old OLM does not label its Jobs.


@check(
    codes.BUNDLE_UNPACK_FAILED,
    title="A bundle could not be unpacked",
    meaning="OLM runs a Job in the catalog's namespace that pulls the bundle image and copies it into a ConfigMap. "
    "It fails after ten minutes, most often because the image cannot be pulled. Most releases of OLM never try "
    "again while the failed Job exists, even after the cause is gone.",
    not_when="The Job is still running, and has no problem pulling.",
    fix="Make the image pullable. Then delete the Job and its ConfigMap, and any failed plan (retry-unpack).",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.JOB),
    scope=NAMESPACES,
)
def bundle_unpack_failed(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    failures = list(plan_failures(view, namespace, "unpack"))
    for current, _, message, since in failures:
        yield _symptom(view, current.subject, current.subscriptions[:1], current.plan, current.related, message, since)
    for current in current_plans(view, namespace):
        if current.plan and (stuck := _stuck_lookup(view, current.plan)):
            subscriptions = current.subscriptions[:1]
            yield _symptom(
                view, current.subject, subscriptions, current.plan, current.related, stuck.message, stuck.since
            )
    if not failures and (unpacking := failed_unpacking(namespace)):
        condition, suspects, _, since = unpacking
        others = tuple(subscription.ref for subscription in suspects[1:])
        yield _symptom(view, suspects[0].ref, suspects, None, others, condition.message, since)


def _stuck_lookup(view: View, plan: InstallPlan) -> Condition | None:
    """Old OLM leaves the plan Installing while its Job cannot pull, and even after the Job has failed."""
    if plan.phase != "Installing" or not plan.lookups:
        return None
    pending = (condition for lookup in plan.lookups for condition in lookup.conditions if condition.true)
    unpullable = next((condition for condition in pending if CANNOT_PULL.search(condition.message)), None)
    jobs = [job.raised("Failed") for job in _jobs(view, (), plan)]
    return unpullable or (jobs[0] if jobs and all(jobs) else None)


def _symptom(
    view: View,
    subject: Ref,
    suspects: Sequence[Subscription],
    plan: InstallPlan | None,
    related: tuple[Ref, ...],
    message: str,
    since: float | None,
) -> Symptom:
    lookups = plan.lookups if plan else ()
    jobs = _jobs(view, suspects, plan)
    problem = first_problem(pod for job in jobs for pod in view.owned_by(Pod, job.key))
    if problem:
        why = f"the unpack pod {problem.what}"
    elif CANNOT_PULL.search(message):
        why = "its image cannot be pulled"
    elif "deadline" in message.lower():
        why = "the unpack Job ran out of time (DeadlineExceeded)"
    else:
        why = "the unpack Job failed" if jobs or "job" in message.lower() else "OLM gave up on it"
    whose = " or ".join(subscription.package for subscription in suspects[:3]) or listing(
        lookup.csv for lookup in lookups
    )
    return Symptom(
        subject,
        f"The bundle of {whose or subject.key.name} was not unpacked: {why}.",
        evidence=lines(
            *(f"The bundle image of {lookup.csv} is {lookup.image}." for lookup in lookups if lookup.image),
            *map(describe_condition, failed_lookups(plan) if plan else ()),
            *(
                f"Job {job.key.path} has {describe_condition(failed)}"
                for job in jobs
                if (failed := job.raised("Failed"))
            ),
            *(problem.evidence if problem else ()),
            message and f"OLM says: {excerpt(message)}.",
            len(suspects) > 1 and "OLM writes this on every Subscription here, and does not say whose it is.",
        ),
        related=(*related, *(job.ref for job in jobs)),
        facts=Facts(
            subscription=suspects[0].key if suspects else None,
            plan=plan.key if plan else None,
            jobs=tuple(job.key for job in jobs),
        ),
        remedies=("retry-unpack",),
        advice="First make sure that the nodes can pull the bundle image: check mirrors, the proxy and pull secrets.",
        original=message,
        badge="not unpacked",
        since=since,
    )


def _jobs(view: View, suspects: Sequence[Subscription], plan: InstallPlan | None) -> list[Job]:
    """A Job does not name its Subscription. Its image tells, or else its being the only one."""
    lookups = plan.lookups if plan else ()
    namespaces = {subscription.catalog.namespace for subscription in suspects} | {
        lookup.catalog.namespace for lookup in lookups
    }
    unfinished = [
        job
        for namespace in sorted(namespaces)
        for job in view.all(Job, namespace)
        if (names.UNPACK_JOB in job.meta.labels or _OLD_JOB_NAME.fullmatch(job.name)) and not job.raised("Complete")
    ]
    if images := {lookup.image for lookup in lookups if lookup.image}:
        return [job for job in unfinished if images.intersection(job.images)]
    packages = [f"/{subscription.package}" for subscription in suspects]
    named = [job for job in unfinished if any(name in image for image in job.images for name in packages)]
    return named or (unfinished if len(unfinished) == 1 else [])

"""All that can be known to go wrong before the first write."""

from collections.abc import Iterator, Sequence

from console.engine import lease
from console.engine.conditions import Granted
from console.engine.guards.guard import GuardedStep
from console.engine.guards.marker import require_marker
from console.engine.guards.registry import check_guards
from console.engine.permissions import REVIEW_OTHERS, Authorizer, access, describe_access
from console.engine.plan import Plan
from console.engine.progress import RunProgress
from console.engine.proposal import Result, Verdict
from console.engine.refusal import Refused
from console.engine.steps import Create, Step, singles
from console.engine.steps.bulk import sampled
from console.graph.snapshot import Snapshot
from console.model.cluster import Cluster
from console.model.errors import ApiError
from console.model.events import SourceInfo
from console.model.text import count, listing
from console.session.fresh import FreshView


def own_results(plan: Plan, *, resuming: bool) -> Iterator[Result]:
    """Those that need no cluster. What was checked or asked at the start says nothing about a resumed run."""
    yield from (Result(Verdict.PASSED, text) for text in plan.checked if not resuming)
    for _, step in singles(plan.steps):
        if rule := step.forbidden():
            yield Result(Verdict.FAILED, f'Cannot run the step "{step.headline()}", because olmconsole never {rule}.')
    yield from (Result(Verdict.WARNING, text) for text in plan.warnings)
    yield from (Result(Verdict.QUESTION, text) for text in plan.questions if not resuming)
    yield from (Result(Verdict.QUESTION, text, risk=True) for text in plan.risks if not resuming)


def guard_results(progress: RunProgress, view: FreshView, source: SourceInfo) -> Iterator[Result]:
    """The first refusal of a guard, for the steps that are left. Each is asked again just before its write."""
    left = {id(step) for step in sampled(progress.plan.steps)}
    try:
        require_marker(progress, view)
        for number, step in progress.steps.items():
            if id(step) in left and number not in progress.attempt.finished:
                check_guards(GuardedStep(number, step, progress, view))
    except Refused as refusal:
        yield Result(Verdict.FAILED, refusal.cause, refusal.advice(source))


def staleness(snapshot: Snapshot) -> str:
    if not snapshot.synced:
        return "The cluster has not been fully read yet."
    if kinds_down := sorted({covered.kind for covered in snapshot.stale}):
        return f"The watch on {listing(kinds_down)} is disconnected, so the diagnosis may be out of date."
    return ""


def may_lease(cluster: Cluster, namespace: str) -> bool:
    authorizer = Authorizer(cluster)
    return bool(namespace) and all(authorizer.allows(access(verb, lease.lease_key(namespace))) for verb in lease.VERBS)


def cluster_results(
    plan: Plan, steps: Sequence[Step], cluster: Cluster, now: float, holder: str, *, begun: bool
) -> Iterator[Result]:
    """`steps` are those still to take. Once a run has `begun`, the cluster is no longer as it was planned on."""
    permissions = list(_permissions(steps, Authorizer(cluster)))
    yield from permissions
    yield from _lease(cluster, plan.namespace, holder, now)
    if begun or any(result.verdict is Verdict.FAILED for result in permissions):
        return
    if fault := plan.drift(cluster):
        yield Result(
            Verdict.FAILED,
            f"The cluster has changed since the plan was made: {fault}.",
            "Run the command again to make a new plan.",
        )
    elif cluster.readonly:
        yield Result(
            Verdict.WARNING,
            "The changes were not tested with a server-side dry run, because olmconsole is in read-only mode.",
        )
    else:
        yield from _dry_runs(plan, cluster)


def _permissions(steps: Sequence[Step], authorizer: Authorizer) -> Iterator[Result]:
    instead = "Ask a cluster administrator for that permission, or send the output of --dry-run to someone who has it."
    needed = (wanted for step in steps for wanted in step.needs())
    created = (step.document for step in steps if isinstance(step, Create))
    lacking = [f"You do not have permission to {describe_access(denied)}." for denied in authorizer.missing(needed)]
    lacking += [
        (
            f"Kubernetes would reject {role} as a privilege escalation. You need permission either to {verb} that "
            f"role or to {describe_access(unheld)}."
        )
        for role, verb, unheld in ([] if lacking else authorizer.escalations(created))
    ]
    yield from (
        Result(Verdict.FAILED, text, instead if text is lacking[-1] else "", lacks_permission=True) for text in lacking
    )
    if not lacking:
        yield Result(Verdict.PASSED, "You have the permissions for every step.")
    conditions = (condition for step in steps for condition in step.conditions())
    if any(isinstance(condition, Granted) for condition in conditions) and not authorizer.allows(REVIEW_OTHERS):
        yield Result(
            Verdict.WARNING,
            "The operator's permissions will not be verified, because you do not have permission to create "
            "SubjectAccessReviews.",
        )


def _lease(cluster: Cluster, namespace: str, holder: str, now: float) -> Iterator[Result]:
    key = lease.lease_key(namespace)
    readable = namespace and Authorizer(cluster).allows(access("get", key))
    if readable and (other := lease.held_by_another(cluster.get(key), holder, now)):
        yield Result(Verdict.FAILED, other, "Wait for that repair to finish.")
    elif may_lease(cluster, namespace):
        yield Result(Verdict.PASSED, f"No other repair is running in namespace {namespace}.")
    elif namespace:
        yield Result(
            Verdict.WARNING,
            f"You do not have permission to hold a Lease in namespace {namespace}, so nothing prevents a second "
            "repair from running at the same time.",
        )


def _dry_runs(plan: Plan, cluster: Cluster) -> Iterator[Result]:
    accepted, objections = 0, []
    for step in sampled(plan.steps):
        try:
            accepted += step.dry_run(cluster)
        except ApiError as error:
            if error.status in (0, 401):
                raise
            # These only mean that an earlier step has yet to run. A conflict comes after admission.
            if error.status in (404, 409):
                accepted += error.status == 409
            elif "does not support dry run" in error.message:
                objections.append(
                    Result(
                        Verdict.WARNING, f'Could not test the step "{step.headline()}" with a dry run: {error.message}'
                    )
                )
            else:
                objections.append(
                    Result(Verdict.FAILED, f'The API server would reject the step "{step.headline()}": {error.message}')
                )
    yield from objections
    if accepted and not objections:
        yield Result(Verdict.PASSED, f"The API server accepted {count(accepted, 'change')} in a dry run.")

"""All that can be known to go wrong before the first write."""

from collections.abc import Iterator, Sequence

from console.graph.snapshot import Snapshot
from console.model import kinds, names
from console.model.cluster import Cluster
from console.model.errors import ApiError
from console.model.fields import Fields
from console.model.kinds import KINDS
from console.model.text import count, listing
from console.remedies.conditions import Granted
from console.remedies.documents import with_metadata
from console.remedies.engine import lease
from console.remedies.engine.drift import plan_drift, sampled
from console.remedies.engine.proposal import Result, Verdict
from console.remedies.permissions import REVIEW_OTHERS, Authority, access
from console.remedies.plan import Plan
from console.remedies.steps import Create, Delete, Patch, Restart, Single, Subscribe, Wait, singles
from console.remedies.wording.conditions import describe_access
from console.remedies.wording.steps import headline

_NEVER_DELETED = (kinds.CRD, kinds.NAMESPACE)


def own_results(plan: Plan) -> Iterator[Result]:
    """Those that need no cluster."""
    yield from (Result(Verdict.PASSED, text) for text in plan.checked)
    for _, step in singles(plan.steps):
        if rule := _forbidden(step):
            yield Result(Verdict.FAILED, f"{headline(step)} is not allowed: olmconsole never {rule}.")
    yield from (Result(Verdict.WARNING, text) for text in plan.warnings)
    yield from (Result(Verdict.QUESTION, text) for text in plan.questions)


def _forbidden(step: Single) -> str:
    if isinstance(step, Delete) and (step.target.key.kind in _NEVER_DELETED or step.target.key.kind not in KINDS):
        return "deletes a CRD, a custom resource, a namespace or a volume"
    if isinstance(step, Restart) and not step.selector:
        return "deletes every pod of a namespace"
    if isinstance(step, Patch):
        metadata = Fields(step.changes).at("metadata").raw
        if step.target.key.kind == kinds.CSV and "annotations" in metadata:
            return "annotates a CSV, which rolls its pods"
        labels = metadata.get("labels", {})
        if labels is None or labels.get(names.MANAGED, "true") != "true":
            return f"removes {names.MANAGED}, without which OLM cannot see an object"
    return ""


def staleness(snapshot: Snapshot) -> str:
    if not snapshot.synced:
        return "The cluster has not been read yet."
    if kinds_down := sorted({each.kind for each in snapshot.stale}):
        return f"The watch of {listing(kinds_down)} is down, so the diagnosis may be out of date."
    return ""


def may_lease(cluster: Cluster, namespace: str) -> bool:
    authority = Authority(cluster)
    return bool(namespace) and all(authority.allows(access(verb, lease.lease_key(namespace))) for verb in lease.VERBS)


def cluster_results(
    plan: Plan, steps: Sequence[Single], cluster: Cluster, now: float, holder: str, *, begun: bool
) -> Iterator[Result]:
    """`steps` are those still to take. Once a run has `begun`, the cluster is no longer as it was planned on."""
    rights = list(_rights(steps, Authority(cluster)))
    yield from rights
    yield from _lease(cluster, plan.subject.namespace, holder, now)
    if begun or any(result.verdict is Verdict.FAILED for result in rights):
        return
    if fault := plan_drift(plan, cluster):
        yield Result(Verdict.FAILED, f"The cluster is not as the plan expects: {fault}.", "Plan again.")
    elif cluster.readonly:
        yield Result(Verdict.WARNING, "The session is read-only, so the server was not asked for a dry run.")
    else:
        yield from _dry_runs(plan, cluster)


def _rights(steps: Sequence[Single], authority: Authority) -> Iterator[Result]:
    instead = "Ask for that right, or give the output of --dry-run to someone who has it."
    lacking = [f"You may not {describe_access(each)}." for each in authority.missing(steps)]
    lacking += [
        f"RBAC would stop {role} as an escalation: you may neither {verb} it nor {describe_access(unheld)}."
        for role, verb, unheld in ([] if lacking else authority.escalations(steps))
    ]
    yield from (Result(Verdict.FAILED, text, instead if text is lacking[-1] else "") for text in lacking)
    if not lacking:
        yield Result(Verdict.PASSED, "You have the rights for every step.")
    waits = (each for step in steps if isinstance(step, Wait) for each in step.until)
    if any(isinstance(each, Granted) for each in waits) and not authority.allows(REVIEW_OTHERS):
        yield Result(Verdict.WARNING, "You may not create SubjectAccessReviews: the operator's access is not checked.")


def _lease(cluster: Cluster, namespace: str, holder: str, now: float) -> Iterator[Result]:
    key = lease.lease_key(namespace)
    readable = namespace and Authority(cluster).allows(access("get", key))
    if readable and (other := lease.held_by_another(cluster.get(key), holder, now)):
        yield Result(Verdict.FAILED, other, "Wait for it to end.")
    elif may_lease(cluster, namespace):
        yield Result(Verdict.PASSED, f"No other repair holds the Lease in {namespace}.")
    elif namespace:
        yield Result(Verdict.WARNING, f"You may not hold a Lease in {namespace}: nothing keeps a second repair out.")


def _dry_runs(plan: Plan, cluster: Cluster) -> Iterator[Result]:
    accepted, objections = 0, []
    for step in sampled(plan):
        try:
            accepted += _dry_run(step, cluster)
        except ApiError as error:
            if error.status in (0, 401):
                raise
            # Not found and conflict come after admission, and only mean that an earlier step has yet to run.
            if error.status in (404, 409):
                accepted += 1
            elif "does not support dry run" in error.message:
                objections.append(Result(Verdict.WARNING, f"{headline(step)} cannot be tried first: {error.message}"))
            else:
                objections.append(Result(Verdict.FAILED, f"{headline(step)} would be refused: {error.message}"))
    yield from objections
    if accepted and not objections:
        yield Result(Verdict.PASSED, f"The server accepts {count(accepted, 'write')} in a dry run.")


def _dry_run(step: Single, cluster: Cluster) -> bool:
    if isinstance(step, Create | Subscribe):
        cluster.create(with_metadata(step.document, ownerReferences=None), dry_run=True)
    elif isinstance(step, Patch) and step.target.uid:
        cluster.patch(step.target.key, step.changes, status=step.status, dry_run=True)
    elif isinstance(step, Delete) and step.target.uid:
        cluster.delete(step.target.key, uid=step.target.uid, dry_run=True)
    else:
        return False
    return True

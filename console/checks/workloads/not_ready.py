"""Why a Deployment that was read is not ready, down to its pod."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from console.analysis import phases, timeouts
from console.analysis.deployment_edits import describe_write, edits_of
from console.analysis.namespaces import operator_namespace
from console.analysis.operators import subscription_of
from console.analysis.pods import PodProblem
from console.analysis.rollback import offer_rollback
from console.analysis.rollouts import (
    Rollouts,
    crashes_with_right_name,
    is_serving,
    is_settled,
    replicas,
    unsettled_since,
)
from console.analysis.terminating import stuck_terminating
from console.analysis.timeouts import RACE
from console.analysis.wording import describe_condition, lines
from console.checks.causes import LOOP_FAULTS, of_group
from console.checks.check import Cause, Symptom
from console.checks.workloads.pod_failures import PodFailure, of_events, of_problem, of_refusal
from console.model import codes
from console.model.clock import latest
from console.model.commands import kubectl
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.record import Condition
from console.model.subscription import Subscription
from console.model.text import count, listing
from console.model.workloads import Deployment
from console.state.view import View

_AWAITED = re.compile(
    r"deployment (\S{1,253}) (?:to become ready|not ready before timeout)|missing deployment with name=(\S{1,253})"
)


def awaited_deployment(csv: Csv) -> str:
    match = _AWAITED.search(csv.message) if csv.phase in phases.UNSETTLED else None
    return (match[1] or match[2]).strip('"') if match else ""


def scaled_to_zero(view: View, deployment: Deployment, csv: Csv | None) -> Symptom | None:
    """OLM leaves the CSV Succeeded. Some bundles ship a Deployment with no replicas, and scale it up themselves."""
    wanted = next((spec.replicas for spec in csv.deployments if spec.name == deployment.name), 0) if csv else 0
    if deployment.desired or not csv or not wanted:
        return None
    write = deployment.scaled_by
    return Symptom(
        deployment.ref,
        f"Deployment {deployment.name} is scaled to zero.",
        evidence=lines(
            f"CSV {csv.name} asks for {count(wanted, 'replica')}.",
            write and f"The number of replicas was set by {describe_write(write)}.",
        ),
        related=(csv.ref,),
        facts=Facts(csv=csv.key, deployment=deployment.key),
        advice="Scale the Deployment up, unless someone stopped the operator on purpose.",
        commands=(kubectl("scale", "-n", csv.namespace, f"deployment/{deployment.name}", f"--replicas={wanted}"),),
        badge="scaled to 0",
        since=write.time if write else None,
        grace=timeouts.when_watching(view, timeouts.REACTION),
    )


class _NotReady(NamedTuple):
    failure: PodFailure
    since: float | None
    grace: float = RACE
    causes: tuple[Cause, ...] = ()


def from_pods(
    view: View,
    rollouts: Rollouts,
    deployment: Deployment,
    csv: Csv | None,
    *,
    where_to_change: str = "",
    advice_by_error: Mapping[str, str] | None = None,
) -> Symptom | None:
    progressing = deployment.condition("Progressing")
    overdue = progressing is not None and progressing.reason == "ProgressDeadlineExceeded"
    awaited = csv is not None and awaited_deployment(csv) == deployment.name
    if is_settled(deployment) and not (overdue or awaited or deployment.raised("ReplicaFailure")):
        return None
    problem, refusal = rollouts.problem(deployment), rollouts.refusal(deployment)
    # With the strategy Recreate, no new pod is created until the old ones are gone.
    problem = problem or (None if refusal else stuck_terminating(view, rollouts.pods(deployment)))
    if problem:
        diagnosis = _failing_pod(view, deployment, problem)
    elif refusal:
        diagnosis = _refused_pod(view, deployment, csv, refusal)
    elif _is_stuck(deployment, csv, overdue):
        diagnosis = _waiting_pod(view, rollouts, deployment, csv, overdue=overdue)
    else:
        return None
    failure = diagnosis.failure
    subscription = subscription_of(operator_namespace(view, csv.namespace), csv) if csv else None
    edits = edits_of(deployment, csv, subscription) if csv else []
    # A rollback is the wrong cure for an image or arguments that someone set by hand.
    edited = any(edit.changes_program for edit in edits)
    rollback = () if edited else offer_rollback(view, csv)
    raise_memory = ("raise-memory",) if subscription and problem and problem.kind == "memory" else ()
    advice = (
        edited and "The Deployment was edited and does not run what its CSV declares, so check that edit first.",
        (advice_by_error or {}).get(failure.error, failure.advice),
        failure.needs_pod_change and (_in_config(subscription) if csv else where_to_change),
        csv and not edited and _rollback_advice(csv, problem, offered=bool(rollback)),
    )
    return Symptom(
        deployment.ref,
        f"Deployment {deployment.name} is not ready: {failure.why}",
        evidence=lines(
            *failure.evidence,
            *(edit.describe() for edit in edits[:3]),
            refusal and describe_condition(refusal),
            overdue and progressing and describe_condition(progressing),
            deployment.has_status and replicas(deployment),
            csv and csv.phase != "Succeeded" and phases.describe_phase(csv),
            csv and phases.describe_retries(csv),
        ),
        related=tuple(record.ref for record in (csv, problem.pod if problem else None) if record),
        facts=Facts(
            subscription=subscription.key if subscription else None,
            csv=csv.key if csv else None,
            deployment=deployment.key,
            pod=problem.pod.key if problem else None,
            container=problem.container if problem else "",
        ),
        remedies=(*raise_memory, *rollback),
        advice=" ".join(lines(*advice)),
        commands=failure.commands,
        original=csv.message if csv and awaited else "",
        badge="not ready",
        since=diagnosis.since,
        grace=diagnosis.grace,
        causes=diagnosis.causes,
    )


def _failing_pod(view: View, deployment: Deployment, problem: PodProblem) -> _NotReady:
    diagnosis = _NotReady(of_problem(problem), problem.since)
    if problem.kind in ("schedule", "evicted"):  # An autoscaler may be adding a node.
        return diagnosis._replace(grace=timeouts.when_dated(view, problem.since, timeouts.STEP))
    if problem.kind == "crash" and not crashes_with_right_name(view, deployment):
        faults = (codes.CONDITION_NAME_FLAPPING, codes.CONDITION_NAME_WRONG)
        return diagnosis._replace(causes=(Cause(deployment.key, faults),))
    return diagnosis


def _refused_pod(view: View, deployment: Deployment, csv: Csv | None, refusal: Condition) -> _NotReady:
    failure = of_refusal(deployment, refusal)
    if failure.error != "service-account-missing":
        return _NotReady(failure, refusal.since)
    causes = (Cause(csv.key, (codes.REQUIREMENTS_NOT_MET,)),) if csv else ()
    return _NotReady(failure, refusal.since, timeouts.when_watching(view, timeouts.REACTION), causes)


def _waiting_pod(
    view: View, rollouts: Rollouts, deployment: Deployment, csv: Csv | None, *, overdue: bool
) -> _NotReady:
    since, grace = unsettled_since(deployment), RACE
    if not overdue and not (csv and phases.timed_out(csv)):
        waiting = phases.unsettled_since(csv) if csv and csv.phase in phases.UNSETTLED else None
        if deployment.raised("Available") and not deployment.available:
            # Its conditions do not say when this began.
            readiness = (pod.condition("Ready") for pod in rollouts.pods(deployment))
            since = latest(since, view.last_change(deployment.key), *(ready.since for ready in readiness if ready))
        since = since or latest(waiting, view.last_change(deployment.key))
        since, grace = timeouts.known_or_now(view, since), timeouts.INSTALL_TIMEOUT
        if csv and csv.phase == "Failed":
            grace = timeouts.when_watching(view, timeouts.START)
    loops = Cause(deployment.key, (codes.CONDITION_NAME_FLAPPING, *LOOP_FAULTS))
    return _NotReady(of_events(rollouts, deployment), since, grace, (loops, of_group(csv.key)) if csv else (loops,))


def _in_config(subscription: Subscription | None) -> str:
    where = f"spec.config of {f'Subscription {subscription.name}' if subscription else 'the Subscription'}"
    config = subscription.config if subscription else {}
    fields = {"limits": "resources", "requests": "resources", "nodeSelector": "nodeSelector", "affinity": "affinity"}
    if already := listing(dict.fromkeys(filter(None, (fields.get(setting.field) for setting in config)))):
        return f"The {where} already sets {already}, so change the values there."
    return f"To change the pod's settings, use {where}, because OLM overwrites edits to the Deployment."


def _rollback_advice(csv: Csv, problem: PodProblem | None, *, offered: bool) -> str:
    if offered:
        return f"This began with the upgrade from {csv.replaces}. A rollback returns to that version."
    if csv.replaces and problem and problem.kind == "crash":
        return f"If this began with the upgrade from {csv.replaces}, `olmconsole rollback` returns to that version."
    return ""


def _is_stuck(deployment: Deployment, csv: Csv | None, overdue: bool) -> bool:
    """With no pod to blame, the Deployment's status or its CSV must say that it is behind."""
    if is_settled(deployment):
        return overdue
    unsettled = csv is not None and csv.phase in ("Installing", "Failed")
    counted = deployment.replicas > 0 or deployment.condition("Available") is not None
    return overdue or (unsettled and deployment.has_status) or (counted and not is_serving(deployment))

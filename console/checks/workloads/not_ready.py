"""Why a Deployment that was read is not ready, down to its pod."""

import re

from console.analysis import phases, timeouts
from console.analysis.namespaces import operator_namespace
from console.analysis.operators import subscription_of
from console.analysis.pods import start_advice
from console.analysis.refusals import IN_CONFIG, explain_refusal
from console.analysis.rollback import offer_rollback
from console.analysis.rollouts import Rollouts, is_serving, is_settled, replicas, unsettled_since
from console.analysis.timeouts import RACE
from console.analysis.wording import because, describe_condition, lines
from console.checks.causes import LOOP_FAULTS, of_group
from console.checks.check import Cause, Symptom
from console.model import codes
from console.model.clock import latest
from console.model.commands import kubectl
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.text import count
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
    return Symptom(
        deployment.ref,
        f"Deployment {deployment.name} is scaled to zero.",
        evidence=(f"{csv.name} asks for {count(wanted, 'replica')}.",),
        related=(csv.ref,),
        facts=Facts(csv=csv.key, deployment=deployment.key),
        advice="Unless someone has stopped it on purpose, scale it up.",
        commands=(kubectl("scale", "-n", csv.namespace, f"deployment/{deployment.name}", f"--replicas={wanted}"),),
        badge="scaled to 0",
        grace=timeouts.when_watching(view, timeouts.REACTION),
    )


def from_pods(view: View, rollouts: Rollouts, deployment: Deployment, csv: Csv | None) -> Symptom | None:
    progressing = deployment.condition("Progressing")
    overdue = progressing is not None and progressing.reason == "ProgressDeadlineExceeded"
    awaited = csv is not None and awaited_deployment(csv) == deployment.name
    if is_settled(deployment) and not (overdue or awaited or deployment.raised("ReplicaFailure")):
        return None
    problem, refusal = rollouts.problem(deployment), rollouts.refusal(deployment)
    since, grace = unsettled_since(deployment), RACE
    causes: tuple[Cause, ...] = ()
    if problem:
        why, since = f"its pod {problem.what}", problem.since
        advice = problem.advice + (IN_CONFIG if problem.kind in ("memory", "schedule", "probe") else "")
        if problem.kind in ("schedule", "evicted"):
            grace = timeouts.when_dated(view, since, timeouts.STEP)  # A node may be on its way.
        elif problem.kind == "crash":
            causes = (Cause(deployment.key, (codes.CONDITION_NAME_FLAPPING, codes.CONDITION_NAME_WRONG)),)
    elif refusal:
        (why, advice), since = explain_refusal(refusal.message, deployment.namespace), refusal.since
        advice += IN_CONFIG if "quota" in refusal.message or "usage per" in refusal.message else ""
        if "serviceaccount" in refusal.message:
            grace = timeouts.when_watching(view, timeouts.REACTION)
            causes = (Cause(csv.key, (codes.REQUIREMENTS_NOT_MET,)),) if csv else ()
    elif _is_stuck(deployment, csv, overdue):
        why = "its new pods do not become ready" if is_serving(deployment) else "too few of its pods are ready"
        advice = "Its pods' Events and log say what they wait for."
        if warning := rollouts.warning(deployment):
            why, advice = (
                f"its pod reports {warning.reason}: {warning.message}",
                start_advice(warning.message, deployment.namespace),
            )
        if not overdue and not (csv and phases.timed_out(csv)):
            waiting = phases.unsettled_since(csv) if csv and csv.phase in phases.UNSETTLED else None
            if deployment.raised("Available") and not deployment.available:
                # Its conditions do not date this.
                readiness = (pod.condition("Ready") for pod in rollouts.pods(deployment))
                since = latest(since, view.last_change(deployment.key), *(ready.since for ready in readiness if ready))
            since = since or latest(waiting, view.last_change(deployment.key))
            since, grace = timeouts.known_or_now(view, since), timeouts.INSTALL_TIMEOUT
            if csv and csv.phase == "Failed":
                grace = timeouts.when_watching(view, timeouts.START)
        causes = (Cause(deployment.key, (codes.CONDITION_NAME_FLAPPING, *LOOP_FAULTS)),)
        causes += (of_group(csv.key),) if csv else ()
    else:
        return None
    subscription = subscription_of(operator_namespace(view, csv.namespace), csv) if csv else None
    remedies: tuple[str, ...] = ("raise-memory",) if subscription and problem and problem.kind == "memory" else ()
    if csv and (rollback := offer_rollback(view, csv)):
        remedies += rollback
        advice += f" This began with the upgrade from {csv.replaces}, and a rollback goes back to that."
    elif csv and csv.replaces and problem and problem.kind == "crash":
        advice += f" If this began with the upgrade from {csv.replaces}, go back to that with `olmconsole rollback`."
    logs = (
        (kubectl("logs", "-n", deployment.namespace, f"deployment/{deployment.name}"),)
        if deployment.replicas and not refusal
        else ()
    )
    return Symptom(
        deployment.ref,
        f"Deployment {deployment.name} is not ready{because(why)}",
        evidence=lines(
            *(problem.evidence if problem else ()),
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
        remedies=remedies,
        advice=advice,
        commands=problem.commands if problem else logs,
        original=csv.message if csv and awaited else "",
        badge="not ready",
        since=since,
        grace=grace,
        causes=causes,
    )


def _is_stuck(deployment: Deployment, csv: Csv | None, overdue: bool) -> bool:
    """With no pod to blame, the Deployment's status or its CSV must say that it is behind."""
    if is_settled(deployment):
        return overdue
    unsettled = csv is not None and csv.phase in ("Installing", "Failed")
    counted = deployment.replicas > 0 or deployment.condition("Available") is not None
    return overdue or (unsettled and deployment.has_status) or (counted and not is_serving(deployment))

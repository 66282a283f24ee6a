import re
from collections.abc import Iterator

from console.analysis import phases, timeouts
from console.analysis.backlog import allowing_for_backlog
from console.analysis.namespaces import OperatorNamespace, operator_namespace
from console.analysis.operators import subscription_of
from console.analysis.refusals import IN_CONFIG, explain_refusal
from console.analysis.rollback import offer_rollback
from console.analysis.rollouts import Rollouts, is_serving, is_settled, replicas, unsettled_since
from console.analysis.timeouts import RACE
from console.analysis.wording import because, describe_condition, lines
from console.checks.causes import LOOP_FAULTS, OLM_OPERATOR_DOWN, of_group
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.clock import latest
from console.model.commands import kubectl
from console.model.csv import Csv
from console.model.events import Timing
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.record import Ref
from console.model.text import count
from console.model.workloads import Deployment
from console.reconcile.condition_name import owning_csv
from console.state.view import View

_AWAITED = re.compile(
    r"deployment (\S{1,253}) (?:to become ready|not ready before timeout)|missing deployment with name=(\S{1,253})"
)


@check(
    codes.DEPLOYMENT_NOT_READY,
    title="An operator's Deployment does not become ready",
    meaning="OLM waits for the Deployment, so the CSV stays Installing or Failed, and an upgrade stops half-way. "
    "The finding goes down to the pod: an image that cannot be pulled, a crash loop, an OOM kill, no node that "
    "fits, or a quota that refuses it. Where workloads were not read, it gives the CSV's own words.",
    not_when="A rollout is under way, has no pod in problem, and is younger than OLM's five-minute timeout.",
    fix="Fix the pod's problem, and OLM carries on by itself. Resources, node selectors and tolerations go in "
    "the Subscription's spec.config. A dance does not help: it installs the same pod. After an OOM kill, raise the "
    "limit (raise-memory). If an upgrade began it, go back (rollback).",
    needs=(kinds.CSV, kinds.DEPLOYMENT, kinds.POD),
    scope=NAMESPACES,
    stops_operator=True,
)
def deployment_not_ready(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    owners: dict[Key, Csv] = {}
    for csv in namespace.csvs.values():
        keys = [Key(kinds.DEPLOYMENT, csv.namespace, name) for name in _deployment_names(csv)]
        # In an upgrade two CSVs declare the Deployment, and it is the new one that waits.
        owners |= {key: csv for key in keys if key not in owners or csv.phase in phases.UNSETTLED}
        if symptom := _from_csv_status(view, csv, keys):
            yield symptom
    rollouts = Rollouts(view)
    for deployment in view.all(Deployment, namespace.name):
        owner = owning_csv(deployment)
        owner_key = owner.key if owner else deployment.labelled_csv
        if deployment.deleting or not (owner_key or deployment.key in owners):
            continue
        installer = owners.get(deployment.key) or (view.get(Csv, owner_key) if owner_key else None)
        uninstalled = installer.deleting if installer else owner_key and view.absent(owner_key)
        if not uninstalled and (
            symptom := _scaled_to_zero(view, deployment, installer) or _from_pods(view, rollouts, deployment, installer)
        ):
            yield symptom


def _awaited(csv: Csv) -> str:
    match = _AWAITED.search(csv.message) if csv.phase in phases.UNSETTLED else None
    return (match[1] or match[2]).strip('"') if match else ""


def _deployment_names(csv: Csv) -> list[str]:
    return list(dict.fromkeys(filter(None, (_awaited(csv), *(deployment.name for deployment in csv.deployments)))))


def _from_csv_status(view: View, csv: Csv, keys: list[Key]) -> Symptom | None:
    """For a Deployment that is missing, or was not read."""
    name, timed_out = _awaited(csv), phases.timed_out(csv)
    waits = name or phases.failed_for(csv, "InstallWaiting") or (timed_out and csv.message == "install timeout")
    # OLM notices a deleted Deployment at once, unless it is down. A dump may simply have left it out.
    waits = waits or (csv.phase == "Succeeded" and view.timing is not Timing.SNAPSHOT and any(map(view.absent, keys)))
    unseen = [key for key in keys if name in ("", key.name) and view.find(key) is None]
    if not waits or (keys and not unseen) or phases.awaits_api_service(csv):
        return None
    missing = [key for key in unseen if view.absent(key)]
    name = missing[0].name if missing else name
    if csv.phase == "Failed" or timed_out:
        grace = timeouts.when_watching(view, timeouts.REACTION)
    else:
        grace = allowing_for_backlog(view, timeouts.STEP if missing else timeouts.INSTALL_TIMEOUT)
    since = latest(phases.unsettled_since(csv), view.last_change(*missing) if csv.phase == "Succeeded" else None)
    return Symptom(
        csv.ref,
        f"{csv.name} is waiting for {f'Deployment {name}' if name else 'its Deployment'}, which "
        f"{'does not exist' if missing else 'OLM says is not ready'}.",
        evidence=lines(
            phases.describe_phase(csv),
            timed_out and "OLM's five-minute install timeout has passed.",
            not missing and "The Deployment and its pods were not read, so the cause is not known.",
        ),
        related=tuple(Ref(key) for key in missing),
        advice="OLM creates it again by itself: if it does not, olm-operator's log says what refuses it."
        if missing
        else "Look at the Deployment's pods, or include Deployments, ReplicaSets and pods in the dump.",
        original=csv.message,
        badge="waiting",
        since=since if grace == RACE else timeouts.known_or_now(view, since),
        grace=grace,
        causes=(*(Cause(key, LOOP_FAULTS) for key in missing), OLM_OPERATOR_DOWN),
        unless=(Cause(csv.key, (codes.SELECTOR_IMMUTABLE,)),),
    )


def _scaled_to_zero(view: View, deployment: Deployment, csv: Csv | None) -> Symptom | None:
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


def _from_pods(view: View, rollouts: Rollouts, deployment: Deployment, csv: Csv | None) -> Symptom | None:
    progressing = deployment.condition("Progressing")
    overdue = progressing is not None and progressing.reason == "ProgressDeadlineExceeded"
    awaited = csv is not None and _awaited(csv) == deployment.name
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
            why, advice = f"its pod reports {warning.reason}: {warning.message}", "Fix what the kubelet reports."
        if not overdue and not (csv and phases.timed_out(csv)):
            waiting = phases.unsettled_since(csv) if csv and csv.phase in phases.UNSETTLED else None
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
    logs = (
        (kubectl("logs", "-n", deployment.namespace, f"deployment/{deployment.name}"),) if deployment.replicas else ()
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
            pod_problem=problem.kind if problem else None,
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

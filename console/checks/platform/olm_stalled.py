from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.backlog import LONGEST_BACKLOG, catalog_operator_has_backlog, has_backlog
from console.analysis.deployment_edits import describe_write
from console.analysis.namespaces import operator_namespace
from console.analysis.olm import HOSTED, is_hosted, is_uninstalled, log_commands, workloads_of
from console.analysis.pods import PodProblem, first_problem
from console.analysis.rollouts import Rollouts, is_serving, replicas, tried_restart, unsettled_since
from console.analysis.timeouts import RACE
from console.analysis.wording import excerpt, lines
from console.checks.causes import LOOP_FAULTS, of_group
from console.checks.chains import anywhere
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import fixed
from console.model import codes, kinds, names
from console.model.clock import format_time
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.record import Record
from console.model.subscription import Subscription
from console.model.text import count, listing
from console.model.workloads import Deployment, Pod
from console.olm.messages import Origin, read_message
from console.state.indexes import index
from console.state.view import View

_EFFECTS = {
    names.OLM_OPERATOR: "no CSV is installed, upgraded or removed",
    names.CATALOG_OPERATOR: "no Subscription is resolved and no InstallPlan runs",
}
_CYCLE = Cause(anywhere(kinds.CSV), (codes.REPLACES_CYCLE,))


@check(
    codes.OLM_STALLED,
    title="OLM itself is down or not working",
    meaning="catalog-operator handles Subscriptions, catalogs and InstallPlans, and olm-operator handles CSVs. Either "
    "can be down, or can hang while its pod is still Ready. A hang shows only in new objects that get no status. "
    "Operators that are already installed keep running.",
    not_when="OLM's pod is being replaced, OLM is only slow, or the object with no status is under two minutes old.",
    fix="Fix the problem with OLM's pod, restart it (restart-olm), or scale it up (scale-olm). If a CSV "
    "replaces itself, fix that first.",
    needs=(kinds.DEPLOYMENT, kinds.POD),
    scope=fixed(*_EFFECTS),
)
def olm_stalled(view: View, component: str) -> Iterator[Symptom]:
    deployment = next(reversed(workloads_of(view, Deployment, component)), None)
    pods = Rollouts(view).pods(deployment) if deployment else workloads_of(view, Pod, component)
    overdue = _overdue_objects(view, component)
    problem = None if any(pod.ready for pod in pods) else first_problem(pods, view)
    is_down = deployment and (not deployment.desired or (deployment.has_status and not is_serving(deployment)))
    if deployment and is_down:
        yield _down(view, component, deployment, problem, overdue)
    elif problem and not (deployment and deployment.has_status):
        yield _down(view, component, deployment or problem.pod, problem, overdue)
    elif overdue:
        yield _hung(view, component, deployment, overdue)


@index(Subscription, Csv)
def _without_status(record: Record) -> list[str]:
    """By the component that owes it one."""
    if isinstance(record, Subscription):
        return [] if record.has_status else [names.CATALOG_OPERATOR]
    return [names.OLM_OPERATOR] if isinstance(record, Csv) and not record.phase else []


def _overdue_objects(view: View, component: str) -> list[Record]:
    """Oldest first. The component gives each of these a status within seconds."""
    found = view.lookup(_without_status, component)
    blank = [record for record in found if record.ref in operator_namespace(view, record.namespace).members]
    is_slow = has_backlog if component == names.OLM_OPERATOR else catalog_operator_has_backlog
    limit = LONGEST_BACKLOG if blank and is_slow(view) else timeouts.START
    old = [record for record in blank if record.meta.created and not view.within(record.meta.created, limit)]
    return sorted(old, key=lambda record: record.meta.created or 0)


def _describe_overdue(overdue: list[Record]) -> Iterator[str]:
    for record in overdue[:3]:
        yield f"{record.key} was created at {format_time(record.meta.created or 0)}, and has no status."


def _down(view: View, component: str, subject: Record, problem: PodProblem | None, overdue: list[Record]) -> Symptom:
    deployment = subject if isinstance(subject, Deployment) else None
    scaled_to_zero = deployment is not None and not deployment.desired
    refused = False
    if deployment and scaled_to_zero:
        why, advice, since = "it is scaled to zero", f"Scale Deployment {deployment.key.path} back to 1.", None
        grace = timeouts.when_watching(view, timeouts.REACTION)
    elif problem:
        why, advice, since, grace = (
            f"its pod {problem.what}. {problem.cause}".rstrip(". "),
            problem.advice,
            problem.since,
            RACE,
        )
    else:
        why, advice = "it has no ready pod", "Look at its pod's Events and log."
        if deployment and (refusal := Rollouts(view).refusal(deployment)):
            reading = read_message(refusal.message, Origin.POD, namespace=deployment.namespace)
            why = f"its pod cannot be created: {excerpt(refusal.message)}"
            advice, refused = reading.next_step if reading else "Correct the problem that the API server reports.", True
        since = unsettled_since(deployment) if deployment else None
        grace = RACE if overdue else timeouts.when_dated(view, since, timeouts.START)
    restart = () if refused or (problem and problem.outlives_restart) else ("restart-olm",)
    may_loop = component == names.OLM_OPERATOR and not scaled_to_zero
    return Symptom(
        subject.ref,
        f"OLM's {component} is down, so {_EFFECTS[component]}: {why}.",
        evidence=lines(
            *(problem.evidence if problem else ()),
            deployment
            and deployment.scaled_by
            and scaled_to_zero
            and f"It was scaled by {describe_write(deployment.scaled_by)}.",
            deployment and replicas(deployment),
            *_describe_overdue(overdue),
        ),
        related=tuple(record.ref for record in (problem and problem.pod, *overdue) if record and record is not subject),
        facts=Facts(component=component, deployment=deployment.key if deployment else None),
        remedies=("scale-olm",) if scaled_to_zero else restart,
        advice=advice,
        commands=problem.commands if problem else (),
        badge="OLM down",
        since=since,
        grace=grace,
        causes=(_CYCLE,) if may_loop and (problem is None or problem.kind in ("crash", "memory")) else (),
    )


def _hung(view: View, component: str, deployment: Deployment | None, overdue: list[Record]) -> Symptom:
    subject, oldest = deployment or overdue[0], overdue[0]
    noun = "CSV" if component == names.OLM_OPERATOR else kinds.SUBSCRIPTION
    what, advice = (
        "is not working",
        f"Save {component}'s log, which is the only record of the cause, and then restart it.",
    )
    if restarted := tried_restart(view, [deployment], oldest.meta.created):
        advice = f"Another restart will not help. Look in {component}'s log for an error that repeats."
    unreachable = is_hosted(view) or is_uninstalled(view)
    if is_hosted(view):
        advice = f"You cannot restart {component} from this cluster. {HOSTED}"
    elif unreachable:
        what, advice = "is no longer installed", "OLM's CRDs exist, but its Deployments do not. Install OLM again."
    return Symptom(
        subject.ref,
        f"OLM's {component} {what}: it has given no status to "
        f"{count(len(overdue), noun)} ({listing((record.key.path for record in overdue), most=3)}).",
        evidence=lines(
            *_describe_overdue(overdue),
            restarted,
            replicas(deployment) if deployment else "Its Deployment was not seen.",
        ),
        related=tuple(record.ref for record in overdue if record is not subject),
        facts=Facts(component=component, deployment=deployment.key if deployment else None),
        remedies=() if unreachable or restarted else ("restart-olm",),
        advice=advice,
        commands=log_commands(view, component),
        badge="OLM hung",
        since=oldest.meta.created,
        causes=(*([_CYCLE] if component == names.OLM_OPERATOR else []), of_group(oldest.key)),
        unless=(Cause(oldest.key, LOOP_FAULTS),),
    )

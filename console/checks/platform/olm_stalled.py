from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.backlog import allowing_for_backlog
from console.analysis.namespaces import operator_namespace
from console.analysis.olm import HOSTED, is_hosted, is_uninstalled, log_commands, workloads_of
from console.analysis.pods import PodProblem, first_problem
from console.analysis.rollouts import Rollouts, is_serving, replicas, unsettled_since
from console.analysis.timeouts import RACE
from console.analysis.wording import lines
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
from console.state.indexes import index
from console.state.view import View

_EFFECTS = {
    names.OLM_OPERATOR: "no CSV is installed, upgraded or removed",
    names.CATALOG_OPERATOR: "no Subscription is resolved and no plan runs",
}
_CYCLE = Cause(anywhere(kinds.CSV), (codes.REPLACES_CYCLE,))


@check(
    codes.OLM_STALLED,
    title="OLM itself is down or not working",
    meaning="catalog-operator serves Subscriptions, catalogs and plans, and olm-operator serves CSVs. Either can be "
    "down, or hang with its pod still Ready, which shows only in new objects that get no status. Operators that "
    "are installed run on.",
    not_when="Its pod is being replaced, it is only slow, or the object with no status is less than two minutes old.",
    fix="Fix what keeps its pod from running, restart it (restart-olm), or scale it up (scale-olm). If a CSV "
    "replaces itself, break that cycle first.",
    needs=(kinds.DEPLOYMENT, kinds.POD),
    scope=fixed(*_EFFECTS),
)
def olm_stalled(view: View, component: str) -> Iterator[Symptom]:
    deployment = next(reversed(workloads_of(view, Deployment, component)), None)
    pods = Rollouts(view).pods(deployment) if deployment else workloads_of(view, Pod, component)
    unserved = _unserved(view, component)
    problem = None if any(pod.ready for pod in pods) else first_problem(pods)
    is_down = deployment and (not deployment.desired or (deployment.has_status and not is_serving(deployment)))
    if deployment and is_down:
        yield _down(view, component, deployment, problem, unserved)
    elif problem and not (deployment and deployment.has_status):
        yield _down(view, component, deployment or problem.pod, problem, unserved)
    elif unserved:
        yield _hung(view, component, deployment, unserved)


@index(Subscription, Csv)
def _without_status(record: Record) -> list[str]:
    """By the component that owes it one."""
    if isinstance(record, Subscription):
        return [] if record.has_status else [names.CATALOG_OPERATOR]
    return [names.OLM_OPERATOR] if isinstance(record, Csv) and not record.phase else []


def _unserved(view: View, component: str) -> list[Record]:
    """Oldest first. The component gives each of these a status within seconds."""
    found = view.lookup(_without_status, component)
    blank = [record for record in found if record.ref in operator_namespace(view, record.namespace).members]
    limit = allowing_for_backlog(view, timeouts.START) if blank and component == names.OLM_OPERATOR else timeouts.START
    old = [record for record in blank if record.meta.created and not view.within(record.meta.created, limit)]
    return sorted(old, key=lambda record: record.meta.created or 0)


def _waiting(unserved: list[Record]) -> Iterator[str]:
    for record in unserved[:3]:
        yield f"{record.key} was created at {format_time(record.meta.created or 0)}, and has no status."


def _down(view: View, component: str, subject: Record, problem: PodProblem | None, unserved: list[Record]) -> Symptom:
    deployment = subject if isinstance(subject, Deployment) else None
    scaled_to_zero = deployment is not None and not deployment.desired
    if deployment and scaled_to_zero:
        why, advice, since = "it is scaled to zero", f"Scale Deployment {deployment.key.path} back to 1.", None
        grace = timeouts.when_watching(view, timeouts.REACTION)
    elif problem:
        why, advice, since, grace = f"its pod {problem.what}", problem.advice, problem.since, RACE
    else:
        why, advice = "it has no ready pod", "Look at its pod's Events and log."
        since = unsettled_since(deployment) if deployment else None
        grace = RACE if unserved else timeouts.when_dated(view, since, timeouts.START)
    spins = component == names.OLM_OPERATOR and not scaled_to_zero
    return Symptom(
        subject.ref,
        f"OLM's {component} is down, so {_EFFECTS[component]}: {why}.",
        evidence=lines(
            *(problem.evidence if problem else ()), deployment and replicas(deployment), *_waiting(unserved)
        ),
        related=tuple(
            record.ref for record in (problem and problem.pod, *unserved) if record and record is not subject
        ),
        facts=Facts(component=component, deployment=deployment.key if deployment else None),
        remedies=("scale-olm",) if scaled_to_zero else () if problem and problem.outlives_restart else ("restart-olm",),
        advice=advice,
        commands=problem.commands if problem else (),
        badge="OLM down",
        since=since,
        grace=grace,
        causes=(_CYCLE,) if spins and (problem is None or problem.kind in ("crash", "memory")) else (),
    )


def _hung(view: View, component: str, deployment: Deployment | None, unserved: list[Record]) -> Symptom:
    subject, oldest = deployment or unserved[0], unserved[0]
    noun = kinds.CSV if component == names.OLM_OPERATOR else kinds.SUBSCRIPTION
    what, advice = "is not doing its work", f"Save {component}'s log before a restart: it is the only record of why."
    unreachable = is_hosted(view) or is_uninstalled(view)
    if is_hosted(view):
        advice = f"Nothing here can restart {component}. {HOSTED}"
    elif unreachable:
        what, advice = "is no longer installed", "OLM's CRDs are here, and its Deployments are not: install OLM again."
    return Symptom(
        subject.ref,
        f"OLM's {component} {what}: it has given no status to "
        f"{count(len(unserved), noun)} ({listing((record.key.path for record in unserved), most=3)}).",
        evidence=lines(*_waiting(unserved), replicas(deployment) if deployment else "Its Deployment was not seen."),
        related=tuple(record.ref for record in unserved if record is not subject),
        facts=Facts(component=component, deployment=deployment.key if deployment else None),
        remedies=() if unreachable else ("restart-olm",),
        advice=advice,
        commands=log_commands(view, component),
        badge="OLM hung",
        since=oldest.meta.created,
        causes=(*([_CYCLE] if component == names.OLM_OPERATOR else []), of_group(oldest.key)),
        unless=(Cause(oldest.key, LOOP_FAULTS),),
    )

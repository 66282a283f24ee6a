from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.namespaces import csvs, subscriptions
from console.analysis.olm import component_of
from console.analysis.pods import Trouble, first_trouble
from console.analysis.rollouts import Rollouts, is_serving, replicas, unsettled_since
from console.analysis.timeouts import RACE
from console.analysis.wording import lines
from console.checks.causes import LOOP_FAULTS, of_group
from console.checks.chains import anywhere
from console.checks.check import Cause, Symptom, check
from console.model import kinds, names
from console.model.clock import format_time
from console.model.record import Record
from console.model.text import count, listing
from console.model.workloads import Deployment, Pod
from console.state.view import View

_EFFECTS = {
    names.OLM_OPERATOR: "no CSV is installed, upgraded or removed",
    names.CATALOG_OPERATOR: "no Subscription is resolved and no plan runs",
}
_CYCLE = Cause(anywhere(kinds.CSV), ("replaces-cycle",))


@check(
    "olm-stalled",
    title="OLM itself is down or not working",
    meaning="catalog-operator serves Subscriptions, catalogs and plans, and olm-operator serves CSVs. Either can be "
    "down, or hang with its pod still Ready, which shows only in new objects that get no status. Operators that "
    "are installed run on.",
    not_when="Its pod is being replaced, or the object with no status is less than two minutes old.",
    cure="Cure what keeps its pod from running, or restart it (restart-olm). If a CSV replaces itself, break that "
    "cycle first.",
    needs=(kinds.DEPLOYMENT, kinds.POD),
)
def olm_stalled(view: View) -> Iterator[Symptom]:
    deployments = {name: each for each in view.all(Deployment) if (name := component_of(each))}
    rollouts = Rollouts(view)
    for component in _EFFECTS:
        deployment, unserved = deployments.get(component), _unserved(view, component)
        if deployment:
            pods = rollouts.pods(deployment)
        else:
            pods = [pod for pod in view.all(Pod) if component_of(pod) == component]
        trouble = None if any(pod.ready for pod in pods) else first_trouble(pods)
        is_down = deployment and (not deployment.desired or (deployment.has_status and not is_serving(deployment)))
        if trouble and not (deployment and deployment.has_status and not is_down):
            yield _down(view, component, deployment or trouble.pod, trouble, unserved)
        elif deployment and is_down:
            yield _down(view, component, deployment, None, unserved)
        elif unserved:
            yield _hung(component, deployment, unserved)


def _unserved(view: View, component: str) -> list[Record]:
    """Oldest first. The component gives each of these a status within seconds."""
    blank: list[Record]
    if component == names.CATALOG_OPERATOR:
        blank = [each for _, each in subscriptions(view) if not each.has_status]
    else:
        blank = [csv for _, csv in csvs(view) if not csv.phase]
    old = [each for each in blank if each.meta.created and not view.within(each.meta.created, timeouts.START)]
    return sorted(old, key=lambda each: each.meta.created or 0)


def _waiting(unserved: list[Record]) -> Iterator[str]:
    for record in unserved[:3]:
        yield f"{record.key} was created at {format_time(record.meta.created or 0)}, and has no status."


def _down(view: View, component: str, subject: Record, trouble: Trouble | None, unserved: list[Record]) -> Symptom:
    deployment = subject if isinstance(subject, Deployment) else None
    if deployment and not deployment.desired:
        why, advice, since = "it is scaled to zero", f"Scale Deployment {deployment.key.path} back to 1.", None
        grace = timeouts.when_watching(view, timeouts.REACTION)
    elif trouble:
        why, advice, since, grace = f"its pod {trouble.what}", trouble.advice, trouble.since, RACE
    else:
        why, advice = "it has no ready pod", "Look at its pod's Events and log."
        since = unsettled_since(deployment) if deployment else None
        grace = RACE if unserved else timeouts.when_dated(view, since, timeouts.START)
    spins = component == names.OLM_OPERATOR and why != "it is scaled to zero"
    return Symptom(
        subject.ref,
        f"OLM's {component} is down, so {_EFFECTS[component]}: {why}.",
        evidence=lines(
            *(trouble.evidence if trouble else ()), deployment and replicas(deployment), *_waiting(unserved)
        ),
        related=tuple(each.ref for each in (trouble and trouble.pod, *unserved) if each and each is not subject),
        remedies=("restart-olm",) if not deployment or deployment.desired else (),
        advice=advice,
        badge="OLM down",
        since=since,
        grace=grace,
        causes=(_CYCLE,) if spins and (trouble is None or trouble.kind in ("crash", "memory")) else (),
    )


def _hung(component: str, deployment: Deployment | None, unserved: list[Record]) -> Symptom:
    subject, oldest = deployment or unserved[0], unserved[0]
    noun = kinds.CSV if component == names.OLM_OPERATOR else kinds.SUBSCRIPTION
    return Symptom(
        subject.ref,
        f"OLM's {component} is not doing its work: it has given no status to "
        f"{count(len(unserved), noun)} ({listing((each.key.path for each in unserved), most=3)}).",
        evidence=lines(*_waiting(unserved), replicas(deployment) if deployment else "Its Deployment was not seen."),
        related=tuple(each.ref for each in unserved if each is not subject),
        remedies=("restart-olm",),
        advice=f"Save {component}'s log before a restart: it is the only record of why.",
        badge="OLM hung",
        since=oldest.meta.created,
        causes=(*([_CYCLE] if component == names.OLM_OPERATOR else []), of_group(oldest.key)),
        unless=(Cause(oldest.key, LOOP_FAULTS),),
    )

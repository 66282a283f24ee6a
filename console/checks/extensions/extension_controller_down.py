from collections.abc import Iterator, Sequence

from console.analysis import timeouts
from console.analysis.extensions import namespace_ref
from console.analysis.olm_v1 import controller_of
from console.analysis.rollouts import Rollouts, is_serving, replicas, unsettled_since
from console.analysis.wording import excerpt, lines
from console.checks.check import Symptom, check
from console.checks.scopes import fixed
from console.model import codes, kinds, names
from console.model.catalogs import ClusterCatalog
from console.model.commands import Command, kubectl
from console.model.events import Timing
from console.model.facts import Facts
from console.model.operators import ClusterExtension
from console.model.progress import Progressing
from console.model.record import Ref
from console.model.text import listing
from console.model.workloads import Deployment
from console.state.view import View

_EFFECTS = {
    names.OPERATOR_CONTROLLER: "no ClusterExtension is installed, upgraded or removed",
    names.CATALOGD: "no ClusterCatalog is served or updated",
}


@check(
    codes.EXTENSION_CONTROLLER_DOWN,
    title="A controller of OLM v1 is down or not working",
    meaning="operator-controller serves ClusterExtensions, and catalogd serves ClusterCatalogs. While one is down, "
    "the conditions of its objects stay as they were. Operators that are installed keep running.",
    not_when="Its pod is being replaced, or the change that it has not processed is less than five minutes old.",
    fix="Fix what keeps its pod from running, scale it up, or restart it.",
    needs=(kinds.DEPLOYMENT, kinds.POD),
    scope=fixed(*_EFFECTS),
)
def extension_controller_down(view: View, component: str) -> Iterator[Symptom]:
    deployment, served = controller_of(view, component), _served(view, component)
    if deployment and (not deployment.desired or (deployment.has_status and not is_serving(deployment))):
        yield _down(view, component, deployment, served)
    elif waiting := _unprocessed(view, served):
        yield _not_working(component, deployment, waiting)


def _served(view: View, component: str) -> Sequence[Progressing]:
    return view.all(ClusterCatalog) if component == names.CATALOGD else view.all(ClusterExtension)


def _unprocessed(view: View, served: Sequence[Progressing]) -> list[Progressing]:
    """A controller works on one object at a time, so it is only slow while any of them still changes."""
    waiting = [record for record in served if not record.is_observed and record.changed is not None]
    if not waiting or view.within(view.last_change(*(record.key for record in served)), timeouts.INSTALL_TIMEOUT):
        return []
    # A manifest that was saved without its status shows nothing about the controller.
    return [record for record in waiting if record.conditions or view.timing is not Timing.SNAPSHOT or record.uid]


def _related(served: Sequence[Progressing]) -> tuple[Ref, ...]:
    return tuple(dict.fromkeys(namespace_ref(found) for found in served if isinstance(found, ClusterExtension)))


def _down(view: View, component: str, deployment: Deployment, served: Sequence[Progressing]) -> Symptom:
    rollouts, target = Rollouts(view), ("-n", deployment.namespace, f"deployment/{deployment.name}")
    problem, refusal = rollouts.problem(deployment), rollouts.refusal(deployment)
    since, grace = unsettled_since(deployment), timeouts.RACE
    why, advice = "it has no ready pod", "Look at the Events and the log of its pod."
    commands: tuple[Command, ...] = (kubectl("logs", *target),)
    if not deployment.desired:
        why, advice, commands = "it is scaled to zero", "Scale it up.", (kubectl("scale", *target, "--replicas=1"),)
        since, grace = None, timeouts.when_watching(view, timeouts.REACTION)
    elif problem:
        why, advice, commands, since = f"its pod {problem.what}", problem.advice, problem.commands, problem.since
    elif refusal:
        why, advice = f"the API server refuses its pod ({excerpt(refusal.message)})", "Fix what that error names."
    else:
        grace = timeouts.when_dated(view, since, timeouts.START)
    return Symptom(
        deployment.ref,
        f"{component} of OLM v1 is down, so {_EFFECTS[component]}: {why}.",
        evidence=lines(*(problem.evidence if problem else ()), replicas(deployment)),
        related=_related(served),
        facts=Facts(
            deployment=deployment.key,
            pod=problem.pod.key if problem else None,
            container=problem.container if problem else "",
        ),
        advice=advice,
        commands=commands,
        badge="OLM down",
        since=since,
        grace=grace,
    )


def _not_working(component: str, deployment: Deployment | None, waiting: Sequence[Progressing]) -> Symptom:
    target = ("-n", deployment.namespace, f"deployment/{deployment.name}") if deployment else ()
    return Symptom(
        (deployment or waiting[0]).ref,
        f"{component} of OLM v1 is not doing its work: for more than five minutes, it has not processed "
        f"{listing((str(record.key) for record in waiting), most=3)}.",
        evidence=(replicas(deployment) if deployment else "Its Deployment was not seen.",),
        related=_related(waiting),
        advice=f"Check that {component} is installed and running. Save its log before you restart it.",
        commands=(kubectl("logs", *target), kubectl("rollout", "restart", *target)) if target else (),
        badge="OLM hung",
        since=waiting[0].changed,
    )

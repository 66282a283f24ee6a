from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.unfinished import Unfinished, bridges, cluster_bridges, unfinished_reinstall
from console.analysis.wording import lines
from console.checks.check import Symptom, check
from console.checks.scopes import Scope
from console.model import codes, kinds, names
from console.model.clock import format_time
from console.model.commands import olmconsole
from console.model.events import Timing
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.rbac import Role
from console.model.record import Ref
from console.model.reinstall import HEARTBEAT_SECONDS
from console.model.subscription import Subscription
from console.model.text import listing
from console.model.workloads import Deployment
from console.state.indexes import index
from console.state.view import View

_SILENCE = 3 * HEARTBEAT_SECONDS
_WHILE_IT_RUNS = 1e9  # A grace that never ends: what the run causes waits with it.


@index(Deployment)
def _orphaned(deployment: Deployment) -> list[str]:
    return [deployment.namespace] if deployment.labelled_csv and not deployment.meta.owners else []


@check(
    codes.DANCE_UNFINISHED,
    title="A dance or a rollback has stopped halfway",
    meaning="It was killed, or stopped at a failure. The operator's pods may run with no Subscription or CSV, on the "
    "permissions of a bridge that nobody maintains. Nothing upgrades it, or repairs its Deployment.",
    not_when="The run is alive: it writes a heartbeat on its marker Role every ten seconds.",
    fix="Resume or undo the run on the machine that has its journal, or end it from any other (finish-dance).",
    needs=(kinds.SUBSCRIPTION, kinds.CSV, kinds.ROLE),
    scope=Scope(lambda view: view.values(bridges) | view.values(cluster_bridges) | view.values(_orphaned)),
)
def dance_unfinished(view: View, namespace: str) -> Iterator[Symptom]:
    if (unfinished := unfinished_reinstall(view, namespace)) is None:
        return
    evidence, marker = unfinished.evidence, unfinished.marker
    keys = [Key(kinds.SUBSCRIPTION, namespace, name) for name in unfinished.csvs]
    subscription = view.get(Subscription, keys[0]) if keys else None
    run, user = evidence.meta.labels.get(names.RUN, ""), marker.intent.user if marker else ""
    who = f"{user or 'Someone'}{f' on {marker.host}' if marker and marker.host else ''}"
    operator = listing(unfinished.csvs or unfinished.unsubscribed) or f"an operator in {namespace}"
    beat = (marker.heartbeat if marker else None) or evidence.meta.created
    alive = marker and not marker.stopped and view.timing is not Timing.SNAPSHOT and view.within(beat, _SILENCE)
    yield Symptom(
        subscription.ref if subscription else Ref(keys[0]) if keys else evidence.ref,
        f"{who} began a {unfinished.action} of {operator}, and it has not ended: {_state(view, unfinished)}.",
        evidence=lines(
            run and f"It is run {run}, noted in {evidence.key}.",
            marker and marker.heartbeat is not None and f"Its last heartbeat was at {format_time(marker.heartbeat)}.",
            isinstance(evidence, Deployment)
            and f"{evidence.key} has no owner, and its labels name a CSV that is gone.",
            isinstance(evidence, Role) and f"Its bridge is labelled {names.BRIDGE}={namespace}.",
            not marker and "Nothing on the cluster tells who ran it.",
        ),
        related=tuple(_affected(view, unfinished)),
        facts=Facts(subscription=keys[0] if keys else None),
        remedies=("finish-dance",) if keys else (),
        advice=_advice(unfinished, run),
        commands=tuple(olmconsole("runs", verb, run) for verb in ("resume", "undo")) if run else (),
        badge="unfinished",
        since=evidence.meta.created if marker else view.last_change(evidence.key, *keys),
        grace=_WHILE_IT_RUNS if alive else 0 if marker else timeouts.when_watching(view, timeouts.STEP),
    )


def _state(view: View, unfinished: Unfinished) -> str:
    namespace = unfinished.namespace
    subscriptions = (Key(kinds.SUBSCRIPTION, namespace, name) for name in unfinished.csvs)
    csvs = (Key(kinds.CSV, namespace, name) for name in (*unfinished.csvs.values(), *unfinished.unsubscribed))
    missing = [str(key) for key in (*subscriptions, *csvs) if view.absent(key)]
    return f"there is no {' and no '.join(missing)}" if missing else "its bridge or its pin is still in place"


def _affected(view: View, unfinished: Unfinished) -> Iterator[Ref]:
    """Any other finding on these is a consequence."""
    namespace, marker = unfinished.namespace, unfinished.marker
    removed = (name for target in marker.intent.targets for name in target.removed) if marker else ()
    csvs = [Key(kinds.CSV, namespace, name) for name in (*unfinished.csvs.values(), *unfinished.unsubscribed, *removed)]
    keys = [*(Key(kinds.SUBSCRIPTION, namespace, name) for name in unfinished.csvs), *csvs]
    keys += (deployment.key for deployment in view.all(Deployment, namespace) if deployment.labelled_csv in csvs)
    for subscription in view.all(Subscription, namespace):
        if subscription.name in unfinished.csvs and subscription.plan:
            keys.append(subscription.plan.key)
    for target in marker.intent.targets if marker else ():
        keys.append(Key(kinds.OPERATOR, "", f"{target.package}.{namespace}"))
    for key in dict.fromkeys(keys):
        yield record.ref if (record := view.find(key)) else Ref(key)


def _advice(unfinished: Unfinished, run: str) -> str:
    if not unfinished.csvs:
        pin = listing(unfinished.unsubscribed) or "the operator's CSV"
        return (
            "On the machine that ran it, resume or undo it: `olmconsole runs` lists it. Elsewhere, create the "
            f"Subscription again, Manual and with {pin} as its startingCSV; finish-dance can then end it."
        )
    anywhere = "From any machine, finish-dance links the CSV if it is still there, and installs it if not."
    return f"{anywhere} The machine that ran it can also resume or undo it{':' if run else ', with `olmconsole runs`.'}"

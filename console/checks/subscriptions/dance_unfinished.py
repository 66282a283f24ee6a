from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.unfinished import (
    Unfinished,
    affected_objects,
    bridges,
    cluster_bridges,
    is_running,
    subject_of,
    unfinished_reinstall,
)
from console.analysis.wording import lines
from console.checks.check import Symptom, check
from console.checks.scopes import Scope
from console.model import codes, kinds, names
from console.model.clock import format_time
from console.model.commands import olmconsole
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.rbac import Role
from console.model.text import listing
from console.model.workloads import Deployment
from console.state.indexes import index
from console.state.view import View


@index(Deployment)
def _orphaned(deployment: Deployment) -> list[str]:
    return [deployment.namespace] if deployment.labelled_csv and not deployment.meta.owners else []


@check(
    codes.DANCE_UNFINISHED,
    title="A reinstall (dance) or a rollback has stopped halfway",
    meaning="olmconsole was killed, or stopped at a failure. The operator's pods may be running without a "
    "Subscription or a CSV, on temporary copies of their permissions. Until the run is finished, OLM does not upgrade "
    "the operator or repair its Deployment.",
    not_when="The run has written a heartbeat within the last minute. That is repair-in-progress.",
    fix="Resume or undo the run on the machine that started it, or finish it from any machine (finish-dance).",
    needs=(kinds.SUBSCRIPTION, kinds.CSV, kinds.ROLE),
    scope=Scope(lambda view: view.values(bridges) | view.values(cluster_bridges) | view.values(_orphaned)),
)
def dance_unfinished(view: View, namespace: str) -> Iterator[Symptom]:
    if (unfinished := unfinished_reinstall(view, namespace)) is None or is_running(view, unfinished):
        return
    evidence, marker, run, keys = unfinished.evidence, unfinished.marker, unfinished.run, unfinished.subscriptions
    yield Symptom(
        subject_of(view, unfinished),
        f"{unfinished.who} began {unfinished.what}, and it stopped halfway: {_state(view, unfinished)}.",
        evidence=lines(
            run and f"The run is {run}, as recorded in {evidence.key}.",
            marker and marker.heartbeat is not None and f"Its last heartbeat was at {format_time(marker.heartbeat)}.",
            isinstance(evidence, Deployment)
            and f"{evidence.key} has no owner, and its labels name a CSV that no longer exists.",
            isinstance(evidence, Role) and f"Its temporary objects have the label {names.BRIDGE}={namespace}.",
            not marker and "Nothing on the cluster says who ran it.",
        ),
        related=affected_objects(view, unfinished),
        facts=Facts(subscription=keys[0] if keys else None),
        remedies=("finish-dance",) if keys else (),
        advice=_advice(unfinished),
        commands=tuple(olmconsole("runs", verb, run) for verb in ("resume", "undo")) if run else (),
        badge="unfinished",
        since=unfinished.heartbeat if marker else view.last_change(evidence.key, *keys),
        grace=0 if marker else timeouts.when_watching(view, timeouts.STEP),
        undated=marker is None,
    )


def _state(view: View, unfinished: Unfinished) -> str:
    installing = (*unfinished.csvs.values(), *unfinished.unsubscribed)
    csvs = (Key(kinds.CSV, unfinished.namespace, name) for name in installing)
    if missing := [str(key) for key in (*unfinished.subscriptions, *csvs) if view.absent(key)]:
        return f"there is no {' and no '.join(missing)}"
    return "its temporary objects or its changes to the Subscription are still in place"


def _advice(unfinished: Unfinished) -> str:
    if not unfinished.csvs:
        pin = listing(unfinished.unsubscribed) or "the operator's CSV"
        return (
            "Resume or undo the run on the machine that started it, where `olmconsole runs` lists it. From another "
            f"machine, create the Subscription again with Manual approval and {pin} as its startingCSV, and then "
            "use the remedy finish-dance."
        )
    how = ":" if unfinished.run else " with `olmconsole runs`."
    return (
        "The remedy finish-dance works from any machine: it links the Subscription to the CSV, and installs the CSV "
        f"if it is missing. On the machine that started the run, you can also resume or undo it{how}"
    )

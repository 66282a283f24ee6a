from collections.abc import Iterator

from console.analysis.unfinished import affected_objects, bridges, is_running, subject_of, unfinished_reinstall
from console.analysis.wording import lines
from console.checks.check import Symptom, check
from console.checks.scopes import Scope
from console.model import codes, kinds
from console.model.events import Timing
from console.model.findings import Severity
from console.state.view import View


@check(
    codes.REPAIR_IN_PROGRESS,
    severity=Severity.INFO,
    title="Someone is reinstalling or rolling back an operator",
    meaning="olmconsole is running, possibly on another machine. It deletes the operator's Subscription and CSV and "
    "creates them again, so missing objects are expected and are not reported until it ends. A dump cannot show "
    "whether the run continued, so there they are listed under this note.",
    not_when="The run has written no heartbeat for a minute. That is dance-unfinished.",
    fix="Wait for the run to end, and do not change the operator in the meantime.",
    needs=(kinds.ROLE,),
    scope=Scope(lambda view: view.values(bridges)),
)
def repair_in_progress(view: View, namespace: str) -> Iterator[Symptom]:
    if (unfinished := unfinished_reinstall(view, namespace)) is None or not is_running(view, unfinished):
        return
    watched = view.timing is not Timing.SNAPSHOT
    yield Symptom(
        subject_of(view, unfinished),
        f"{unfinished.who} is running {unfinished.what}."
        if watched
        else f"{unfinished.who} was running {unfinished.what} shortly before these objects were collected.",
        evidence=lines(
            unfinished.run and f"The run is {unfinished.run}, as recorded in {unfinished.evidence.key}.",
            "It has written a heartbeat within the last minute.",
        ),
        related=affected_objects(view, unfinished),
        advice="Wait for the run to end, and do not change the operator in the meantime."
        if watched
        else "Check the cluster again to see whether the run has ended.",
        badge="in repair",
        since=unfinished.evidence.meta.created,
        grace=0,
        expects_consequences=watched,
    )

from collections.abc import Iterator

from console.analysis.backlog import LONGEST_BACKLOG, SLOW_STEP, has_backlog
from console.analysis.olm import workloads_of
from console.checks.causes import OLM_OPERATOR_DOWN
from console.checks.check import Symptom, check
from console.model import codes, kinds, names
from console.model.facts import Facts
from console.model.findings import Severity
from console.model.kinds import Key
from console.model.record import Ref
from console.model.workloads import Deployment
from console.state.view import View


@check(
    codes.OLM_SLOW,
    severity=Severity.INFO,
    title="OLM is working through a backlog",
    meaning="olm-operator takes its steps, but each is late, as after many installs at once or on a node short of CPU. "
    "Until it has caught up, a first status, a copy, a finalizer or the next phase of a CSV may take "
    f"{LONGEST_BACKLOG / 60:.0f} minutes before it is a finding of its own.",
    not_when=f"No step has taken {SLOW_STEP:.0f} seconds in the last three minutes.",
    fix="Wait. A restart begins its queue again. If it lasts, give olm-operator more CPU, or disable copied CSVs.",
    needs=(kinds.CSV,),
)
def olm_slow(view: View) -> Iterator[Symptom]:
    if not has_backlog(view):
        return
    deployments = workloads_of(view, Deployment, names.OLM_OPERATOR)
    yield Symptom(
        deployments[-1].ref if deployments else Ref(Key(kinds.DEPLOYMENT, "", names.OLM_OPERATOR)),
        "OLM's olm-operator is slow: it is working through a backlog, so statuses, copies and deletions are late.",
        evidence=(f"A CSV has just waited over {SLOW_STEP:.0f} seconds for a step that an idle OLM takes at once.",),
        facts=Facts(component=names.OLM_OPERATOR),
        advice="Wait, and do not restart it: it would begin its queue again.",
        badge="slow",
        grace=0,
        unless=(OLM_OPERATOR_DOWN,),
    )

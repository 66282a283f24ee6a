from collections.abc import Iterator

from console.analysis.backlog import LONGEST_BACKLOG, SLOW_STEP, catalog_operator_has_backlog, has_backlog
from console.analysis.olm import workloads_of
from console.checks.causes import CATALOG_OPERATOR_DOWN, OLM_OPERATOR_DOWN
from console.checks.check import Symptom, check
from console.checks.scopes import fixed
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
    meaning="OLM is working, but each step is late, for example after many installs at once or on a node that is short "
    "of CPU. Until OLM has caught up, a missing status, copy or phase change is reported only after "
    f"{LONGEST_BACKLOG / 60:.0f} minutes.",
    not_when=f"No recent step took {SLOW_STEP:.0f} seconds or more, or OLM has made no progress for three minutes.",
    fix="Wait. A restart makes OLM start its queue from the beginning. If the backlog lasts, give OLM more CPU, or "
    "disable copied CSVs.",
    needs=(kinds.CSV,),
    scope=fixed(names.OLM_OPERATOR, names.CATALOG_OPERATOR),
)
def olm_slow(view: View, component: str) -> Iterator[Symptom]:
    if component == names.OLM_OPERATOR:
        slow, late, down = has_backlog(view), "CSV statuses, copies and deletions", OLM_OPERATOR_DOWN
        evidence = f"A CSV recently waited over {SLOW_STEP:.0f} seconds for a step that normally takes a second."
    else:
        slow, late, down = catalog_operator_has_backlog(view), "new Subscriptions", CATALOG_OPERATOR_DOWN
        evidence = "A Subscription has had no status for over a minute, and OLM has created InstallPlans since."
    if not slow:
        return
    deployments = workloads_of(view, Deployment, component)
    yield Symptom(
        deployments[-1].ref if deployments else Ref(Key(kinds.DEPLOYMENT, "", component)),
        f"OLM's {component} is slow: it is working through a backlog, so {late} are delayed.",
        evidence=(evidence,),
        facts=Facts(component=component),
        advice=f"Wait. Do not restart {component}, because it would start its queue from the beginning.",
        badge="slow",
        grace=0,
        unless=(down,),
    )

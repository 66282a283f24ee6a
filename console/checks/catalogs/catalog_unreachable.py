from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.catalog_advice import catalog_fix
from console.analysis.catalogs import connection_problem
from console.analysis.outages import Outage, is_churning, outages
from console.analysis.timeouts import RACE
from console.analysis.wording import because, excerpt, lines
from console.checks.check import Symptom, check
from console.model import codes, kinds
from console.model.clock import latest
from console.model.facts import Facts
from console.model.record import Ref
from console.model.text import count, listing
from console.state.view import View


@check(
    codes.CATALOG_UNREACHABLE,
    title="A catalog does not answer",
    meaning="OLM reads every catalog that a namespace can use, and gives up if one of them fails. So one failing "
    "catalog in OLM's global namespace stops installs and upgrades everywhere, even for operators from other catalogs. "
    "Operators that are already installed keep running.",
    not_when="The connection is READY, or it is IDLE or CONNECTING with no error, or the catalog's pod is still "
    "starting.",
    fix="Fix what keeps the catalog's pod from running, or restart the pod (restart-catalog). If Pod Security refuses "
    "the pod, run it restricted (set-catalog-security). If nobody needs the catalog, delete it or, for one of "
    "OpenShift's own, turn it off in OperatorHub (disable-default-catalog).",
    needs=(kinds.CATALOG_SOURCE, kinds.POD),
)
def catalog_unreachable(view: View) -> Iterator[Symptom]:
    for outage in outages(view).values():
        key, catalog, _, problem, reports = outage
        what = (connection_problem(catalog) if catalog else "") or "does not answer"
        blocked = {report.subscription.key for report in reports}
        namespaces = listing(sorted({key.namespace for key in blocked if key.namespace}))
        fix = catalog_fix(view, outage)
        why = f"its pod {problem.what}" if problem else catalog.message if catalog and not fix.cause else ""
        since, grace = _onset(view, outage)
        yield Symptom(
            catalog.ref if catalog else Ref(key),
            f"Catalog {key.path} {what}{because(why)} {fix.cause}".rstrip(),
            evidence=lines(
                catalog and catalog.state and f"The last state of OLM's connection was {catalog.state}.",
                catalog and catalog.address and f"OLM connects to {catalog.address}.",
                catalog
                and catalog.reason
                and f"The CatalogSource's status is {catalog.reason}{because(catalog.message)}",
                *(problem.evidence if problem else ()),
                reports and f"OLM says: {excerpt(reports[0].words)}.",
                namespaces and f"The failure is reported on {count(len(blocked), 'Subscription')} in {namespaces}.",
                not catalog and "The CatalogSource itself was not read.",
            ),
            related=tuple(pod.ref for pod in outage.pods),
            facts=Facts(
                catalog=key,
                pod=problem.pod.key if problem else None,
                container=problem.container if problem else "",
            ),
            remedies=fix.remedies,
            advice=f"{fix.advice} Until the catalog answers, OLM cannot install or upgrade operators in any namespace "
            f"that can use it.",
            commands=fix.commands,
            original=reports[0].words if reports else catalog.message if catalog else "",
            badge="unreachable",
            since=since,
            grace=grace,
        )


def _onset(view: View, outage: Outage) -> tuple[float | None, float]:
    """A catalog fails to connect while it starts, and for a moment whenever its pod is replaced."""
    _, catalog, pods, problem, reports = outage
    if problem and problem.kind != "schedule":
        return problem.since, RACE
    if catalog is None:
        return reports[0].since, RACE
    if is_churning(pods):
        return catalog.meta.created, timeouts.START
    started = latest(catalog.meta.created, *(pod.meta.created for pod in pods))
    if (pods or (catalog.image and not catalog.reason)) and view.within(started, timeouts.START):
        return started, timeouts.when_dated(view, started, timeouts.START)
    if reports or catalog.reason:
        return started, timeouts.when_watching(view, timeouts.REACTION)
    since = latest(started, catalog.last_connect)
    return since, timeouts.when_dated(view, since, timeouts.REACTION)

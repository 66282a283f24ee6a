from collections.abc import Iterator

from console.checks.check import RACE, Symptom, check
from console.checks.notions import patience
from console.checks.notions.catalogs import connection_trouble
from console.checks.notions.outages import Outage, outages
from console.checks.notions.words import because, excerpt, lines
from console.model import kinds
from console.model.clock import latest
from console.model.record import Ref
from console.model.text import count, listing
from console.state.view import View


@check(
    "catalog-unreachable",
    title="A catalog does not answer",
    meaning="The resolver reads every catalog that a namespace sees, and gives up if one fails. So one dead catalog "
    "in OLM's global namespace stops installs and upgrades everywhere, even of operators from other catalogs. "
    "Operators that are installed run on.",
    not_when="The connection is READY, or IDLE or CONNECTING with no complaint, or the catalog's pod is starting.",
    cure="Cure what keeps its pod from running, or restart the pod (restart-catalog). Delete a CatalogSource that "
    "nobody needs.",
    needs=(kinds.CATALOG_SOURCE, kinds.POD),
)
def catalog_unreachable(view: View) -> Iterator[Symptom]:
    for outage in outages(view).values():
        key, catalog, _, trouble, reports = outage
        what = (connection_trouble(catalog) if catalog else "") or "does not answer"
        why = f"its pod {trouble.what}" if trouble else catalog.message if catalog else ""
        blocked = {report.subscription.key for report in reports}
        namespaces = listing(sorted({each.namespace for each in blocked if each.namespace}))
        restartable = catalog is None or bool(outage.pods or catalog.image or not catalog.address)
        since, grace = _onset(view, outage)
        yield Symptom(
            catalog.ref if catalog else Ref(key),
            f"Catalog {key.path} {what}{because(why)}",
            evidence=lines(
                catalog and catalog.state and f"Its connection is {catalog.state}.",
                catalog and catalog.address and f"OLM dials {catalog.address}.",
                catalog and catalog.reason and f"Its status is {catalog.reason}{because(catalog.message)}",
                *(trouble.evidence if trouble else ()),
                reports and f"OLM says: {excerpt(reports[0].words)}.",
                namespaces and f"It is reported by {count(len(blocked), 'Subscription')}, in {namespaces}.",
                not catalog and "The CatalogSource itself was not read.",
            ),
            related=tuple(pod.ref for pod in outage.pods),
            remedies=("restart-catalog",) if restartable and not (trouble and trouble.kind == "pull") else (),
            advice=_advice(outage, restartable),
            original=reports[0].words if reports else catalog.message if catalog else "",
            badge="unreachable",
            since=since,
            grace=grace,
        )


def _onset(view: View, outage: Outage) -> tuple[float | None, float]:
    """A catalog that is starting fails to connect too. `lastConnect` is no onset: each retry resets it."""
    if outage.trouble and outage.trouble.kind != "schedule":
        return outage.trouble.since, RACE
    if outage.catalog is None:
        return outage.reports[0].since, RACE
    started = latest(outage.catalog.meta.created, *(pod.meta.created for pod in outage.pods))
    may_be_starting = outage.pods or (outage.catalog.image and not outage.catalog.reason)
    if outage.reports and not may_be_starting:
        return started, patience.when_watching(view, patience.REACTION)
    return started, patience.when_dated(view, started, patience.START if may_be_starting else patience.REACTION)


def _advice(outage: Outage, restartable: bool) -> str:
    if outage.trouble:
        cure = outage.trouble.advice
    elif restartable:
        cure = "If a new pod does not help, check its Service and any NetworkPolicy between it and OLM."
    else:
        cure = "OLM runs no pod for it: start the server at its address, or correct spec.address."
    return f"Until it answers or is deleted, nothing resolves in any namespace that sees it. {cure}"

from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.pods import first_problem
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds, names
from console.model.catalogs import CatalogSource
from console.model.facts import Facts
from console.model.findings import Severity
from console.model.workloads import Pod
from console.olm.messages import Origin
from console.state.indexes import index
from console.state.view import View


@index(Pod, per_namespace=True)
def _by_polled_catalog(pod: Pod) -> list[str]:
    return [name] if (name := pod.meta.labels.get(names.CATALOG_UPDATE_POD)) else []


@check(
    codes.CATALOG_FROZEN,
    severity=Severity.WARNING,
    title="A catalog answers, but gets no new content",
    meaning="OLM looks for a new catalog image by starting a second pod. While that pod cannot run, the catalog stays "
    "READY and serves its old content, so its operators are offered no upgrades.",
    not_when="The polling pod is still starting, or the catalog does not answer at all.",
    fix="Fix what keeps the polling pod from running. Do not restart the pod that serves the catalog, because its "
    "replacement may fail in the same way.",
    needs=(kinds.CATALOG_SOURCE, kinds.POD),
    scope=each(CatalogSource),
)
def catalog_frozen(view: View, catalog: CatalogSource) -> Iterator[Symptom]:
    polling = (pod for pod in view.lookup(_by_polled_catalog, catalog.name, catalog.namespace) if not pod.ready)
    if catalog.state != "READY" or catalog.deleting or not (problem := first_problem(polling, view, Origin.CATALOG)):
        return
    yield Symptom(
        catalog.ref,
        f"Catalog {catalog.key.path} is READY but frozen at its old content: its polling pod {problem.what}. "
        f"{problem.cause}".rstrip(),
        evidence=problem.evidence,
        related=(problem.pod.ref,),
        facts=Facts(catalog=catalog.key, pod=problem.pod.key, container=problem.container),
        advice=f"{problem.advice} Until then, do not restart the serving pod, because its replacement would fail too.",
        commands=problem.commands,
        badge="frozen",
        since=problem.since,
        grace=timeouts.when_watching(view, timeouts.STEP),
    )

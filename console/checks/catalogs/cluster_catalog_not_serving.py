from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.progress import setback
from console.analysis.wording import because, describe_condition, lines
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.catalogs import ClusterCatalog
from console.state.view import View


@check(
    codes.CLUSTER_CATALOG_NOT_SERVING,
    title="A ClusterCatalog is not being served",
    meaning="catalogd could not pull or unpack the catalog's image, so no ClusterExtension that selects this catalog "
    "can be resolved.",
    not_when="Its availabilityMode is Unavailable, it is unpacking for the first time, or it still serves earlier "
    "content while a poll fails.",
    fix="Correct the image reference, or the pull secret or mirror for it. Set spec.availabilityMode to Unavailable "
    "on a catalog that nobody needs.",
    needs=(kinds.CLUSTER_CATALOG,),
    scope=each(ClusterCatalog),
)
def cluster_catalog_not_serving(view: View, catalog: ClusterCatalog) -> Iterator[Symptom]:
    serving, failing = catalog.condition("Serving"), setback(catalog)
    condition = failing or serving
    as_intended = serving and (serving.true or serving.reason == "UserSpecifiedUnavailable")
    if condition is None or as_intended or catalog.disabled or catalog.deleting:
        return
    since = (serving or condition).since
    yield Symptom(
        catalog.ref,
        f"ClusterCatalog {catalog.name} is not being served{because(condition.message or condition.reason)}",
        evidence=lines(
            *map(describe_condition, catalog.conditions), catalog.image and f"Its image is {catalog.image}."
        ),
        advice="Check that the image exists, and that catalogd has the pull secret and mirror for its registry.",
        original=condition.message,
        badge="not serving",
        since=since,
        grace=timeouts.when_watching(view, timeouts.REACTION)
        if failing
        else timeouts.when_dated(view, since, timeouts.START),
    )

from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.wording import because, describe_condition, lines
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.catalogs import ClusterCatalog
from console.model.findings import Severity
from console.olm.messages import read_message
from console.olm.messages.known_error import Origin
from console.state.view import View


@check(
    codes.CLUSTER_CATALOG_NOT_SERVING,
    title="A ClusterCatalog is not being served",
    meaning="catalogd cannot pull or unpack the catalog's image, so no ClusterExtension that selects this catalog "
    "can be installed or upgraded. It is a warning if catalogd still serves the image from before the spec changed.",
    not_when="Its availabilityMode is Unavailable, it is unpacking for the first time, or it still serves earlier "
    "content while a poll fails.",
    fix="Correct the image, or the pull secret or mirror for it. Set spec.availabilityMode to Unavailable "
    "on a catalog that nobody needs.",
    needs=(kinds.CLUSTER_CATALOG,),
    scope=each(ClusterCatalog),
)
def cluster_catalog_not_serving(view: View, catalog: ClusterCatalog) -> Iterator[Symptom]:
    serving, error = catalog.condition("Serving"), catalog.error
    condition = error or serving
    outdated = bool(error and serving and serving.true and 0 < serving.observed_generation < error.observed_generation)
    as_intended = serving and ((serving.true and not outdated) or serving.reason == "UserSpecifiedUnavailable")
    if condition is None or as_intended or catalog.disabled or catalog.deleting:
        return
    since = catalog.changed if outdated else (serving or condition).since
    reading = read_message(condition.message, Origin.CLUSTER_CATALOG, image=catalog.image)
    state = "still serves its previous image" if outdated else "is not being served"
    cause = f". {reading.explanation}" if reading else because(condition.message or condition.reason)
    yield Symptom(
        catalog.ref,
        f"ClusterCatalog {catalog.name} {state}{cause}",
        evidence=lines(
            *map(describe_condition, catalog.conditions), catalog.image and f"Its image is {catalog.image}."
        ),
        advice=reading.advice if reading else "The log of catalogd may have more detail.",
        commands=reading.commands if reading else (),
        original=condition.message,
        badge="outdated" if outdated else "not serving",
        severity=Severity.WARNING if outdated else None,
        since=since,
        grace=timeouts.when_watching(view, timeouts.REACTION)
        if error
        else timeouts.when_dated(view, since, timeouts.START),
    )

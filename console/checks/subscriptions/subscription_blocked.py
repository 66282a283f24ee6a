from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.outages import dead_catalogs, outage_reports
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.unpacking import Unpacking, failed_unpacking
from console.analysis.wording import describe_condition, excerpt, lines
from console.checks.causes import RESOLVER_FAULTS, of_resolution
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.findings import Severity
from console.model.kinds import Key
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.view import View


@check(
    codes.SUBSCRIPTION_BLOCKED,
    title="A Subscription is blocked by a fault elsewhere",
    meaning="OLM resolves all Subscriptions in a namespace together, and writes the same failure on each of them. "
    "This Subscription is not at fault: the cause is another Subscription, a catalog or an unfinished upgrade. It is "
    "a warning if the operator is installed, because the operator then only misses upgrades.",
    not_when="The Subscription is itself at fault. Another finding then says how.",
    fix="Fix the root cause that the finding points to. Do not change this Subscription.",
    needs=(kinds.SUBSCRIPTION,),
    scope=NAMESPACES,
    stops_operator=True,
)
def subscription_blocked(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    dead = dead_catalogs(view)
    reported = outage_reports(view, namespace.name)
    reporters = {report.subscription.key: key for key in sorted(dead & reported.keys()) for report in reported[key]}
    for resolution in resolutions_in(view, namespace):
        yield from _blocked_by_resolution(resolution, [key for key in resolution.error.dead_catalogs if key in dead])
    if unpacking := failed_unpacking(view, namespace):
        yield from _blocked_by_bundle(unpacking)
    for subscription in namespace.subscriptions.values():
        if catalog := subscription.catalog if subscription.catalog in dead else reporters.get(subscription.key):
            yield _blocked_by_catalog(subscription, catalog)


def _symptom(
    subscription: Subscription,
    why: str,
    culprits: tuple[Ref, ...],
    causes: tuple[Cause, ...],
    *,
    evidence: tuple[str, ...] = (),
    original: str = "",
    since: float | None = None,
) -> Symptom:
    installed = subscription.installed_csv
    return Symptom(
        subscription.ref,
        f"Subscription {subscription.name} {'cannot be upgraded' if installed else 'cannot be installed'} {why}.",
        evidence=evidence,
        related=culprits,
        original=original,
        badge="blocked",
        severity=Severity.WARNING if installed else None,
        since=since,
        causes=causes,
        unless=(Cause(subscription.key, (*RESOLVER_FAULTS, codes.BUNDLE_UNPACK_FAILED, codes.UNEXPLAINED_FAILURE)),),
    )


def _blocked_by_resolution(resolution: Resolution, dead: list[Key]) -> Iterator[Symptom]:
    namespace, error, suspect = resolution.namespace, resolution.error, resolution.suspects[0]
    causes = (*of_resolution(resolution), Cause(suspect.key, (codes.UNEXPLAINED_FAILURE,)))
    evidence = lines(*error.plain()) or (f"OLM says: {excerpt(resolution.message)}.",)
    csvs = tuple(namespace.ref(kinds.CSV, name) for name in error.unreferenced)
    for subscription in resolution.affected:
        culprits: tuple[Ref, ...]
        if dead:
            culprits = tuple(Ref(catalog) for catalog in dead)
            why = f"while catalog {listing(catalog.path for catalog in dead)} does not answer"
        elif resolution.has_two_versions:
            why, culprits = f"until the upgrade from {error.unreferenced[0]} has finished", csvs
        elif subscription.key != suspect.key:
            why, culprits = (
                f"while Subscription {suspect.key.name} in the same namespace cannot be resolved",
                (suspect,),
            )
        else:
            why, culprits = "while OLM cannot resolve its namespace", csvs
        yield _symptom(
            subscription,
            why,
            culprits,
            causes,
            evidence=evidence,
            original=resolution.message,
            since=resolution.since,
        )


def _blocked_by_bundle(unpacking: Unpacking) -> Iterator[Symptom]:
    suspect = unpacking.suspects[0]
    whose = f"the bundle of Subscription {suspect.name}" if unpacking.jobs else "a bundle for its namespace"
    for subscription in unpacking.affected:
        yield _symptom(
            subscription,
            f"while {whose} cannot be unpacked",
            (suspect.ref,),
            tuple(
                Cause(subscription.key, (codes.BUNDLE_UNPACK_FAILED,))
                for subscription in (suspect, *unpacking.affected)
            ),
            evidence=(describe_condition(unpacking.condition),),
            original=unpacking.condition.message,
            since=unpacking.since,
        )


def _blocked_by_catalog(subscription: Subscription, catalog: Key) -> Symptom:
    unhealthy = subscription.raised("CatalogSourcesUnhealthy")
    return _symptom(
        subscription,
        f"while catalog {catalog.path} does not answer",
        (Ref(catalog),),
        (Cause(catalog, (codes.CATALOG_UNREACHABLE,)),),
        evidence=lines(
            f"The Subscription uses catalog {subscription.catalog.path}.", unhealthy and describe_condition(unhealthy)
        ),
    )

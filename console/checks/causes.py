"""Which findings can explain what. Checks refer to each other by code alone, and mostly through here."""

from console.analysis.resolutions import Resolution
from console.checks.chains import anywhere
from console.checks.check import Cause
from console.model import kinds, names
from console.model.csv import Csv
from console.model.kinds import Key

GROUP_FAULTS = ("operatorgroup-multiple", "operatorgroup-missing")
PLAN_FAULTS = ("installplan-failed", "crd-schema-rejects-resources", "crd-stored-version-dropped")
LOOP_FAULTS = ("stale-owner-uid", "missing-owner", "recreate-loop")
RESOLVER_FAULTS = (
    "subscription-duplicate",
    "operator-not-in-catalog",
    "csv-unreferenced",
    "upgrade-graph-broken",
    "dependency-unmet",
    "api-owner-conflict",
)

OLM_OPERATOR_DOWN = Cause(anywhere(kinds.DEPLOYMENT, names.OLM_OPERATOR), ("olm-stalled",))
CATALOG_OPERATOR_DOWN = Cause(anywhere(kinds.DEPLOYMENT, names.CATALOG_OPERATOR), ("olm-stalled",))


def of_group(resident: Key) -> Cause:
    """The namespace of this Subscription or CSV does not have exactly one OperatorGroup."""
    return Cause(resident, GROUP_FAULTS, related=True)


def of_csv(csv: Csv) -> tuple[Cause, ...]:
    """Why a CSV has not succeeded."""
    deployments = (Key(kinds.DEPLOYMENT, csv.namespace, each.name) for each in csv.deployments)
    return (
        of_group(csv.key),
        Cause(csv.key, ("replaces-cycle", "upgrade-blocked"), related=True),
        Cause(csv.key, ("install-mode-unsupported", "api-owner-conflict", "selector-immutable")),
        Cause(csv.key, ("requirements-not-met", "deployment-not-ready")),
        Cause(csv.key, ("deployment-not-ready", "apiservice-unavailable"), related=True),
        *(Cause(key, ("condition-name-flapping", *LOOP_FAULTS)) for key in deployments),
    )


def of_resolution(resolution: Resolution) -> tuple[Cause, ...]:
    """Why the resolver failed."""
    home, complaint, suspects = resolution.home, resolution.complaint, resolution.suspects
    # With no Subscription named, the suspects are all that carry the message.
    named = suspects if complaint.subscriptions else suspects[:1]
    absent_from = (home.subscriptions.get(each.subscription) for each in complaint.not_found)
    catalogs = (*complaint.dead_catalogs, *(each.catalog for each in absent_from if each))
    unreferenced = [home.ref(kinds.CSV, name).key for name in complaint.unreferenced]
    unfinished = (home.csvs.get(key.name) for key in unreferenced if key.name in home.claims)
    return (
        *(Cause(key, ("catalog-unreachable",)) for key in catalogs),
        *(Cause(ref.key, RESOLVER_FAULTS) for ref in named),
        *(Cause(key, ("upgrade-stuck", "csv-unreferenced", "replaces-cycle"), True) for key in unreferenced),
        *(Cause(key, ("dependency-unmet", "csv-stuck-deleting")) for key in unreferenced),
        *(cause for csv in unfinished if csv for cause in of_csv(csv)),
        of_group(resolution.carriers[0].key),
    )

"""Which findings can explain what. Checks refer to each other by code alone, and mostly through here."""

from console.analysis.resolutions import Resolution
from console.checks.chains import anywhere
from console.checks.check import Cause
from console.model import codes, kinds, names
from console.model.csv import Csv
from console.model.kinds import Key

GROUP_FAULTS = (codes.OPERATORGROUP_MULTIPLE, codes.OPERATORGROUP_MISSING)
PLAN_FAULTS = (codes.INSTALLPLAN_FAILED, codes.CRD_SCHEMA_REJECTS_RESOURCES, codes.CRD_STORED_VERSION_DROPPED)
LOOP_FAULTS = (codes.STALE_OWNER_UID, codes.MISSING_OWNER, codes.RECREATE_LOOP)
RESOLVER_FAULTS = (
    codes.SUBSCRIPTION_DUPLICATE,
    codes.OPERATOR_NOT_IN_CATALOG,
    codes.CSV_UNREFERENCED,
    codes.UPGRADE_GRAPH_BROKEN,
    codes.DEPENDENCY_UNMET,
    codes.API_OWNER_CONFLICT,
)

OLM_OPERATOR_DOWN = Cause(anywhere(kinds.DEPLOYMENT, names.OLM_OPERATOR), (codes.OLM_STALLED,))
CATALOG_OPERATOR_DOWN = Cause(anywhere(kinds.DEPLOYMENT, names.CATALOG_OPERATOR), (codes.OLM_STALLED,))


def of_freeze(member: Key) -> Cause:
    """catalog-operator skips the namespace of this Subscription."""
    return Cause(member, (codes.NAMESPACE_FROZEN,), related=True)


def of_group(member: Key) -> Cause:
    """The namespace of this Subscription or CSV does not have exactly one OperatorGroup."""
    return Cause(member, GROUP_FAULTS, related=True)


def of_csv(csv: Csv) -> tuple[Cause, ...]:
    """Why a CSV has not succeeded."""
    deployments = (Key(kinds.DEPLOYMENT, csv.namespace, deployment.name) for deployment in csv.deployments)
    return (
        of_group(csv.key),
        Cause(csv.key, (codes.REPLACES_CYCLE, codes.UPGRADE_BLOCKED), related=True),
        Cause(csv.key, (codes.INSTALL_MODE_UNSUPPORTED, codes.API_OWNER_CONFLICT, codes.SELECTOR_IMMUTABLE)),
        Cause(csv.key, (codes.REQUIREMENTS_NOT_MET, codes.DEPLOYMENT_NOT_READY)),
        Cause(csv.key, (codes.DEPLOYMENT_NOT_READY, codes.APISERVICE_UNAVAILABLE), related=True),
        *(Cause(key, (codes.CONDITION_NAME_FLAPPING, *LOOP_FAULTS)) for key in deployments),
    )


def of_resolution(resolution: Resolution) -> tuple[Cause, ...]:
    """Why the resolver failed."""
    namespace, error, suspects = resolution.namespace, resolution.error, resolution.suspects
    # With no Subscription named, the suspects are all that carry the message.
    named = suspects if error.subscriptions else suspects[:1]
    absent_from = (namespace.subscriptions.get(missing.subscription) for missing in error.not_found)
    catalogs = (*error.dead_catalogs, *(subscription.catalog for subscription in absent_from if subscription))
    unreferenced = [namespace.ref(kinds.CSV, name).key for name in error.unreferenced]
    unfinished = (namespace.csvs.get(key.name) for key in unreferenced if key.name in namespace.claims)
    return (
        *(Cause(key, (codes.CATALOG_UNREACHABLE,)) for key in catalogs),
        *(Cause(ref.key, RESOLVER_FAULTS) for ref in named),
        *(
            Cause(key, (codes.UPGRADE_STUCK, codes.CSV_UNREFERENCED, codes.REPLACES_CYCLE), True)
            for key in unreferenced
        ),
        *(Cause(key, (codes.DEPENDENCY_UNMET, codes.CSV_STUCK_DELETING)) for key in unreferenced),
        *(cause for csv in unfinished if csv for cause in of_csv(csv)),
        of_group(resolution.affected[0].key),
    )

from console.engine.refusal import Refused
from console.model import codes, kinds
from console.operations.goals import DanceGoal
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

PERMISSIONS = (
    requires("create patch delete", kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    requires("patch", kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, status=True),
    requires("patch delete", kinds.CSV, kinds.OPERATOR_CONDITION),
    requires(
        "create patch delete",
        kinds.ROLE,
        kinds.ROLE_BINDING,
        kinds.CLUSTER_ROLE,
        kinds.CLUSTER_ROLE_BINDING,
        kinds.VALIDATING_WEBHOOKS,
        kinds.MUTATING_WEBHOOKS,
    ),
    requires("bind escalate", kinds.ROLE, kinds.CLUSTER_ROLE, note="unless you hold all of the operator's permissions"),
    requires("patch", kinds.API_SERVICE),
    requires("get patch delete", kinds.SERVICE_ACCOUNT, kinds.SERVICE, kinds.CONFIG_MAP),
    requires("get patch delete", kinds.SECRET, note="optional, to make the new CSV their owner"),
    requires("delete", kinds.POD, note="to restart a parent operator"),
    requires("create", kinds.CSV, note="only to undo the run"),
)


@remedy(
    DanceGoal.NAME,
    title="Reinstall the operator at the same version, while its pods keep running",
    changes="Creates temporary copies of the operator's RBAC and webhook configurations. Deletes the Subscription and "
    "CSV, and those of any child operators, but keeps the objects that they own. Creates the Subscription "
    "again, pinned to the same version, and approves only that InstallPlan. Existing ServiceAccounts, "
    "Services, ConfigMaps, Secrets and CRDs are not overwritten. Restarts a parent operator. Finally restores "
    "any RBAC that OLM did not create again, and removes the temporary copies and the pin.",
    fixes=(
        codes.CSV_UNREFERENCED,
        codes.INSTALLPLAN_FAILED,
        codes.REQUIREMENTS_NOT_MET,
        codes.SUBSCRIPTION_STALLED,
        codes.UPGRADE_STUCK,
    ),
    permissions=PERMISSIONS,
    last_resort=True,
)
def dance(case: Case) -> DanceGoal:
    if (key := case.finding.facts.subscription) is None:
        raise Refused(f"{case.finding.object.key} has no Subscription, so OLM cannot reinstall it.")
    return DanceGoal(key)

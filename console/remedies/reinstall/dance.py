from console.engine.refusal import Refused
from console.operations.goals import DanceGoal
from console.remedies.remedy import Case, remedy

PERMISSIONS = (
    "get, list, create, patch, delete subscriptions; patch subscriptions/status",
    "get, list, patch, delete clusterserviceversions; the same and create on installplans; patch installplans/status",
    "get, list, create, delete, bind, escalate roles and clusterroles (or hold all the operator's permissions)",
    "patch roles; get, list, create, delete rolebindings, clusterrolebindings and webhook configurations",
    "patch clusterroles, clusterrolebindings, webhook configurations and apiservices",
    "get, list, patch, delete serviceaccounts and services; the same on configmaps and, optionally, secrets",
    "get, list deployments and pods; delete pods, for a parent",
    "to undo: create clusterserviceversions, and patch what the CSV owned",
)


@remedy(
    DanceGoal.NAME,
    title="Reinstall the operator at its version, under its running pods",
    changes="Clones the operator's RBAC and webhook configurations as a bridge. Deletes the Subscription and CSV, "
    "and those of its children, keeping what they own. Subscribes again, pinned, and approves that plan alone, "
    "without its steps for the ServiceAccounts, Services, ConfigMaps, Secrets and CRDs that exist. Restarts a parent "
    "operator. Re-creates the RBAC that OLM has not, and removes the bridge and the pin.",
    permissions=PERMISSIONS,
    last_resort=True,
)
def dance(case: Case) -> DanceGoal:
    if (key := case.finding.facts.subscription) is None:
        raise Refused(f"{case.finding.object.key} has no Subscription, so nothing could reinstall it.")
    return DanceGoal(key)

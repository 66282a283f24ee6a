import re

from console.engine.conditions import RolledOut
from console.engine.documents import containers_of
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.text import count
from console.model.workloads import Deployment
from console.olm.v0.condition_name import owning_csv
from console.operations.lookups import existing, subscription_of
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

_QUANTITY = re.compile(r"(\d{1,18}(?:\.\d{1,9})?)(|m|k|M|G|T|Ki|Mi|Gi|Ti)")
_UNITS = {"": 1, "m": 1e-3, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40}
_LEAST = 128 * 2**20  # Twice a tiny limit would still start no operator.


@remedy(
    "raise-memory",
    title="Raise the operator's memory limit in the Subscription",
    changes="Sets `spec.config.resources` of the Subscription. The memory limit is twice the operator's largest "
    "current limit, or the value that you give, as in `--choose 2Gi`. OLM applies it to every container of the "
    "operator, but only when the Deployment is ready, so the Deployment is also patched directly.",
    fixes=(codes.DEPLOYMENT_NOT_READY,),
    permissions=(requires("patch", kinds.SUBSCRIPTION, kinds.DEPLOYMENT),),
)
def raise_memory(case: Case) -> Plan:
    view, facts = case.view, case.finding.facts
    deployment = existing(view, Deployment, facts.deployment)
    owner = owning_csv(deployment)
    csv = existing(view, Csv, owner.key if owner else None)
    subscription = subscription_of(view, csv)
    if subscription is None:
        raise Refused(
            f"{csv.name} has no Subscription in which to set the limit.",
            "Raise the limit in the Deployment inside the CSV.",
        )
    document = view.document_of(deployment)
    keys = sorted({deployment.key, *(deployment.key._replace(name=declared.name) for declared in csv.deployments)})
    containers = [container for key in keys for container in containers_of(view.document(key))]
    killed = next((found for found in containers_of(document) if found.text("name") == facts.container), None)
    if killed is None or not killed.at("resources", "limits").text("memory"):
        raise Refused(
            f"Container {facts.container} has no memory limit to raise.",
            "Check the node's free memory and the namespace's LimitRange.",
        )
    limits = _highest_limits(containers)
    present = max((found.at("resources", "limits").text("memory") for found in containers), key=_amount)
    limits["memory"] = case.choice or _doubled(present)
    if _amount(limits["memory"]) <= _amount(present):
        raise Refused(
            f"{case.choice} is not a valid quantity above the current limit of {present}.",
            "Specify a larger value, such as 2Gi.",
        )

    # OLM replaces each container's resources whole, so the requests must be given too.
    requests = {"memory": killed.at("resources", "limits").text("memory")} | killed.at("resources", "requests").raw
    resources = {"limits": limits, "requests": requests}
    resized = [container.raw | {"resources": resources} for container in containers_of(document)]
    everywhere = (
        f"OLM applies these requests and limits to each of the operator's {count(len(containers), 'container')}."
    )
    return Plan(
        summary=f"Raise the memory limit of {deployment.name} from {present} to "
        f"{limits['memory']}. The limit is set in "
        f"Subscription {subscription.name}, so it is kept across upgrades.",
        steps=(
            Patch.of(
                document,
                {"spec": {"template": {"spec": {"containers": resized}}}},
                "OLM applies spec.config only to a Deployment that is ready, and this one cannot become ready.",
            ),
            Patch.of(
                view.document_of(subscription),
                {"spec": {"config": {"resources": resources}}},
                "OLM would revert the edit to the Deployment, but it keeps settings from spec.config.",
            ),
            Wait((RolledOut(deployment.key),), 300, why="the new pod to be ready"),
        ),
        warnings=(*([everywhere] if len(containers) > 1 else []), *revert_warnings(view, subscription)),
        healthy=(csv.key,),
        lasting_fix=f"If the container is killed again, choose a higher limit. {CHANGE_THE_SOURCE}",
        subject=subscription.key,
    )


def _highest_limits(containers: list[Fields]) -> Json:
    """Return the highest limit of each resource that all containers limit, so that none gets less than it has."""
    limits = [container.at("resources", "limits").raw for container in containers]
    shared = (name for name in limits[0] if all(name in own for own in limits))
    return {name: max((str(own[name]) for own in limits), key=_amount) for name in shared}


def _doubled(limit: str) -> str:
    mebibytes = round(max(2 * _amount(limit), _LEAST) / 2**20)
    return f"{mebibytes}Mi" if mebibytes % 1024 else f"{mebibytes // 1024}Gi"


def _amount(quantity: str) -> float:
    """Parse a quantity. An invalid one is 0."""
    match = _QUANTITY.fullmatch(quantity)
    return float(match[1]) * _UNITS[match[2]] if match else 0

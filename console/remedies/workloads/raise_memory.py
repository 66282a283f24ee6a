import re

from console.engine.conditions import RolledOut
from console.engine.documents import containers_of
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.text import count
from console.model.workloads import Deployment
from console.olm.v0.condition_name import owning_csv
from console.operations.lookups import existing, subscription_of
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.remedy import Case, remedy

_QUANTITY = re.compile(r"(\d{1,18}(?:\.\d{1,9})?)(|m|k|M|G|T|Ki|Mi|Gi|Ti)")
_UNITS = {"": 1, "m": 1e-3, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40}
_LEAST = 128 * 2**20  # Twice a tiny limit would still start no operator.


@remedy(
    "raise-memory",
    title="Raise the operator's memory limit in the Subscription",
    changes="Sets `spec.config.resources`, with twice the largest memory limit that the operator has now, or the one "
    "that you give, as in `--choose 2Gi`. OLM applies that to every container of the operator, but only once the "
    "Deployment is ready, so the Deployment gets it directly too.",
    permissions=("patch subscriptions and deployments",),
)
def raise_memory(case: Case) -> Plan:
    view, facts = case.view, case.finding.facts
    deployment = existing(view, Deployment, facts.deployment)
    owner = owning_csv(deployment)
    csv = existing(view, Csv, owner.key if owner else None)
    subscription = subscription_of(view, csv)
    if subscription is None:
        raise Refused(f"{csv.name} has no Subscription to hold the limit.", "Raise it in the CSV's own Deployment.")
    document = view.document_of(deployment)
    keys = sorted({deployment.key, *(deployment.key._replace(name=declared.name) for declared in csv.deployments)})
    containers = [container for key in keys for container in containers_of(view.document(key))]
    killed = next((found for found in containers_of(document) if found.text("name") == facts.container), None)
    if killed is None or not killed.at("resources", "limits").text("memory"):
        raise Refused(
            f"Container {facts.container} has no memory limit that spec.config could raise.",
            "Look at the node's memory and the namespace's LimitRange.",
        )
    limits = _highest_limits(containers)
    present = max((found.at("resources", "limits").text("memory") for found in containers), key=_amount)
    limits["memory"] = case.choice or _doubled(present)
    if _amount(limits["memory"]) <= _amount(present):
        raise Refused(f"{case.choice} is not a quantity above the present limit, {present}.", "Give one such as 2Gi.")

    # OLM replaces each container's resources whole, so the requests must be given too.
    requests = {"memory": killed.at("resources", "limits").text("memory")} | killed.at("resources", "requests").raw
    resources = {"limits": limits, "requests": requests}
    resized = [container.raw | {"resources": resources} for container in containers_of(document)]
    everywhere = f"OLM gives these requests and limits to each of the operator's {count(len(containers), 'container')}."
    return Plan(
        summary=f"The memory limit of {deployment.name} goes from {present} to {limits['memory']}. It is set in "
        f"Subscription {subscription.name}, so it outlasts upgrades.",
        steps=(
            Patch.of(
                document,
                {"spec": {"template": {"spec": {"containers": resized}}}},
                "OLM applies a new spec.config only to a Deployment that is ready, which this one never gets.",
            ),
            Patch.of(
                view.document_of(subscription),
                {"spec": {"config": {"resources": resources}}},
                "OLM would undo the edit to the Deployment, but spec.config lasts.",
            ),
            Wait((RolledOut(deployment.key),), 300, why="the new pod to be ready"),
        ),
        warnings=(*([everywhere] if len(containers) > 1 else []), *revert_warnings(view, subscription)),
        healthy=(csv.key,),
        lasting_fix=f"If it is killed again, choose a higher limit. {CHANGE_THE_SOURCE}",
        subject=subscription.key,
    )


def _highest_limits(containers: list[Fields]) -> Json:
    """Of the resources that every container is limited in, so that none gets less than it has."""
    limits = [container.at("resources", "limits").raw for container in containers]
    shared = (name for name in limits[0] if all(name in own for own in limits))
    return {name: max((str(own[name]) for own in limits), key=_amount) for name in shared}


def _doubled(limit: str) -> str:
    mebibytes = round(max(2 * _amount(limit), _LEAST) / 2**20)
    return f"{mebibytes}Mi" if mebibytes % 1024 else f"{mebibytes // 1024}Gi"


def _amount(quantity: str) -> float:
    """0 for what is no quantity."""
    match = _QUANTITY.fullmatch(quantity)
    return float(match[1]) * _UNITS[match[2]] if match else 0

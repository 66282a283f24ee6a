"""How an object differs from the one that a step was planned on."""

from console.model.cluster import Cluster
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.remedies.documents import agrees, is_deleting
from console.remedies.engine.judging import absence, first_unmet
from console.remedies.plan import Plan
from console.remedies.steps import Bulk, Create, Delete, Patch, Restart, SetEnv, Single, subject

SAMPLE = 25  # So many of a bulk step's objects are looked at beforehand. Each is checked again in its turn.


def sampled(plan: Plan) -> list[Single]:
    return [each for step in plan.steps for each in (step.steps[:SAMPLE] if isinstance(step, Bulk) else (step,))]


def plan_drift(plan: Plan, cluster: Cluster) -> str:
    """Why the plan no longer fits the cluster. Empty if it does."""
    seen: set[Key] = set()
    for step in sampled(plan):
        target = subject(step)
        if target is None or target.key in seen:
            continue
        seen.add(target.key)
        if isinstance(step, Create) and not step.if_absent and not step.unless and cluster.get(target.key):
            return f"{target.key} exists already"
        if isinstance(step, Patch | Delete) and step.if_present:
            continue
        if isinstance(step, Patch | SetEnv | Delete | Restart) and target.uid:
            document = cluster.get(target.key)
            if fault := absence(target, document) or content_drift(step, document or {}):
                return fault
    return first_unmet(cluster, plan.premises)


def content_drift(step: Single, document: Json) -> str:
    if isinstance(step, Patch) and step.before is not None:
        if not agrees(document, step.before) and not agrees(document, step.changes):
            return f"what the plan would set in {step.target.key} has changed"
    elif isinstance(step, Delete) and step.restorable and not is_deleting(document):
        planned, present = (Fields(each).at("metadata").number("generation") for each in (step.document, document))
        if planned and planned != present:
            return f"{step.target.key} was edited"
    return ""

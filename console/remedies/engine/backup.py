"""All that a plan may lose, as YAML that `kubectl apply` takes."""

from console.model.cluster import Cluster
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.remedies.documents import creatable, to_yaml, with_metadata, without_nulls
from console.remedies.plan import Plan
from console.remedies.steps import Bulk, Patch

HEADER = "# olmconsole backup, version 1\n"


def backup_text(plan: Plan, cluster: Cluster) -> str:
    """Owner references are left out: applied with a UID that is gone, they get the object collected."""
    stubs = _relabelled(plan)
    documents = (stubs.get(key) or cluster.get(key) for key in plan.at_risk)
    return HEADER + "".join(f"---\n{to_yaml(_applyable(document))}" for document in documents if document)


def _applyable(document: Json) -> Json:
    status = {"status": document["status"]} if document.get("status") else {}
    return with_metadata(creatable(document), ownerReferences=None) | status


def _relabelled(plan: Plan) -> dict[Key, Json]:
    """Thousands of copies that lose only a label are not read whole: their labels are all there is to save."""
    stubs = {}
    for step in (part for bulk in plan.steps if isinstance(bulk, Bulk) for part in bulk.steps):
        if isinstance(step, Patch) and step.before and list(step.changes) == ["metadata"]:
            kind, namespace, name = key = step.target.key
            typed = {"apiVersion": KINDS[kind].api_version, "kind": kind}
            stubs[key] = with_metadata(typed | without_nulls(step.before), name=name, namespace=namespace)
    return stubs

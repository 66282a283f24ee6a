"""All that a plan may lose, as YAML that `kubectl apply` takes."""

from collections.abc import Collection

from console.engine.documents import creatable, to_yaml, with_metadata, without_nulls
from console.engine.plan import Plan
from console.engine.secrets import without_bundled_secrets
from console.engine.steps import Bulk, Patch
from console.model.cluster import Cluster
from console.model.fields import Json
from console.model.kinds import KINDS, Key

HEADER = "# olmconsole backup, version 1\n"


def backup_text(plan: Plan, cluster: Cluster, saved: Collection[Key] = ()) -> str:
    """Return the backup as YAML. It leaves out `saved`, which an earlier plan of the run has already backed up."""
    stubs = _relabelled(plan)
    found = filter(None, (stubs.get(key) or cluster.get(key) for key in plan.at_risk if key not in saved))
    return "".join(f"---\n{to_yaml(_applyable(without_bundled_secrets(document)))}" for document in found)


def _applyable(document: Json) -> Json:
    """Owner references are left out: applied with a UID that is gone, they get the object collected."""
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

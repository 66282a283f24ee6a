"""Before a CSV is deleted, its cluster-scoped objects get a finalizer, or OLM would delete what they own."""

from console.engine.dependents import FINALIZED
from console.engine.guards.guard import GuardedStep, guard
from console.engine.permissions import Authorizer, access, describe_access
from console.engine.refusal import Refused
from console.engine.steps import Delete
from console.model import names
from console.model.parsing import RECORD_TYPES


@guard(Delete)
def may_protect_what_olm_deletes(step: Delete, at: GuardedStep) -> None:
    csv, cluster = step.target.key, at.view.session.source.cluster
    if cluster is None or not step.deletes_original_csv:
        return
    labels = {names.OWNER: csv.name, names.OWNER_NAMESPACE: csv.namespace}
    objects = (record for kind in FINALIZED for record in at.view.all(RECORD_TYPES[kind], None, **labels))
    for denied in Authorizer(cluster).missing(access("patch", record.key) for record in objects):
        raise Refused(
            f"You do not have permission to {describe_access(denied)}. OLM deletes these objects together with "
            f"{csv.name}, and olmconsole needs that permission to keep the objects that they own.",
            "Ask a cluster administrator for that permission.",
        )

"""Brings a plan from a journal of format 1 or 2 to the present format."""

from msgspec import structs

from console.engine.documents import owners_of, ref_of
from console.engine.plan import Plan
from console.engine.steps import Delete, Step
from console.model import kinds
from console.model.kinds import Key
from console.model.record import Ref


def migrate(plan: Plan) -> Plan:
    # The next version's plan can wait under the same finding at once, so the operator's health alone decides.
    fixes = () if plan.remedy == "approve-plan" else plan.fixes
    return _with_listed_dependents(structs.replace(plan, fixes=fixes))


def _with_listed_dependents(plan: Plan) -> Plan:
    """An uninstall left its CSV's objects to the garbage collector. It now deletes those that it backed up."""

    def migrated(step: Step) -> Step:
        if not isinstance(step, Delete) or step.orphan or step.target.key.kind != kinds.CSV:
            return step
        namespace, name = step.target.key[1:]
        owners = {(kinds.CSV, name), (kinds.OPERATOR_CONDITION, name)}
        owned = (
            ref_of(document)
            for document in plan.keep
            if ref_of(document).key.namespace == namespace
            if any((owner.get("kind"), owner.get("name")) in owners for owner in owners_of(document))
        )
        condition = [Ref(Key(kinds.OPERATOR_CONDITION, namespace, name))] if step.deletes_original_csv else []
        return structs.replace(step, dependents=(*condition, *owned))

    return structs.replace(plan, steps=tuple(map(migrated, plan.steps)))

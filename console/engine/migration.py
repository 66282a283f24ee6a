"""Brings a plan from a journal of format 1 or 2 to the present format."""

from msgspec import structs

from console.engine.documents import owners_of, ref_of
from console.engine.plan import Plan
from console.engine.steps import Delete, Step
from console.model import kinds
from console.model.fields import Fields
from console.model.record import Owner, Ref


def migrate(plan: Plan) -> Plan:
    # The next version's plan can wait under the same finding at once, so the operator's health alone decides.
    fixes = () if plan.remedy == "approve-plan" else plan.fixes
    return _with_listed_dependents(structs.replace(plan, fixes=fixes))


def _with_listed_dependents(plan: Plan) -> Plan:
    """The garbage collector found what went with a CSV. Now those objects are listed, from the plan's backup."""

    def migrated(step: Step) -> Step:
        if not isinstance(step, Delete) or not step.deletes_original_csv:
            return step
        csv, listed = step.target.key, list[Ref]()
        for document in (kept for kept in plan.keep if ref_of(kept).key.namespace == csv.namespace):
            for owner in (Owner.parse(Fields(owner), csv.namespace) for owner in owners_of(document)):
                if owner.key == csv._replace(kind=kinds.OPERATOR_CONDITION):
                    listed += (Ref(owner.key, owner.uid), ref_of(document))
                elif owner.key == csv and not step.orphan:
                    listed.append(ref_of(document))
        return structs.replace(step, dependents=tuple(dict.fromkeys(listed)))

    return structs.replace(plan, steps=tuple(map(migrated, plan.steps)))

from console.analysis.targets import describe
from console.engine.conditions import Exists
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Delete
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.subscription import Subscription
from console.model.text import listing
from console.model.workloads import Deployment
from console.olm.v0.condition_name import right_name
from console.olm.v0.targets import selects, supports, targets
from console.operations.lookups import CHECK_AGAIN
from console.operations.resync import resync
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.choices import all_but_one
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy


@remedy(
    "delete-operatorgroup",
    title="Delete the extra OperatorGroup",
    changes="Deletes the OperatorGroups that you choose, so that exactly one is left.",
    fixes=(codes.OPERATORGROUP_MULTIPLE,),
    permissions=(requires("delete", kinds.OPERATOR_GROUP), requires("patch", kinds.SUBSCRIPTION)),
)
def delete_operatorgroup(case: Case) -> Plan:
    view, namespace = case.view, case.finding.object.key.namespace
    groups = [group for group in view.all(OperatorGroup, namespace) if not group.deleting]
    if len(groups) < 2:
        raise Refused(f"Found no second OperatorGroup in namespace {namespace}.", *CHECK_AGAIN)
    csvs = view.as_collected.all(Csv, namespace)
    in_use = case.finding.facts.group
    deleted, kept = all_but_one(case, groups, lambda group: _about(group, in_use), in_use)

    after = _targets(kept)
    if unfit := [csv.name for csv in csvs if csv.install_modes and not supports(csv.install_modes, namespace, after)]:
        warnings = [
            f"{listing(unfit)} does not support {describe(after)}, and will fail with OperatorGroup {kept.name}."
        ]
    else:
        # OLM rewrites a CSV's annotations for whichever group it meets. Its Deployment keeps what it ran with.
        served = {right_name(found): found.targets for found in view.partial.all(Deployment, namespace)}
        warnings = [
            f"{csv.name} currently serves {describe(before)}, and will serve {describe(after)} instead."
            for csv in csvs
            if (before := served.get(csv.name)) and set(before) != set(after)
        ]
    why = "OLM does not manage operators in a namespace that has more than one OperatorGroup."
    return Plan(
        summary=f"Keep {kept.name} as the only OperatorGroup in namespace {namespace}. The operators there will target "
        f"{describe(after)}.",
        steps=(
            *(Delete(view.document_of(record), why=why) for record in deleted),
            *(
                resync(view, subscription, "Any change to the Subscription makes OLM process it again.")
                for subscription in view.as_collected.all(Subscription, namespace)[:1]
            ),
        ),
        premises=(Exists(kept.ref),),
        warnings=(*warnings, *revert_warnings(view, *deleted)),
        lasting_fix=CHANGE_THE_SOURCE,
        subject=deleted[0].key,
    )


def _targets(group: OperatorGroup) -> tuple[str, ...]:
    return group.resolved if selects(group) else targets(group, ())


def _about(group: OperatorGroup, in_use: Key | None) -> str:
    return f"targets {describe(_targets(group))}" + (
        ", and is the group that the operators were using" if group.key == in_use else ""
    )

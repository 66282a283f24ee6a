from console.analysis.targets import describe
from console.model.csv import Csv
from console.model.operators import OperatorGroup
from console.model.subscription import Subscription
from console.model.text import listing
from console.reconcile.targets import selects, supports, targets
from console.remedies.conditions import Exists
from console.remedies.parts.choices import all_but_one
from console.remedies.parts.lookups import LOOK_AGAIN
from console.remedies.parts.resync import resync
from console.remedies.parts.reverts import AT_THE_SOURCE, revert_warnings
from console.remedies.plan import Plan
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Delete


@remedy(
    "delete-operatorgroup",
    title="Delete the OperatorGroup that you choose",
    changes="Deletes the chosen OperatorGroups, so that one is left.",
    rights=("delete operatorgroups",),
)
def delete_operatorgroup(case: Case) -> Plan:
    read, home = case.read, case.finding.object.key.namespace
    groups = [each for each in read.all(OperatorGroup, home) if not each.deleting]
    if len(groups) < 2:
        raise Refused(f"No second OperatorGroup in {home} could be read.", LOOK_AGAIN)
    csvs = read.all(Csv, home)
    doomed, kept = all_but_one(case, groups, lambda group: _about(group, csvs))

    after = _targets(kept)
    if unfit := [csv.name for csv in csvs if csv.install_modes and not supports(csv.install_modes, home, after)]:
        warnings = [f"{listing(unfit)} does not support {describe(after)}, and will fail in {kept.name}."]
    else:
        moved = [csv for csv in csvs if csv.targets and set(csv.targets) != set(after)]
        warnings = [
            f"{csv.name} served {describe(csv.targets or ())}, and will serve {describe(after)}." for csv in moved
        ]
    why = "OLM manages no operator in a namespace that has more than one group."
    return Plan(
        summary=f"{kept.name} is left as the one group of {home}, so the operators there target {describe(after)}.",
        steps=(
            *(Delete(read.document_of(each), why=why) for each in doomed),
            *(resync(read, each, "Any write makes OLM resolve now.") for each in read.all(Subscription, home)[:1]),
        ),
        premises=(Exists(kept.ref),),
        warnings=(*warnings, *revert_warnings(read, *doomed)),
        lasting_fix=AT_THE_SOURCE,
        subject=doomed[0].key,
    )


def _targets(group: OperatorGroup) -> tuple[str, ...]:
    return group.resolved if selects(group) else targets(group, ())


def _about(group: OperatorGroup, csvs: list[Csv]) -> str:
    members = listing(csv.name for csv in csvs if csv.group == group.name)
    return f"targets {describe(_targets(group))}" + (f", and is the group of {members}" if members else "")

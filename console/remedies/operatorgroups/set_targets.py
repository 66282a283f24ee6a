from console.analysis.groups import supported_targets
from console.analysis.targets import describe
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.operators import OperatorGroup
from console.model.text import listing
from console.olm.v0.targets import ALL, supports
from console.operations.lookups import CHECK_AGAIN, existing, fresh_targets
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy


@remedy(
    "set-targets",
    title="Change the OperatorGroup to targets that its operators support",
    changes="Sets `spec.targetNamespaces` of the OperatorGroup and removes its selector. You choose from the targets "
    "that every CSV in the namespace supports: `before` (the targets that the operator last ran with), `own` "
    "or `all`.",
    fixes=(codes.INSTALL_MODE_UNSUPPORTED,),
    permissions=(requires("patch", kinds.OPERATOR_GROUP),),
)
def set_targets(case: Case) -> Plan:
    view = case.view
    csv = existing(view, Csv, case.finding.object.key)
    namespace, present = csv.namespace, fresh_targets(view, csv)
    group = existing(view, OperatorGroup, present.group.key if present.group else None)
    if supports(csv.install_modes, namespace, present.namespaces):
        raise Refused(f"{csv.name} now supports the targets of OperatorGroup {group.name}.", *CHECK_AGAIN)
    csvs = view.all(Csv, namespace)
    fitting = supported_targets(view.as_collected, csv)
    if not fitting:
        supported = "; ".join(f"{member.name} supports {listing(member.install_modes)}" for member in csvs)
        raise Refused(
            f"No set of target namespaces is supported by every operator in this namespace: {supported}.",
            f"Install {csv.name} in its own namespace.",
        )
    options = {name: describe(targets) for name, targets in fitting.items()}
    # Only going back to what it ran with needs no decision: the targets say where an operator has permissions.
    default = "before" if "before" in fitting and not case.choice else ""
    targets = fitting[default or case.choose(f"Which namespaces should OperatorGroup {group.name} target?", options)]

    working = [member.name for member in csvs if member.phase == "Succeeded"]
    question = (
        f"{listing(working)} currently serves {describe(present.namespaces)}, and would serve "
        f"{describe(targets)} instead. Continue?"
    )
    spec = {"targetNamespaces": None if targets == ALL else list(targets), "selector": None}
    widened = (
        ["The operators in this namespace will get their permissions in all namespaces."] if targets == ALL else []
    )
    return Plan(
        summary=f"Change OperatorGroup {group.name} to target {describe(targets)} instead of "
        f"{describe(present.namespaces)}.",
        steps=(
            Patch.of(
                view.document_of(group),
                {"spec": spec},
                "OLM runs a CSV only if it supports the OperatorGroup's targets.",
            ),
        ),
        checked=tuple(f"{member.name} supports these targets." for member in csvs),
        warnings=(*widened, *revert_warnings(view, group)),
        questions=(question,) if working else (),
        healthy=(csv.key, *(member.key for member in csvs if member.name in working)),
        lasting_fix=CHANGE_THE_SOURCE,
        subject=group.key,
    )

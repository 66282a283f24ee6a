from console.analysis.groups import supported_targets
from console.analysis.targets import describe
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch
from console.model.csv import Csv
from console.model.operators import OperatorGroup
from console.model.text import listing
from console.olm.v0.targets import ALL, supports
from console.operations.lookups import CHECK_AGAIN, existing, fresh_targets
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.remedy import Case, remedy


@remedy(
    "set-targets",
    title="Give the OperatorGroup targets that its operators support",
    changes="Sets the group's `spec.targetNamespaces`, and removes its selector. You choose among the targets that "
    "every CSV in the namespace supports: `before` (what the operator last ran with), `own` or `all`.",
    permissions=("patch operatorgroups",),
)
def set_targets(case: Case) -> Plan:
    view = case.view
    csv = existing(view, Csv, case.finding.object.key)
    namespace, present = csv.namespace, fresh_targets(view, csv)
    group = existing(view, OperatorGroup, present.group.key if present.group else None)
    if supports(csv.install_modes, namespace, present.namespaces):
        raise Refused(f"{csv.name} supports the targets of {group.name} by now.", *CHECK_AGAIN)
    csvs = view.all(Csv, namespace)
    fitting = supported_targets(view.as_collected, csv)
    if not fitting:
        supported = "; ".join(f"{member.name} supports {listing(member.install_modes)}" for member in csvs)
        raise Refused(f"No targets fit every operator here: {supported}.", f"Give {csv.name} a namespace of its own.")
    options = {name: describe(targets) for name, targets in fitting.items()}
    # Only going back to what it ran with needs no decision: the targets say where an operator has permissions.
    default = "before" if "before" in fitting and not case.choice else ""
    targets = fitting[default or case.choose(f"What should {group.name} target?", options)]

    working = [member.name for member in csvs if member.phase == "Succeeded"]
    question = (
        f"{listing(working)} serves {describe(present.namespaces)} now, and would serve {describe(targets)}. Go on?"
    )
    spec = {"targetNamespaces": None if targets == ALL else list(targets), "selector": None}
    widened = ["The operators here get their permissions in every namespace."] if targets == ALL else []
    return Plan(
        summary=f"{group.name} targets {describe(targets)}, in place of {describe(present.namespaces)}.",
        steps=(
            Patch.of(view.document_of(group), {"spec": spec}, "OLM runs a CSV only with targets that it supports."),
        ),
        checked=tuple(f"{member.name} supports these targets." for member in csvs),
        warnings=(*widened, *revert_warnings(view, group)),
        questions=(question,) if working else (),
        healthy=(csv.key, *(member.key for member in csvs if member.name in working)),
        lasting_fix=CHANGE_THE_SOURCE,
        subject=group.key,
    )

from console.analysis.catalogs import followed_channel
from console.analysis.targets import describe
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Create
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import KINDS
from console.model.operators import OperatorGroup
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.v0.targets import ALL, supports
from console.operations.lookups import CHECK_AGAIN, csvs_of
from console.operations.resync import resync
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import what_follows
from console.session.fresh import FreshView


@remedy(
    "create-operatorgroup",
    title="Create an OperatorGroup that fits the operators here",
    changes="Creates one OperatorGroup, with the targets that the installed operators had before or else the narrowest "
    "that all support: their own namespace, then all namespaces. `--choose own` or `all` overrides that.",
    permissions=("create operatorgroups", "patch subscriptions", "list packagemanifests"),
)
def create_operatorgroup(case: Case) -> Plan:
    view, namespace = case.view, case.finding.object.key.namespace
    if groups := view.all(OperatorGroup, namespace):
        raise Refused(f"{namespace} has OperatorGroup {groups[0].name} by now.", *CHECK_AGAIN)
    csvs, subscriptions = view.as_collected.all(Csv, namespace), view.as_collected.all(Subscription, namespace)
    modes = {csv.name: csv.install_modes for csv in csvs}
    modes |= {
        subscription.package: _offered_modes(view, subscription)
        for subscription in subscriptions
        if not csvs_of(view.as_collected, subscription)
    }

    named = {"own": (namespace,), "all": ALL}
    before = [csv.targets for csv in csvs if csv.targets]
    candidates = [*before, *named.values()]
    if case.choice:
        candidates = [
            named[case.choose("What should it target?", {name: describe(targets) for name, targets in named.items()})]
        ]
    fitting = (
        targets for targets in candidates if all(supports(own, namespace, targets) for own in modes.values() if own)
    )
    targets = next(fitting, None)
    if targets is None:
        supported = "; ".join(f"{name} supports {listing(own)}" for name, own in modes.items() if own)
        raise Refused(
            f"A group for {' or '.join(map(describe, dict.fromkeys(candidates)))} would not fit: {supported}.",
            "Create a group with the targets that you want, and give operators that disagree a namespace each.",
        )

    group = {
        "apiVersion": KINDS[kinds.OPERATOR_GROUP].api_version,
        "kind": kinds.OPERATOR_GROUP,
        "metadata": {"name": next((csv.group for csv in csvs if csv.group), namespace), "namespace": namespace},
        "spec": {} if targets == ALL else {"targetNamespaces": list(targets)},
    }
    unknown = [name for name, own in modes.items() if not own]
    question = f"The install modes of {listing(unknown)} could not be read. Target {describe(targets)} all the same?"
    return Plan(
        summary=f"{namespace} gets an OperatorGroup that targets {describe(targets)}"
        f"{', as its operators did before' if targets in before else ''}. {what_follows(view, namespace)}",
        steps=(
            Create(group, why="OLM installs and runs nothing in a namespace that has no group."),
            *(resync(view, subscription, "Any write makes OLM resolve now.") for subscription in subscriptions[:1]),
        ),
        checked=tuple(f"{name} supports these targets." for name, own in modes.items() if own),
        warnings=("The operators here get their permissions in every namespace.",) if targets == ALL else (),
        questions=(question,) if unknown else (),
        irreversible=("What OLM installs once the group is there.",),
    )


def _offered_modes(view: FreshView, subscription: Subscription) -> tuple[str, ...]:
    """Those of its channel's head. Empty if that cannot be told."""
    channel = followed_channel(view.partial, subscription)
    return channel.install_modes if channel else ()

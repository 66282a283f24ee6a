from console.analysis.catalogs import followed_channel
from console.analysis.targets import describe
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Create
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.kinds import KINDS
from console.model.operators import OperatorGroup
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.v0.targets import ALL, supports
from console.operations.lookups import CHECK_AGAIN, csvs_of
from console.operations.resync import resync
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import what_follows
from console.session.fresh import FreshView


@remedy(
    "create-operatorgroup",
    title="Create an OperatorGroup that the operators in the namespace support",
    changes="Creates one OperatorGroup. It targets the namespaces that the installed operators targeted before. If "
    "those are unknown, it targets its own namespace if all operators support that, and otherwise all "
    "namespaces. Use `--choose own` or `--choose all` to decide yourself.",
    fixes=(codes.OPERATORGROUP_MISSING,),
    permissions=(requires("create", kinds.OPERATOR_GROUP), requires("patch", kinds.SUBSCRIPTION)),
)
def create_operatorgroup(case: Case) -> Plan:
    view, namespace = case.view, case.finding.object.key.namespace
    if groups := view.all(OperatorGroup, namespace):
        raise Refused(f"Namespace {namespace} now has OperatorGroup {groups[0].name}.", *CHECK_AGAIN)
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
            named[
                case.choose(
                    "Which namespaces should the OperatorGroup target?",
                    {name: describe(targets) for name, targets in named.items()},
                )
            ]
        ]
    fitting = (
        targets for targets in candidates if all(supports(own, namespace, targets) for own in modes.values() if own)
    )
    targets = next(fitting, None)
    if targets is None:
        supported = "; ".join(f"{name} supports {listing(own)}" for name, own in modes.items() if own)
        raise Refused(
            "The operators in this namespace do not all support an OperatorGroup that targets "
            f"{' or '.join(map(describe, dict.fromkeys(candidates)))}: {supported}.",
            "Create an OperatorGroup with the targets that you want, and move any operator that does not "
            "support them to its own namespace.",
        )

    group = {
        "apiVersion": KINDS[kinds.OPERATOR_GROUP].api_version,
        "kind": kinds.OPERATOR_GROUP,
        "metadata": {"name": next((csv.group for csv in csvs if csv.group), namespace), "namespace": namespace},
        "spec": {} if targets == ALL else {"targetNamespaces": list(targets)},
    }
    unknown = [name for name, own in modes.items() if not own]
    question = f"Could not read the install modes of {listing(unknown)}. Target {describe(targets)} anyway?"
    return Plan(
        summary=f"Create an OperatorGroup in namespace {namespace} that targets "
        f"{describe(targets)}{', as its operators did before' if targets in before else ''}. "
        f"{what_follows(view, namespace)}",
        steps=(
            Create(group, why="OLM does not install or manage operators in a namespace without an OperatorGroup."),
            *(
                resync(view, subscription, "Any change to the Subscription makes OLM process it again.")
                for subscription in subscriptions[:1]
            ),
        ),
        checked=tuple(f"{name} supports these targets." for name, own in modes.items() if own),
        warnings=("The operators in this namespace will get their permissions in all namespaces.",)
        if targets == ALL
        else (),
        questions=(question,) if unknown else (),
        irreversible=("Undo does not remove what OLM installs once the OperatorGroup exists.",),
    )


def _offered_modes(view: FreshView, subscription: Subscription) -> tuple[str, ...]:
    """Return the install modes of the channel's head, or nothing if they are unknown."""
    channel = followed_channel(view.partial, subscription)
    return channel.install_modes if channel else ()

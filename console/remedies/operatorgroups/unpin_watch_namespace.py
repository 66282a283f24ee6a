from console.engine.documents import containers_of, declared_deployments
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch
from console.model import names
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.workloads import Deployment, EnvVar
from console.olm.v0.condition_name import owning_csv
from console.operations.lookups import CHECK_AGAIN, existing, subscription_of
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.remedy import Case, remedy

_ANNOTATION = f"metadata.annotations['{names.TARGET_NAMESPACES}']"
_FROM_TARGETS = {"name": names.WATCH_NAMESPACE, "valueFrom": {"fieldRef": {"fieldPath": _ANNOTATION}}}


@remedy(
    "unpin-watch-namespace",
    title="Let WATCH_NAMESPACE follow the group's targets",
    changes="Edits the Subscription's `spec.config.env`: it drops a WATCH_NAMESPACE that is pinned there, or overrides "
    "one that is pinned elsewhere. OLM then rolls the operator's pods.",
    permissions=("patch subscriptions",),
)
def unpin_watch_namespace(case: Case) -> Plan:
    view = case.view
    deployment = existing(view, Deployment, case.finding.object.key)
    owner = owning_csv(deployment)
    if owner is None:
        raise Refused(f"No CSV owns {deployment.key}.", *CHECK_AGAIN)
    csv = existing(view, Csv, owner.key)
    subscription = subscription_of(view, csv)
    if subscription is None:
        raise Refused(
            f"{csv.name} has no Subscription whose spec.config could override the variable.",
            f"In the CSV's own Deployment, take {names.WATCH_NAMESPACE} from {_ANNOTATION}.",
        )
    document = view.document_of(subscription)
    env = Fields(document).at("spec", "config").each("env")
    others = [variable.raw for variable in env if variable.text("name") != names.WATCH_NAMESPACE]
    pinned_here, pinned_by_author = _pins(env), _author_pins(view.document_of(csv), deployment.name)
    if not _runs_pinned(view.document_of(deployment)):
        raise Refused(f"{deployment.key} does not pin {names.WATCH_NAMESPACE}.", *CHECK_AGAIN)
    if len(others) < len(env) and not pinned_here:
        raise Refused(
            f"{subscription.key} already unpins {names.WATCH_NAMESPACE}, but OLM has not applied that.",
            "Read olm-operator's log, and restart it if it is not syncing.",
        )

    if pinned_here and not pinned_by_author:
        wanted, why = others, "This entry overrides the operator's own setting, which follows the targets."
    else:
        wanted, why = [*others, _FROM_TARGETS], "OLM would undo an edit to the Deployment, but spec.config lasts."
    question = f"{csv.name} pins the variable itself, and may be unable to serve other namespaces. Override it?"
    return Plan(
        summary=f"OLM rolls {deployment.name} with a {names.WATCH_NAMESPACE} that follows the group's targets.",
        steps=(Patch.of(document, {"spec": {"config": {"env": wanted or None}}}, why),),
        warnings=(
            "The operator starts to act on custom resources that it has ignored so far.",
            *revert_warnings(view, subscription),
        ),
        questions=(question,) if pinned_by_author else (),
        lasting_fix=CHANGE_THE_SOURCE,
        subject=subscription.key,
    )


def _pins(env: list[Fields]) -> bool:
    variables = (EnvVar.parse(variable) for variable in env if variable.text("name") == names.WATCH_NAMESPACE)
    return any(variable.value or variable.field_path == "metadata.namespace" for variable in variables)


def _runs_pinned(deployment: Json) -> bool:
    return any(_pins(container.each("env")) for container in containers_of(deployment))


def _author_pins(csv: Json, name: str) -> bool:
    return any(_runs_pinned(declared.raw) for declared in declared_deployments(csv) if declared.text("name") == name)

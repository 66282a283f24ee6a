from console.engine.documents import containers_of, declared_deployments
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch
from console.model import codes, kinds, names
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.workloads import Deployment, EnvVar
from console.olm.v0.condition_name import owning_csv
from console.operations.lookups import CHECK_AGAIN, existing, subscription_of
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

_ANNOTATION = f"metadata.annotations['{names.TARGET_NAMESPACES}']"
_FROM_TARGETS = {"name": names.WATCH_NAMESPACE, "valueFrom": {"fieldRef": {"fieldPath": _ANNOTATION}}}


@remedy(
    "unpin-watch-namespace",
    title="Make WATCH_NAMESPACE follow the OperatorGroup's targets",
    changes="Edits `spec.config.env` of the Subscription. It removes a fixed WATCH_NAMESPACE value that is set there, "
    "or overrides one that is set elsewhere. OLM then restarts the operator's pods.",
    fixes=(codes.TARGET_NOT_WATCHED,),
    permissions=(requires("patch", kinds.SUBSCRIPTION),),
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
            f"{csv.name} has no Subscription, so the variable cannot be overridden in spec.config.",
            f"Edit the Deployment inside the CSV so that {names.WATCH_NAMESPACE} is read from {_ANNOTATION}.",
        )
    document = view.document_of(subscription)
    env = Fields(document).at("spec", "config").each("env")
    others = [variable.raw for variable in env if variable.text("name") != names.WATCH_NAMESPACE]
    pinned_here, pinned_by_author = _pins(env), _author_pins(view.document_of(csv), deployment.name)
    if not _runs_pinned(view.document_of(deployment)):
        raise Refused(f"{deployment.key} does not set {names.WATCH_NAMESPACE} to a fixed value.", *CHECK_AGAIN)
    if len(others) < len(env) and not pinned_here:
        raise Refused(
            f"{subscription.key} already overrides {names.WATCH_NAMESPACE}, but OLM has not applied that to the "
            "Deployment.",
            "Read the log of olm-operator, and restart it if it is not reconciling.",
        )

    if pinned_here and not pinned_by_author:
        wanted, why = (
            others,
            "This entry overrides the operator's own setting, which follows the OperatorGroup's targets.",
        )
    else:
        wanted, why = (
            [*others, _FROM_TARGETS],
            "OLM would revert an edit to the Deployment, but it keeps settings from spec.config.",
        )
    question = (
        f"{csv.name} sets this variable to a fixed value itself, so the operator may not support other namespaces. "
        "Override it anyway?"
    )
    return Plan(
        summary=f"Make {names.WATCH_NAMESPACE} of Deployment {deployment.name} follow the OperatorGroup's targets. OLM "
        "then restarts its pods.",
        steps=(Patch.of(document, {"spec": {"config": {"env": wanted or None}}}, why),),
        warnings=(
            "The operator will start to act on custom resources that it has ignored until now.",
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

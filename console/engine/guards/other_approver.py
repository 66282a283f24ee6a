"""A reinstall edits OLM's InstallPlan before it approves it. A policy that approves it sooner would undo that."""

from collections.abc import Iterator

from console.engine.guards.guard import GuardedStep, guard
from console.engine.refusal import Refused
from console.engine.steps import Approve, Delete, Step, Subscribe
from console.model import kinds
from console.model.dynamic import ApiResource
from console.model.errors import ApiError
from console.model.fields import Fields, Json
from console.model.parsing import key_of
from console.model.subscription import Subscription
from console.session.fresh import FreshView

_OPERATOR_POLICIES = ApiResource("policy.open-cluster-management.io/v1beta1", "OperatorPolicy", "operatorpolicies")
_MANAGED = "operatorpolicy.policy.open-cluster-management.io/managed"  # A label and an annotation.
_HARM = (
    "The policy would approve the InstallPlan before olmconsole can protect your CRDs, ConfigMaps and Secrets from "
    "being overwritten."
)


@guard(Step)  # type: ignore[type-abstract]
def no_policy_approves_first(step: Step, at: GuardedStep) -> None:
    deletes = isinstance(step, Delete) and step.target.key.kind in (kinds.SUBSCRIPTION, kinds.CSV)
    if not (deletes or isinstance(step, Subscribe)) or not at.later(Approve):
        return
    policies = at.view.once(_operator_policies)
    for subscription in at.progress.subscriptions:
        for policy in _enforcing(policies or (), subscription):
            raise Refused(
                f"OperatorPolicy {key_of(policy).path} is enforced for {subscription.package}. {_HARM}",
                "Set remediationAction of the policy to inform (on the hub cluster, if the policy comes from "
                "there), then try again.",
            )
    for document in (other.document for other in at.progress.steps.values() if isinstance(other, Subscribe)):
        metadata = Fields(document).at("metadata")
        if policies is None and any(_MANAGED in metadata.mapping(part) for part in ("labels", "annotations")):
            raise Refused(
                f"An OperatorPolicy manages {key_of(document)}, and olmconsole could not read whether that "
                f"policy is enforced. {_HARM}",
                "Ask a cluster administrator for permission to list "
                f"{_OPERATOR_POLICIES.plural}.{_OPERATOR_POLICIES.group}. If the policy is on another cluster, "
                f"set it to inform, and remove the label and annotation {_MANAGED} from the Subscription.",
            )


def _operator_policies(view: FreshView) -> list[Json] | None:
    """None if they cannot be read here."""
    if not view.live or view.dynamic.resource(_OPERATOR_POLICIES.api_version, _OPERATOR_POLICIES.kind) is None:
        return None
    try:
        return list(view.dynamic.list(_OPERATOR_POLICIES))
    except ApiError as error:
        if error.status not in (403, 404):
            raise
        return None


def _enforcing(policies: list[Json] | tuple[()], subscription: Subscription) -> Iterator[Json]:
    for policy in policies:
        spec = Fields(policy).at("spec")
        wanted = spec.at("subscription")
        # With no namespace, the controller takes the one that the package suggests.
        applies = wanted.text("name") == subscription.package and wanted.text("namespace") in (
            "",
            subscription.namespace,
        )
        if applies and spec.text("remediationAction").lower() == "enforce":
            yield policy

from collections.abc import Iterator

from msgspec import structs

from console.analysis.namespaces import OperatorNamespace
from console.analysis.plan_errors import explain_plan_error
from console.analysis.plans import next_step, plan_failures
from console.analysis.reinstall import offer_dance
from console.analysis.reruns import retry_obstacle
from console.analysis.wording import excerpt, lines
from console.checks.causes import of_group
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.state.view import View


@check(
    codes.INSTALLPLAN_FAILED,
    title="A Subscription's InstallPlan has failed",
    meaning="A plan retries a failing step for one minute and then fails for good, even if the cause goes away. What "
    "it had not yet created stays missing, so its CSV is usually Pending, while the Subscription may say "
    "AtLatestKnown. A step that is forbidden is retried for ever, and keeps the plan Installing.",
    not_when="A newer plan has taken its place, or it has been retrying for less than a minute.",
    fix="Fix what refused the step, then run the plan again (retry-plan) or reinstall the operator (dance). "
    "If the API server calls an object of the bundle invalid, no retry can work. A conversion webhook that is gone "
    "must be taken out of its CRD (remove-conversion-webhook).",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
    stops_operator=True,
)
def installplan_failed(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for current, _, message, since in plan_failures(view, namespace, "other"):
        step = next_step(current.plan) if current.plan else None
        error = explain_plan_error(view, current, step, message)
        retry = () if current.plan and retry_obstacle(view, current.plan) else ("retry-plan",)
        helps = error.retry_helps and not current.retrying
        remedies = (*retry, *offer_dance(view, next(iter(current.subscriptions), None))) if helps else ()
        yield Symptom(
            current.subject,
            f"{current.name} for {current.concerns} {'keeps failing' if current.retrying else 'failed'}{error.how}",
            evidence=lines(
                step and f"The first step not done is {step.kind} {step.name}, of {step.resolving or 'its bundle'}.",
                message and f"OLM says: {excerpt(message, 600)}.",
                "It is Installing, and OLM tries again." if current.retrying else "OLM does not retry a failed plan.",
            ),
            related=current.related,
            facts=structs.replace(current.facts, crd=error.dead_conversion),
            remedies=("remove-conversion-webhook",) if error.dead_conversion else remedies,
            advice=error.advice,
            original=message,
            badge="plan failed",
            since=since,
            causes=(of_group(current.subject.key),),
        )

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
    meaning="OLM retries a failing step for one minute. Then the InstallPlan fails, and stays failed even if the cause "
    "goes away. The objects that it had not yet created stay missing, so its CSV is usually Pending, although the "
    "Subscription may say AtLatestKnown. A step that the API server forbids is retried without end, and the "
    "InstallPlan stays in the phase Installing.",
    not_when="A newer InstallPlan has replaced it, or it has been retrying for less than a minute.",
    fix="Fix the cause that the finding names. Then run the InstallPlan again (retry-plan) or reinstall the operator "
    "(dance). If the API server rejects an object of the bundle as invalid, only another version helps. If a CRD calls "
    "a conversion webhook that is gone, remove the webhook from the CRD (remove-conversion-webhook).",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
    stops_operator=True,
)
def installplan_failed(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for current, _, message, since in plan_failures(view, namespace, "other"):
        step = next_step(current.plan) if current.plan else None
        error = explain_plan_error(view, current, message)
        retry = () if current.plan and retry_obstacle(view, current.plan) else ("retry-plan",)
        helps = error.retry_helps and not current.retrying
        remedies = (*retry, *offer_dance(view, next(iter(current.subscriptions), None))) if helps else ()
        failed = "keeps failing" if current.retrying else "failed"
        where = f" at {step.kind} {step.name}" if step and step.name else ""
        yield Symptom(
            current.subject,
            f"{current.name} for {current.concerns} {failed}{where}. {error.explanation}".rstrip(),
            evidence=lines(
                step
                and f"The first unfinished step is {step.kind} {step.name}, from {step.resolving or 'the bundle'}.",
                message and f"OLM says: {excerpt(message)}.",
                "OLM is still retrying the step." if current.retrying else "OLM does not retry a failed InstallPlan.",
            ),
            related=current.related,
            facts=structs.replace(current.facts, crd=error.dead_conversion),
            remedies=("remove-conversion-webhook",) if error.dead_conversion else remedies,
            advice=error.advice,
            commands=error.commands,
            original=message,
            badge="plan failed",
            since=since,
            causes=(of_group(current.subject.key),),
        )

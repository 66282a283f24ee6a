import re
from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.plans import next_step, plan_failures
from console.analysis.wording import because, excerpt, lines
from console.checks.causes import of_group
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.state.view import View

_NO_SUCH_API = re.compile(
    r"api-server resource not found installing (\S{1,63}) (\S{1,253}): GroupVersionKind (\S{1,320}), Kind="
)


@check(
    codes.INSTALLPLAN_FAILED,
    title="A Subscription's InstallPlan has failed",
    meaning="A plan retries a failing step for one minute and then fails for good, even if the cause goes away. What "
    "it had not yet created stays missing, so its CSV is usually Pending, while the Subscription may say "
    "AtLatestKnown.",
    not_when="A newer plan has taken its place, or it is still retrying.",
    fix="Fix what refused the step, then run the plan again (retry-plan) or reinstall the operator (dance).",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
)
def installplan_failed(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for current, _, message, since in plan_failures(view, namespace, "other"):
        step = next_step(current.plan) if current.plan else None
        at = f" at {step.kind} {step.name}" if step and step.name else ""
        if no_api := _NO_SUCH_API.search(message):
            kind, name, api = no_api.groups()
            how = f": the bundle's {kind} {name} uses {api}, an API version that this cluster does not serve."
            advice = (
                f"If {api} was removed from Kubernetes, only a newer bundle helps: change the channel or "
                "startingCSV. If another operator provides it, install that one and retry."
            )
        else:
            # The API server's refusal repeats the name before it gives the reason.
            reason = message.rpartition(f'"{step.name}" ')[2].removeprefix("is ") if step else message
            how, advice = f"{at}{because(reason)}", "A retry helps only once what refused the step is fixed."
        yield Symptom(
            current.subject,
            f"{current.name} for {current.concerns} failed{how}",
            evidence=lines(
                step and f"The first step not done is {step.kind} {step.name}, of {step.resolving or 'its bundle'}.",
                message and f"OLM says: {excerpt(message, 600)}.",
                "OLM does not retry a failed plan.",
            ),
            related=current.related,
            facts=current.facts,
            remedies=("retry-plan", "dance"),
            advice=advice,
            original=message,
            badge="plan failed",
            since=since,
            causes=(of_group(current.subject.key),),
        )

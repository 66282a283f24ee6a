from collections.abc import Iterator

from console.analysis.pending import is_unapproved
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.commands import olmconsole
from console.model.facts import Facts
from console.model.findings import Severity
from console.model.prediction import Prediction
from console.model.subscription import InstallPlan
from console.state.view import View


@check(
    codes.INSTALLPLAN_WILL_FAIL,
    severity=Severity.WARNING,
    title="An InstallPlan that is waiting for approval will fail",
    meaning="The bundle that OLM has unpacked breaks one of OLM's rules, or needs something that the cluster lacks "
    "or rejects. Nothing is broken yet, but OLM cannot undo an InstallPlan once it is approved.",
    not_when="The InstallPlan has been approved, or its bundle could not be read. A warning then says so.",
    fix="Read the preview (olmconsole upgrade --dry-run), and resolve each blocker before you approve.",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    scope=each(Prediction),
)
def installplan_will_fail(view: View, prediction: Prediction) -> Iterator[Symptom]:
    plan = view.get(InstallPlan, prediction.key._replace(kind=kinds.INSTALL_PLAN))
    if plan is None or plan.uid != prediction.uid or not is_unapproved(plan):
        return
    for failure in prediction.failures:
        subscription = view.find(failure.subscription) if failure.subscription else None
        preview = [olmconsole("upgrade", subscription.name, "-n", plan.namespace, "--dry-run")] if subscription else []
        yield Symptom(
            subscription.ref if subscription else plan.ref,
            f"Approving InstallPlan {plan.name} will fail to install {failure.csv}. {failure.causes[0]}",
            evidence=failure.causes[1:],
            related=(plan.ref,) if subscription else (),
            facts=Facts(subscription=failure.subscription, plan=plan.key),
            advice=failure.workaround,
            commands=(*preview, *failure.commands),
            badge="will fail",
            since=plan.meta.created,
            grace=0,
        )

from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.phases import failure, start_is_unknown, unsettled_since
from console.analysis.wording import excerpt, lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.record import Ref, Selector
from console.model.workloads import Deployment
from console.olm.messages import match_error
from console.state.view import View


@check(
    codes.SELECTOR_IMMUTABLE,
    title="A new version changes its Deployment's selector",
    meaning="Kubernetes does not let a Deployment's selector change, so OLM cannot apply the new version. OLM retries "
    "forever, and the CSV shows Failed only briefly during each retry. The old pods keep running.",
    not_when="The CSV has since been installed, or the immutable field belongs to another kind of object.",
    fix="Delete the Deployment (replace-deployment). OLM creates it again, and the operator is down until its "
    "new pod is ready.",
    needs=(kinds.CSV,),
    scope=NAMESPACES,
)
def selector_immutable(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for csv in namespace.csvs.values():
        failed = failure(csv)
        rejected = match_error("selector-immutable", failed.message) if failed else None
        if failed is None or rejected is None:
            continue
        name = rejected["name"]
        key = Key(kinds.DEPLOYMENT, csv.namespace, name)
        live = view.get(Deployment, key)
        wanted = next((deployment.selector for deployment in csv.deployments if deployment.name == name), Selector())
        yield Symptom(
            csv.ref,
            f"CSV {csv.name} changes the selector of Deployment {name}, and Kubernetes does not allow that.",
            evidence=lines(
                live and not live.selector.empty and f"The Deployment selects {_labels(live.selector)}.",
                not wanted.empty and f"The CSV selects {_labels(wanted)}.",
                f"OLM says: {excerpt(failed.message)}.",
            ),
            related=(live.ref if live else Ref(key),),
            facts=Facts(csv=csv.key, deployment=key),
            remedies=("replace-deployment",),
            original=failed.message,
            badge="selector",
            since=unsettled_since(csv),
            undated=start_is_unknown(csv),
        )


def _labels(selector: Selector) -> str:
    terms = (f"{label} {operator} {'|'.join(values)}".strip() for label, operator, values in selector.expressions)
    return ", ".join((*(f"{label}={value}" for label, value in selector.labels.items()), *terms))

import re
from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.plan_errors import other_owner, read_plan_error, shared_crd_advice
from console.analysis.plans import plan_failures
from console.analysis.wording import excerpt, lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.text import listing
from console.state.view import View

_FIELD = re.compile(
    r"[ \[](?:\[\])?\.?([^\s:\[][^\s:]{0,200}): (?:Invalid|Required|Unsupported|Too |Duplicate|Forbidden)"
)


@check(
    codes.CRD_SCHEMA_REJECTS_RESOURCES,
    title="The new version's CRD rejects resources that already exist",
    meaning="Before OLM updates a CRD, it validates every existing custom resource against the new schema. If one does "
    "not pass, the InstallPlan fails. The old version of the operator keeps running.",
    not_when="A newer InstallPlan has replaced the failed one.",
    fix="Change the resource so that both schemas accept it, and then retry the InstallPlan. Do not delete the CRD: "
    "that deletes every resource of its kind.",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
    stops_operator=True,
)
def crd_schema_rejects_resources(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for current, _, message, since in plan_failures(view, namespace, "schema"):
        reading = read_plan_error(current, message)
        values = reading.values if reading else {}
        crd = values.get("crd", "")
        resource = f"{values['kind']} {values['resource']}" if "resource" in values else "an existing resource"
        fields = listing(dict.fromkeys(_FIELD.findall(message)), most=3)
        owner = other_owner(view, current, crd) if crd else None
        yield Symptom(
            current.subject,
            f"{current.concerns} cannot be installed, because the new schema of "
            f"{f'CRD {crd}' if crd else 'its CRD'} rejects {resource}{f' at {fields}' if fields else ''}.",
            evidence=lines(f"{current.name} failed: {excerpt(values.get('detail', message))}."),
            related=current.related,
            facts=current.facts,
            advice=shared_crd_advice(owner)
            if owner
            else f"Correct {fields or 'the rejected field'} in {resource}, and in others like it, because OLM names "
            f"only the "
            "first. Then retry the InstallPlan. If the value is valid, the operator's author must relax the schema.",
            original=message,
            badge="schema",
            since=since,
        )

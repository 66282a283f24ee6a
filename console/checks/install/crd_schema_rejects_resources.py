import re
from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.plan_errors import other_owner, shared_crd_advice
from console.analysis.plans import plan_failures
from console.analysis.wording import excerpt, lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.text import listing
from console.state.view import View

_CRD = re.compile(r"new CRD's schema(?: for \"|: )([^\s\":]{1,253})")
_RESOURCE = re.compile(r'Kind=(\w{1,63}) "([^"]{1,320})"|against new schema for (\w{1,63}) ([^\s:]{1,320})')
_FIELD = re.compile(
    r"[ \[](?:\[\])?\.?([^\s:\[][^\s:]{0,200}): (?:Invalid|Required|Unsupported|Too |Duplicate|Forbidden)"
)
_DETAIL = re.compile(r"too restrictive: (.+)")


@check(
    codes.CRD_SCHEMA_REJECTS_RESOURCES,
    title="The new version's CRD rejects resources that already exist",
    meaning="Before it updates a CRD, OLM validates every existing custom resource against the new schema. One that "
    "does not pass fails the plan, and the upgrade stops with the old version still running.",
    not_when="A newer plan has taken the failed one's place.",
    fix="Change the resource so that both schemas accept it, then retry the plan. Do not delete the CRD: that "
    "deletes every resource of its kind.",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
    stops_operator=True,
)
def crd_schema_rejects_resources(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for current, _, message, since in plan_failures(view, namespace, "schema"):
        crd, found, detail = _CRD.search(message), _RESOURCE.search(message), _DETAIL.search(message)
        resource = " ".join(part.strip("/") for part in found.groups() if part) if found else "an existing resource"
        fields = listing(dict.fromkeys(_FIELD.findall(message)), most=3)
        owner = other_owner(view, current, crd[1]) if crd else None
        yield Symptom(
            current.subject,
            f"{current.concerns} cannot be installed, because the new schema of "
            f"{f'CRD {crd[1]}' if crd else 'its CRD'} rejects {resource}{f' at {fields}' if fields else ''}.",
            evidence=lines(f"{current.name} failed: {excerpt(detail[1] if detail else message, 600)}."),
            related=current.related,
            facts=current.facts,
            advice=shared_crd_advice(owner)
            if owner
            else f"Correct {fields or 'the rejected field'} in {resource}, and in others like it: OLM names only the "
            "first. Then retry the plan. If the value is valid, the operator's author must relax the schema.",
            original=message,
            badge="schema",
            since=since,
        )

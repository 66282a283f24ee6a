from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Bulk, Patch
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.names import component_labels
from console.model.text import count
from console.operations.lookups import CHECK_AGAIN
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

_FEW = 10
_WHY = "A copy is not a component of the Operator. OLM removes it from the Operator's list once the label is gone."


@remedy(
    "disown-copies",
    title="Remove the component labels from the CSV copies",
    changes="Removes every `operators.coreos.com/` label from the copies, at ten copies per second. The original CSV "
    "keeps its labels.",
    fixes=(codes.COPIED_CSV_ADOPTED,),
    permissions=(requires("patch", kinds.CSV, note="in each namespace that has a copy"),),
)
def disown_copies(case: Case) -> Plan:
    view = case.view
    name = case.finding.object.key.name
    patches = tuple(
        Patch.of(view.document_of(copy), {"metadata": {"labels": dict.fromkeys(labels)}}, _WHY, if_present=True)
        for copy in _copies(case)
        if (labels := component_labels(copy.meta.labels))
    )
    if not patches:
        raise Refused(f"No copy of {name} has a component label now.", *CHECK_AGAIN)
    return Plan(
        summary=f"Remove the component label from {count(len(patches), 'copy', 'copies')} of {name}, so that OLM stops "
        "tracking them as components. The original CSV keeps its label, and no pod restarts.",
        steps=(Bulk(patches, title="Remove the component label from the copies", why=_WHY),),
        warnings=(
            "This version of OLM will add the label again to the copy in each new namespace, until you upgrade OLM.",
        ),
        lasting_fix="Upgrade OLM to a release that does not put component labels on copies.",
    )


def _copies(case: Case) -> list[Csv]:
    """Return the finding's copies. If there are many, one list by label is much cheaper than a request for each."""
    keys = case.finding.facts.copies
    if len(keys) > _FEW and (sample := case.view.get(Csv, keys[-1])):
        for label in component_labels(sample.meta.labels):
            case.view.prefetch(kinds.CSV, label)
    return [csv for key in keys if (csv := case.view.get(Csv, key)) and csv.is_copy]

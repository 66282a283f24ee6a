from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Bulk, Patch
from console.model import kinds
from console.model.csv import Csv
from console.model.names import component_labels
from console.model.text import count
from console.operations.lookups import CHECK_AGAIN
from console.remedies.remedy import Case, remedy

_FEW = 10
_WHY = "A copy is no component. OLM drops it from the Operator's list once the label is gone."


@remedy(
    "disown-copies",
    title="Take the component labels off the copies",
    changes="Removes each `operators.coreos.com/` label from the copies, ten a second. The original keeps its labels.",
    permissions=("patch clusterserviceversions in each namespace with a copy",),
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
        raise Refused(f"No copy of {name} has a component label any longer.", *CHECK_AGAIN)
    return Plan(
        summary=f"The component label comes off {count(len(patches), 'copy', 'copies')} of {name}, so that OLM stops "
        "listing and watching them. The original keeps its label, and no pod restarts.",
        steps=(Bulk(patches, title="Take the component label off the copies", why=_WHY),),
        warnings=("An OLM that copies this label does so again for each new namespace, until it is upgraded.",),
        lasting_fix="Upgrade OLM to a release that leaves component labels off its copies.",
    )


def _copies(case: Case) -> list[Csv]:
    """Past a few, one list by their label is far cheaper than a request for each."""
    keys = case.finding.facts.copies
    if len(keys) > _FEW and (sample := case.view.get(Csv, keys[-1])):
        for label in component_labels(sample.meta.labels):
            case.view.prefetch(kinds.CSV, label)
    return [csv for key in keys if (csv := case.view.get(Csv, key)) and csv.is_copy]

from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.csv import Csv
from console.olm.v0.replacement import closes_cycle, cycles
from console.state.view import View


@check(
    codes.REPLACES_CYCLE,
    title="A CSV replaces itself, directly or through others",
    meaning="Old OLM follows spec.replaces without remembering where it has been. In a cycle, olm-operator burns "
    "a core and serves no other operator, even after the CSV is deleted, until its pod is restarted. Newer OLM "
    "survives, but the CSV may never install.",
    not_when="The CSV that it replaces is simply gone, its skipRange covers its own version, or it is a copy.",
    fix="Remove the replaces that closes the cycle and restart olm-operator (break-cycle). The bundle needs "
    "fixing too, or the catalog will bring the cycle back.",
    needs=(kinds.CSV,),
    scope=NAMESPACES,
)
def replaces_cycle(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for members in cycles({csv.name: csv for csv in view.all(Csv, namespace.name)}):
        culprit = closes_cycle(members)
        how = (
            "replaces itself" if len(members) == 1 else f"closes a cycle of {len(members)} CSVs that replace each other"
        )
        yield Symptom(
            culprit.ref,
            f"{culprit.name} {how}, which can send olm-operator into an endless loop.",
            evidence=tuple(
                f"{csv.name} ({csv.phase or 'no phase'}) has spec.replaces: {csv.replaces}" for csv in members
            ),
            related=tuple(csv.ref for csv in members if csv is not culprit),
            remedies=("break-cycle",),
            badge="↺ cycle",
            grace=0,
        )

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
    title="A CSV replaces itself, directly or through other CSVs",
    meaning="Old versions of OLM follow spec.replaces in an endless loop. olm-operator then uses a whole CPU core "
    "and handles no other operator until its pod is restarted, even if the CSV is deleted. Newer versions keep "
    "working, but the CSV may never be installed.",
    not_when="The CSV that it replaces no longer exists, its skipRange includes its own version, or it is a copy.",
    fix="Remove the spec.replaces that closes the cycle, and restart olm-operator (break-cycle). The bundle must be "
    "fixed too, or the next install brings the cycle back.",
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
            f"CSV {culprit.name} {how}, which can send olm-operator into an endless loop.",
            evidence=tuple(
                f"{csv.name} ({csv.phase or 'no phase'}) has spec.replaces: {csv.replaces}" for csv in members
            ),
            related=tuple(csv.ref for csv in members if csv is not culprit),
            remedies=("break-cycle",),
            badge="↺ cycle",
            grace=0,
        )

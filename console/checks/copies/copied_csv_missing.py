from collections.abc import Iterator
from functools import partial

from console.analysis.reach import PROJECTION, had_time, reaches
from console.checks.check import Cause, Symptom, check
from console.model import kinds
from console.model.clock import latest
from console.model.kinds import Key
from console.model.operators import OlmConfig
from console.model.platform import Namespace
from console.model.text import count, listing
from console.reconcile.targets import copy_namespaces
from console.state.view import View

_CONFIG = Key(kinds.OLM_CONFIG, "", "cluster")


@check(
    "copied-csv-missing",
    title="A target namespace has no copy of the operator's CSV",
    meaning="OLM copies a CSV into each target namespace within seconds. Where the copy is still missing after a "
    "minute, the operator does not show as available there, and with listed targets it has no rights there either.",
    not_when="Copies are disabled, or the namespace is new, terminating or was not read.",
    cure="Make OLM resync the OperatorGroup; failing that, create the copies as OLM would (sync-copies).",
    needs=(kinds.CSV, kinds.NAMESPACE, kinds.OPERATOR_GROUP),
)
def copied_csv_missing(view: View) -> Iterator[Symptom]:
    namespaces = {each.name: each for each in view.all(Namespace)}
    config = view.get(OlmConfig, _CONFIG)
    for reach in reaches(view):
        csv = reach.csv
        copies = view.copies().get(csv.key, {})
        # With the OLMConfig unread, only a copy that would not survive disabling shows that copies are on.
        disabled = config.copies_disabled if config else not view.absent(_CONFIG) and copies.keys() <= {"openshift"}
        wanted_among = partial(copy_namespaces, csv, reach.targets, copies_disabled=disabled)
        missing = [
            namespaces[name]
            for name in sorted(wanted_among(namespaces[each] for each in namespaces.keys() - copies.keys()))
            if view.absent(key := Key(kinds.CSV, name, csv.name)) and had_time(view, reach, namespaces[name], key)
        ]
        if not missing:
            continue
        since = reach.since(view, _CONFIG)
        yield Symptom(
            csv.ref,
            f"{csv.name} has no copy in {listing((each.name for each in missing), 3)}, though OLM has had over "
            "a minute to put one there.",
            evidence=(
                reach.evidence,
                f"Missing in {len(missing)} of {count(len(wanted_among(namespaces.values())), 'target namespace')}.",
            ),
            related=tuple(each.ref for each in missing),
            remedies=("sync-copies",),
            badge=f"{count(len(missing), 'copy', 'copies')} missing",
            since=latest(since, min(each.meta.created or 0 for each in missing) or None),
            grace=PROJECTION if view.within(since, PROJECTION) else 0,
            causes=(Cause(csv.key, ("replaces-cycle", "recreate-loop")),),
        )

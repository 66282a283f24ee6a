from collections.abc import Iterator

from console.analysis.wording import lines
from console.checks.check import Symptom, check
from console.checks.scopes import Scope
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.names import component_labels
from console.model.operators import Operator
from console.model.record import Ref
from console.model.text import count, listing
from console.state.indexes import BY_ORIGINAL, COPY, Index, by_key
from console.state.view import View, memoized

_LABELLED_BY_ORIGINAL: Index[Csv, Key] = Index((COPY,), lambda copy: [copy.original_key] if copy.is_component else [])


@memoized
def _listed_by(view: View, key: Key) -> list[tuple[Key, Ref]]:
    """A listed CSV that was not read is a copy if its original is listed beside it."""
    operator = view.get(Operator, key)
    csvs = {key: view.get(Csv, key) for key in (operator.components if operator else ()) if key.kind == kinds.CSV}
    originals = {csv.name: key for key, csv in csvs.items() if csv and not csv.is_copy}
    unread = (key for key, csv in csvs.items() if csv is None and key.name in originals and not view.absent(key))
    read = [(csv.original_key, csv.ref) for csv in csvs.values() if csv and csv.is_copy]
    return read + [(originals[key.name], Ref(key)) for key in unread]


@memoized
def _listed_copies(view: View) -> dict[Key, list[Ref]]:
    """By original."""
    listed: dict[Key, list[Ref]] = {}
    for operator in sorted(view.values(by_key(kinds.OPERATOR))):
        for original, copy in _listed_by(view, operator):
            listed.setdefault(original, []).append(copy)
    return listed


@check(
    codes.COPIED_CSV_ADOPTED,
    title="Copies of a CSV are counted as components of an Operator",
    meaning="Only the original CSV should have a label that starts with operators.coreos.com/. OLM lists and watches "
    "each copy that has one, so its memory use grows with every namespace and operator until it is killed.",
    not_when="Only the original has the label.",
    fix="Remove the component labels from the copies, but never from the original (disown-copies).",
    needs=(kinds.CSV, kinds.OPERATOR),
    scope=Scope(lambda view: view.values(BY_ORIGINAL).union(_listed_copies(view))),
)
def copied_csv_adopted(view: View, original_key: Key) -> Iterator[Symptom]:
    in_status = _listed_copies(view).get(original_key, [])
    labelled = view.lookup(_LABELLED_BY_ORIGINAL, original_key)
    adopted = {ref.key: ref for ref in (*in_status, *(copy.ref for copy in labelled))}
    if not adopted:
        return
    refs = sorted(adopted.values())
    original = view.get(Csv, original_key)
    labels = listing(sorted({label for copy in labelled for label in component_labels(copy.meta.labels)}))
    yield Symptom(
        original.ref if original else refs[0],
        f"An Operator has adopted {count(len(refs), 'copy', 'copies')} of {original_key.name} as components, "
        "so OLM's memory and watches grow with every namespace.",
        evidence=lines(
            f"The copies are in {listing(ref.key.namespace for ref in refs)}.",
            labelled and f"The label {labels} is on {count(len(labelled), 'copy', 'copies')}.",
            in_status and f"An Operator's status.components lists {count(len(in_status), 'copy', 'copies')}.",
        ),
        related=tuple(refs if original else refs[1:]),
        facts=Facts(csv=original_key, copies=tuple(sorted(adopted))),
        remedies=("disown-copies",) if labelled else (),
        advice="" if labelled else "No copy that was read has the label. Restart olm-operator to refresh the list.",
        badge=f"{len(refs)} adopted",
        since=min(filter(None, (view.last_change(ref.key) for ref in refs)), default=None),
        undated=True,
    )

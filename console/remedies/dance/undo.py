"""The inverses of a dance's steps. They restore from the journal, so they need neither the catalog nor a plan.

A deleted CSV is created again, a deleted Subscription is created and linked to it, and the bridge is handed over.
"""

from collections.abc import Iterator
from typing import NamedTuple

from console.analysis.packages import is_of_package
from console.model import kinds
from console.model.csv import Csv
from console.model.fields import Json
from console.model.parsing import key_of, parse_record
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.remedies.conditions import Gone
from console.remedies.dance import bridge
from console.remedies.dance.dependents import is_dependent
from console.remedies.dance.pinning import adoption, pinned, restart_if_parent, success_of, unpinning
from console.remedies.documents import is_deleting, owners_of, ref_of, restorable, with_metadata
from console.remedies.plan import Plan, Progress
from console.remedies.reads import Reads
from console.remedies.steps import Create, Delete, Relink, Step, Subscribe, Wait


class _Deleted(NamedTuple):
    """One operator whose Subscription the run deleted."""

    subscription: Subscription
    csv: Csv | None  # The last of its CSVs that the run deleted.
    present: Csv | None  # The one that is there now. One that OLM has moved on to is never taken back.

    @property
    def remaining(self) -> Csv | None:
        return self.present or self.csv


def undo_dance(progress: Progress, view: Reads) -> Plan:
    dance, done, finished = progress
    if finished:
        return Plan(summary="It took its last step and left nothing of its own behind to reverse.", steps=())
    deletions = (step.document for step in done if isinstance(step, Delete) and step.orphan)
    deleted = {key_of(document): document for document in deletions if not _is_untouched(document, view)}
    records = [parse_record(document) for document in reversed(deleted.values())]
    csvs = [record for record in records if isinstance(record, Csv)]
    operators = [_operator(record, csvs, view) for record in records if isinstance(record, Subscription)]
    restored = [csv for _, csv, present in operators if csv and (not present or present.key == csv.key)]
    missing = [deleted[csv.key] for _, csv, present in operators if csv and not present]
    created = (view.document(step.target.key) for step in done if isinstance(step, Create))
    clones = [document for document in created if document and bridge.is_clone(document)]
    dependents = [document for document in dance.keep if any(is_dependent(document, csv) for csv in restored)]
    bridged = bridge.originals_of(clones, dependents)
    working = [csv for csv in restored if csv.phase in ("Succeeded", "Replacing")]
    steps = (
        *_delete_new_plans(operators, view),
        *_restore_csvs(missing, bridged),
        *_adopt(dependents, restored),
        *_restore_subscriptions(operators, [deleted[operator.subscription.key] for operator in operators], view),
        *bridge.hand_over_webhooks(bridged, clones),
        *([success_of([csv.key for csv in working])] if working else []),
        *bridge.hand_over_rbac(bridged, clones, working),
        *(unpinning(deleted[operator.subscription.key]) for operator in reversed(operators) if operator.remaining),
    )
    without_csv = (operator.subscription.key for operator in operators if not operator.remaining)
    return Plan(
        summary="Put back the Subscriptions and CSVs as the journal has them, link them, and remove the bridge.",
        steps=steps,
        warnings=(
            *(f"{key} had no CSV, so it stays pinned: OLM would otherwise install the newest." for key in without_csv),
            *(["A Subscription that is Automatic again upgrades next, if it can."] if deleted else []),
        ),
        irreversible=(f"The UID of {listing(map(str, deleted))}, and any pod that was restarted.",) if deleted else (),
    )


def _is_untouched(document: Json, view: Reads) -> bool:
    present = view.document(key_of(document))
    return present is not None and ref_of(present) == ref_of(document) and not is_deleting(present)


def _operator(subscription: Subscription, deleted: list[Csv], view: Reads) -> _Deleted:
    def is_its(csv: Csv) -> bool:
        return csv.key in subscription.csv_keys or is_of_package(csv, subscription.package)

    present = [csv for csv in view.all(Csv, subscription.namespace) if is_its(csv) and not csv.deleting]
    newest = max(present, key=lambda csv: csv.sort_version, default=None)
    return _Deleted(subscription, next(filter(is_its, deleted), None), newest)


def _delete_new_plans(operators: list[_Deleted], view: Reads) -> Iterator[Step]:
    references = {}
    for operator in operators:
        new = view.get(Subscription, operator.subscription.key)
        if new and new.plan and not new.installed_csv:
            references[new.plan.key] = new.plan
    for key in references:
        if (plan := view.get(InstallPlan, key)) and not plan.approved:
            why = "It was made for the dance, and is no longer needed."
            yield Delete(view.document_of(plan), if_present=True, restorable=False, why=why)


def _restore_csvs(missing: list[Json], bridged: list[Json]) -> Iterator[Step]:
    if not missing:
        return
    yield Wait(tuple(Gone(ref_of(csv)) for csv in missing), 180, why="OLM to finish with the old CSV")
    unowned = [original for original in bridged if not owners_of(original)]
    yield from bridge.restore_rbac(unowned, "With no plan to create it, a CSV needs its RBAC to be there.")
    for csv in missing:
        # A parent operator takes it back by itself, once it knows its Subscription's new UID.
        document = with_metadata(restorable(csv), ownerReferences=None)
        yield Create(document, if_absent=True, why="The CSV as it was. OLM takes it from here.")


def _adopt(dependents: list[Json], restored: list[Csv]) -> list[Step]:
    csvs = {(csv.namespace, kinds.CSV, csv.name) for csv in restored}
    adoptions = [
        adoption(ref_of(document), owner)
        for document in dependents
        for owner in owners_of(document)
        if (key_of(document).namespace, owner.get("kind"), owner.get("name")) in csvs
    ]
    why = "These were orphaned, and must go with the CSV when it is next removed."
    return bridge.bulk(adoptions, "Give the CSV back what it owned", why)


def _restore_subscriptions(operators: list[_Deleted], documents: list[Json], view: Reads) -> Iterator[Step]:
    family = [operator.subscription for operator in operators]
    for operator, document in zip(operators, documents, strict=True):
        subscription, csv = operator.subscription, operator.remaining
        pin = csv.name if csv else subscription.installed_csv or subscription.current_csv
        why = "Pinned and Manual until it is linked, so that OLM installs nothing in between."
        yield Subscribe(restorable(pinned(document, pin)), why=why)
        yield from restart_if_parent(subscription, csv, family, view)
    if links := {operator.subscription.name: operator.remaining.name for operator in operators if operator.remaining}:
        yield Relink(family[0].namespace, links, why="Each names its CSV again, as after a relink.")

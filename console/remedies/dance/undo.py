"""Undoing a dance from any point. It restores from the journal, so it needs neither the catalog nor a plan."""

from collections.abc import Iterator
from typing import NamedTuple

from console.analysis.packages import is_of_package
from console.model import kinds
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of, parse_record
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.remedies.conditions import Gone
from console.remedies.dance import bridge
from console.remedies.dance.pinning import adoption, success_of, unpinning
from console.remedies.documents import is_deleting, owners_of, ref_of, restorable, with_metadata
from console.remedies.parts.resolution import linked_status, linking
from console.remedies.plan import Plan
from console.remedies.reads import Reads
from console.remedies.steps import Approve, Create, Delete, Patch, Restart, Step, Subscribe, Wait, singles


class Former(NamedTuple):
    """One operator as it was before the dance."""

    subscription: Json
    pinned: Subscribe
    csv: Json | None

    @property
    def csv_key(self) -> Key:
        return Key(kinds.CSV, key_of(self.subscription).namespace, self.pinned.pin["spec"]["startingCSV"])


def undo_dance(dance: Plan, read: Reads) -> Plan:
    taken = [step for _, step in singles(dance.steps)]
    deleted = {step.target.key: step.document for step in taken if isinstance(step, Delete) and step.orphan}
    pins = {step.target.key: step for step in taken if isinstance(step, Subscribe)}
    formers = [
        Former(deleted[key], pin, deleted.get(key._replace(kind=kinds.CSV, name=pin.pin["spec"]["startingCSV"])))
        for key, pin in sorted(pins.items(), key=lambda each: -list(deleted).index(each[0]))
    ]
    creations = [step for step in taken if isinstance(step, Create)]
    present = (read.document(step.target.key) for step in creations if bridge.is_clone(step.document))
    clones = [clone for clone in present if clone and bridge.is_clone(clone)]
    gone = [former for former in formers if former.csv and not _is_untouched(former.csv, read)]
    upgraded = any(_installed(former, read) not in ("", former.csv_key.name) for former in formers)
    returning = [step.document for step in creations if gone and not upgraded and not bridge.is_clone(step.document)]
    missing = [former for former in gone if not _installed(former, read)]
    working = [] if upgraded else [csv for former in gone if (csv := _succeeded(former))]
    steps = (
        *_drop_plans(dance, read),
        *_restore_csvs(missing, returning),
        *_readopt(dance, [] if upgraded else gone),
        *(step for former in formers for step in _resubscribe(former, dance, read)),
        *bridge.hand_over_webhooks(returning, clones),
        *([success_of([csv.key for csv in working])] if working else []),
        *bridge.hand_over_rbac(returning, clones, working),
        *_unpin(formers, read),
    )
    renewed = [str(key) for key, document in deleted.items() if not _is_untouched(document, read)]
    stranded = [former.subscription for former in formers if not former.csv and not _installed(former, read)]
    return Plan(
        summary="Put back the Subscriptions and CSVs as the journal has them, link them, and remove the bridge.",
        steps=steps,
        warnings=(
            *(
                f"{key_of(record)} had no CSV, so it stays pinned: OLM would otherwise install the head of its channel."
                for record in stranded
            ),
            *(["A Subscription that is Automatic again upgrades next, if it can."] if renewed else []),
        ),
        irreversible=(f"The UID of {listing(renewed)}, and any pod that was restarted.",) if renewed else (),
    )


def _is_untouched(document: Json, read: Reads) -> bool:
    present = read.document(key_of(document))
    return present is not None and ref_of(present) == ref_of(document) and not is_deleting(present)


def _installed(former: Former, read: Reads) -> str:
    """The CSV of its package that is there now. One that OLM has moved on to is never taken back."""
    package = Fields(former.subscription).at("spec").text("name")
    csvs = [csv for csv in read.all(Csv, former.csv_key.namespace) if not csv.deleting]
    ours = [csv for csv in csvs if csv.key == former.csv_key or is_of_package(csv, package)]
    return max(ours, key=lambda csv: (csv.key == former.csv_key, csv.sort_version)).name if ours else ""


def _succeeded(former: Former) -> Csv | None:
    """Only what worked before the dance can be expected to work after its undo."""
    csv = parse_record(former.csv)
    return csv if isinstance(csv, Csv) and csv.phase in ("Succeeded", "Replacing") else None


def _drop_plans(dance: Plan, read: Reads) -> Iterator[Step]:
    approval = next(step for step in dance.steps if isinstance(step, Approve))
    for plan in read.all(InstallPlan, approval.namespace):
        reinstalls = any(name in approval.csvs.values() for name in plan.csv_names)
        if reinstalls and plan.uid not in approval.old_plans and not plan.approved:
            why = "It was made for the dance, and is no longer needed."
            yield Delete(read.document_of(plan), if_present=True, restorable=False, why=why)


def _restore_csvs(missing: list[Former], returning: list[Json]) -> Iterator[Step]:
    if not missing:
        return
    csvs = [former.csv for former in missing if former.csv]
    yield Wait(tuple(Gone(ref_of(csv)) for csv in csvs), 180, why="OLM to finish with the old CSV")
    unowned = [original for original in returning if not owners_of(original)]
    yield from bridge.restore_rbac(unowned, "With no plan to create it, a CSV needs its RBAC to be there.")
    for csv in csvs:
        # A parent operator takes it back by itself, once it knows its Subscription's new UID.
        document = with_metadata(restorable(csv), ownerReferences=None)
        yield Create(document, if_absent=True, why="The CSV as it was. OLM takes it from here.")


def _readopt(dance: Plan, gone: list[Former]) -> list[Step]:
    csvs = {former.csv_key.name for former in gone}
    adoptions = [
        adoption(ref_of(kept), owner)
        for kept in dance.keep
        for owner in owners_of(kept)
        if owner.get("kind") == kinds.CSV and owner.get("name") in csvs
        if key_of(kept).namespace == dance.subject.namespace
    ]
    why = "These were orphaned, and must go with the CSV when it is next removed."
    return bridge.bulk(adoptions, "Give the CSV back what it owned", why)


def _resubscribe(former: Former, dance: Plan, read: Reads) -> Iterator[Step]:
    key, pinned = key_of(former.subscription), former.pinned
    if _is_untouched(former.subscription, read):
        return
    csv = _installed(former, read) or (former.csv_key.name if former.csv else "")
    # Pinned and Manual until it is linked, so that OLM installs nothing in between.
    yield Subscribe(restorable(pinned.document), why="The Subscription, pinned and Manual until it is linked.")
    own = (
        {deployment.name for deployment in record.deployments}
        if isinstance(record := parse_record(former.csv), Csv)
        else set()
    )
    yield from (step for step in dance.steps if isinstance(step, Restart) and step.owner.key.name in own)
    if not csv:
        return
    present = read.get(Subscription, key)
    if present is None or present.deleting or present.installed_csv != csv:
        link = linked_status(csv, None, read.now) | dict.fromkeys(("installPlanRef", "installplan", "state"))
        yield from linking(Patch(Ref(key), {"status": link}, None, status=True, why="Link it, as a relink does."))


def _unpin(formers: list[Former], read: Reads) -> Iterator[Step]:
    for former in reversed(formers):
        if not _is_untouched(former.subscription, read) and (former.csv or _installed(former, read)):
            yield unpinning(former.subscription)

"""Undoes a reinstall from its journal, so it needs neither the catalog nor an InstallPlan.

A deleted CSV is created again, a deleted Subscription is created and linked to it, and the temporary copies are
removed.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from console.analysis.packages import is_of_package
from console.engine.conditions import Gone
from console.engine.dependents import is_made_by_olm
from console.engine.documents import absence, is_deleting, owners_of, ref_of, restorable, with_metadata
from console.engine.guards.other_subscription import is_recreated, subscriptions_made_since
from console.engine.operators import versions_left
from console.engine.plan import Plan
from console.engine.progress import RunProgress
from console.engine.steps import Approve, Create, Delete, ProbeApprover, Relink, Step, Subscribe, Wait
from console.engine.steps.adopt_planned import AdoptPlanned
from console.engine.steps.copy_roles import CopyRoles
from console.model import kinds
from console.model.csv import Csv
from console.model.fields import Json
from console.model.parsing import key_of, parse_record
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.operations.reinstall import bridge, marker
from console.operations.reinstall.customizations import OWNED
from console.operations.reinstall.dependents import certificates_of, is_dependent, orphaned_by
from console.operations.reinstall.pinning import (
    adoption,
    drop_from_plan,
    pinned,
    restart_if_parent,
    success_of,
    unpinning,
)
from console.session.fresh import FreshView


class _Deleted(NamedTuple):
    """One operator whose Subscription the run deleted."""

    subscription: Subscription
    document: Json
    csv: Csv | None  # The last of its CSVs that the run deleted.
    present: Csv | None  # The one that is there now, and stays.
    failed: Csv | None  # Another version, which the run installed and which has not succeeded.

    @property
    def remaining(self) -> Csv | None:
        return self.present or self.csv


def undo_reinstall(progress: RunProgress, view: FreshView) -> Plan:
    run, done = progress.plan, progress.done
    # Whoever removed the marker has ended the run, and has made the Subscription what it is now.
    removed = run.marker and absence(Ref(run.marker), view.document(run.marker))
    ended = removed and any(isinstance(step, Delete) for step in done)
    if not (progress.finished or ended):
        return restore_deleted(progress, view)
    summary = "The run has finished, and there are no changes left to revert."
    installed = {csv for step in progress.steps.values() if isinstance(step, Approve) for csv in step.csvs.values()}
    changed_version = not installed <= set(run.installed.values())
    going = view.find(run.marker) if ended and run.marker else None
    steps = (Wait((Gone(going.ref),), 180, why=f"{going.key} to be deleted"),) if going else ()
    return Plan(summary=summary, steps=steps, not_reverted=tuple(versions_left(run, view)) if changed_version else ())


def describe_kept(newer: Subscription) -> str:
    return f"{newer.key} was created by someone else after the run stopped, so it is not changed."


def restore_deleted(progress: RunProgress, view: FreshView) -> Plan:
    run, done = progress.plan, progress.done
    deletions = (step.document for step in done if isinstance(step, Delete) and step.orphan)
    deleted = {key_of(document): document for document in deletions if not _is_untouched(document, view)}
    created = filter(None, (view.document(step.target.key) for step in done if isinstance(step, Create)))
    temporary = [document for document in created if bridge.is_clone(document)]
    clones = [document for document in temporary if key_of(document) != run.marker]
    approved = {csv for step in done if isinstance(step, Approve) and clones for csv in step.csvs.values()}
    found = list(_operators(list(deleted.values()), approved, view))
    theirs = {
        operator.subscription.key: newer for operator in found if (newer := _taken_over(operator, progress, view))
    }
    operators = [operator for operator in found if operator.subscription.key not in theirs]
    probes = (step for step in done if isinstance(step, ProbeApprover))
    restored = [csv for _, _, csv, present, _ in operators if csv and (not present or present.key == csv.key)]
    moved_on = [present for _, _, csv, present, _ in operators if csv and present and present.key != csv.key]
    # Their CSV may have been installed under the bridge, and then lacks the RBAC that the bridge grants.
    installed_since = [other.present for other in found if other not in operators and other.csv and other.present]
    dependents = [document for document in run.keep if any(is_dependent(document, csv) for csv in restored)]
    bridged = bridge.originals_of(clones, dependents)
    working = [csv for csv in restored if csv.phase in ("Succeeded", "Replacing")]
    steps = (
        *(step for probe in probes for step in probe.removal(view.document(probe.key))),
        *_withdraw_plans(operators, view),
        *_restore_csvs([deleted[csv.key] for _, _, csv, present, _ in operators if csv and not present], bridged),
        # Only now: with no CSV at all, OLM would make a plan.
        *(step for operator in operators for step in _uninstall_failed(operator, dependents, view)),
        *_adopt(dependents, restored),
        *_restore_subscriptions(operators, view),
        *bridge.hand_over_webhooks(bridged, clones),
        *([success_of([csv.key for csv in working])] if working else []),
        *(CopyRoles(csv.key, csv.targets or (), why=bridge.WHY_RESTORED) for csv in (*moved_on, *installed_since)),
        *bridge.hand_over_rbac(bridged, clones, working),
        *(unpinning(operator.document) for operator in reversed(operators) if operator.remaining),
        *(marker.removal(document) for document in temporary if key_of(document) == run.marker),
    )
    without_csv = (operator.subscription.key for operator in operators if not operator.remaining)
    return Plan(
        summary="Restore the Subscriptions and CSVs from the journal, link them, and remove the temporary copies of "
        "the operator's RBAC and webhooks.",
        steps=steps,
        warnings=(
            *(
                (
                    f"{key} had no CSV before the run, so it stays pinned. Otherwise OLM would install the latest "
                    "version."
                )
                for key in without_csv
            ),
            *(
                ["If a restored Subscription has Automatic approval, OLM will install any available upgrade."]
                if operators
                else []
            ),
        ),
        irreversible=(
            f"{listing(map(str, deleted))} cannot get back the original UID, and restarted pods cannot be restored.",
        )
        if deleted
        else (),
        not_reverted=(*(versions_left(run, view) if moved_on else ()), *map(describe_kept, theirs.values())),
        marker=run.marker if len(temporary) > len(clones) else None,
    )


def _taken_over(operator: _Deleted, progress: RunProgress, view: FreshView) -> Subscription | None:
    """Return someone else's new Subscription to the package.

    One that a manager re-created does not count: it must still be linked.
    """
    newer = subscriptions_made_since(operator.subscription, progress, view)
    return next((other for other in newer if other.installed_csv or not is_recreated(other, progress)), None)


def _is_untouched(document: Json, view: FreshView) -> bool:
    present = view.document(key_of(document))
    return present is not None and ref_of(present) == ref_of(document) and not is_deleting(present)


def _operators(deleted: list[Json], approved: set[str], view: FreshView) -> Iterator[_Deleted]:
    """Yield the operators that the run deleted, each parent first. A version that has succeeded since is kept."""
    records = [(parse_record(document), document) for document in reversed(deleted)]
    csvs = [record for record, _ in records if isinstance(record, Csv)]
    for subscription, document in records:
        if isinstance(subscription, Subscription):
            last = next(iter(_its(subscription, csvs)), None)
            present = [csv for csv in _its(subscription, view.all(Csv, subscription.namespace)) if not csv.deleting]
            newest = max(present, key=lambda csv: csv.sort_version, default=None)
            if newest and last and newest.name in approved - {last.name} and newest.phase != "Succeeded":
                yield _Deleted(subscription, document, last, None, newest)
            else:
                yield _Deleted(subscription, document, last, newest, None)


def _its(subscription: Subscription, csvs: Sequence[Csv]) -> list[Csv]:
    return [csv for csv in csvs if csv.key in subscription.csv_keys or is_of_package(csv, subscription.package)]


def _withdraw_plans(operators: list[_Deleted], view: FreshView) -> Iterator[Step]:
    """Yield the steps that remove the unfinished InstallPlans of the new Subscriptions."""
    new = list(filter(None, (view.get(Subscription, operator.subscription.key) for operator in operators)))
    waiting = [subscription for subscription in new if not subscription.installed_csv]
    for key in dict.fromkeys(subscription.plan.key for subscription in waiting if subscription.plan):
        if (plan := view.get(InstallPlan, key)) is None or plan.phase == "Complete":
            continue
        neighbours = (other for other in view.all(Subscription, key.namespace) if other not in new)
        if any(neighbour.plan and neighbour.plan.key == key for neighbour in neighbours):
            yield drop_from_plan(plan, {subscription.current_csv for subscription in waiting})
        else:
            why = "OLM created this InstallPlan for the run, and it is no longer needed."
            yield Delete(view.document_of(plan), if_present=True, restorable=False, why=why)


def _uninstall_failed(operator: _Deleted, dependents: list[Json], view: FreshView) -> Iterator[Step]:
    if (failed := operator.failed) is None:
        return
    yield Delete(
        view.document_of(failed), orphan=True, restorable=False, why="This CSV has not reached phase Succeeded."
    ).with_condition(view)
    former = {key_of(document) for document in dependents}
    added = (record for record in orphaned_by(failed, view) if record.key not in former)
    removals = [
        Delete(view.document_of(record), if_present=True, restorable=False, why="")
        for record in added
        if record.key.kind != kinds.SERVICE_ACCOUNT and is_made_by_olm(record)
    ]
    yield from bridge.bulk(
        removals, f"Delete the objects that only {failed.name} used", "These objects would be left without an owner."
    )


def _restore_csvs(missing: list[Json], bridged: list[Json]) -> Iterator[Step]:
    if not missing:
        return
    yield Wait(tuple(Gone(ref_of(csv)) for csv in missing), 180, why="OLM to finish deleting the old CSV")
    unowned = [original for original in bridged if not owners_of(original)]
    yield from bridge.restore_rbac(
        unowned, "The CSV is restored without an InstallPlan, so its RBAC objects must already exist."
    )
    for csv in missing:
        # A parent operator takes it back by itself, once it knows its Subscription's new UID.
        document = with_metadata(restorable(csv), ownerReferences=None)
        yield Create(document, if_absent=True, why="Restores the CSV from the journal. OLM then installs it.")


def _adopt(dependents: list[Json], restored: list[Csv]) -> Iterator[Step]:
    csvs = {(csv.namespace, kinds.CSV, csv.name) for csv in restored}
    adoptions = [
        adoption(ref_of(document), owner)
        for document in dependents
        for owner in owners_of(document)
        if (key_of(document).namespace, owner.get("kind"), owner.get("name")) in csvs
    ]
    why = "With an owner again, these objects are removed when the operator is uninstalled."
    yield from bridge.bulk(adoptions, "Make the CSV the owner of the operator's objects again", why)
    yield from (AdoptPlanned(csv.key, OWNED, (), certificates_of(csv), why=why) for csv in restored)


def _restore_subscriptions(operators: list[_Deleted], view: FreshView) -> Iterator[Step]:
    family = [operator.subscription for operator in operators]
    for operator in operators:
        subscription, csv = operator.subscription, operator.remaining
        pin = csv.name if csv else subscription.installed_csv or subscription.current_csv
        why = (
            "With startingCSV and Manual approval, OLM cannot install anything before the Subscription is linked "
            "to its CSV."
        )
        yield Subscribe(restorable(pinned(operator.document, pin)), why=why)
        yield from restart_if_parent(subscription, csv, family, view)
    if links := {operator.subscription.name: operator.remaining.name for operator in operators if operator.remaining}:
        yield Relink(
            family[0].namespace, links, why="Writes the name of the installed CSV into each Subscription's status."
        )

from collections.abc import Iterator

from console.analysis.backlog import allowing_for_backlog
from console.analysis.targets import COPY_DELAY, namespace_key, targets_of
from console.analysis.timeouts import RACE
from console.checks.check import Symptom, check
from console.checks.scopes import COPIED_ORIGINALS
from console.model import codes, kinds
from console.model.clock import latest
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.platform import Namespace
from console.model.text import count, listing
from console.state.view import View


@check(
    codes.COPIED_CSV_STALE,
    title="A copy of a CSV was left behind",
    meaning="The original CSV no longer exists, or no longer targets the copy's namespace. The copy shows an "
    "operator that does not serve that namespace, and can block installing the same operator there. All copies of "
    "one original are reported together.",
    not_when="The original's namespace was not read, or the change is less than a minute old.",
    fix="Make OLM sync again. If that does not help, delete the copies (sync-copies).",
    needs=(kinds.CSV, kinds.OPERATOR_GROUP),
    scope=COPIED_ORIGINALS,
)
def copied_csv_stale(view: View, key: Key) -> Iterator[Symptom]:
    original = view.get(Csv, key)
    if original is None and view.absent(key):
        if orphans := _not_being_deleted(view, view.copies_of(key)):
            yield _orphaned(view, key, orphans)
    elif original and not original.is_copy and (targets := targets_of(view, original)) and not targets.everywhere:
        outside = [copy for copy in view.copies_of(key) if copy.namespace not in targets.namespaces]
        if stale := _not_being_deleted(view, outside):
            relabelled = (namespace_key(copy.namespace) for copy in stale if targets.by_label)
            why = f"its original in {key.namespace} no longer targets that namespace"
            yield _symptom(
                stale, why, targets.evidence, targets.since(view, *relabelled), allowing_for_backlog(view, COPY_DELAY)
            )


def _orphaned(view: View, key: Key, copies: list[Csv]) -> Symptom:
    # Unless its going was seen, only a successor can tell when the original went.
    successors = (csv.changed for csv in view.all(Csv, key.namespace) if csv.replaces == key.name)
    since = latest(view.last_change(key), *successors)
    grace = allowing_for_backlog(view, COPY_DELAY) if since else RACE
    return _symptom(copies, f"its original in {key.namespace} no longer exists", f"There is no {key}.", since, grace)


def _not_being_deleted(view: View, copies: list[Csv]) -> list[Csv]:
    def is_being_deleted(copy: Csv) -> bool:
        namespace = view.get(Namespace, namespace_key(copy.namespace))
        return copy.deleting or (namespace is not None and namespace.terminating)

    return sorted((copy for copy in copies if not is_being_deleted(copy)), key=lambda copy: copy.namespace)


def _symptom(copies: list[Csv], why: str, fact: str, since: float | None, grace: float) -> Symptom:
    first, *others = copies
    more = f" and {count(len(others), 'other namespace')}" if others else ""
    return Symptom(
        first.ref,
        f"A copy of CSV {first.name} remains in {first.namespace}{more}, although {why}.",
        evidence=(fact, f"The outdated copies are in {listing(copy.namespace for copy in copies)}."),
        related=tuple(copy.ref for copy in others),
        facts=Facts(csv=first.original_key, copies=tuple(copy.key for copy in copies)),
        remedies=("sync-copies",),
        badge=f"{len(copies)} stale",
        since=since,
        grace=grace,
        undated=True,
    )

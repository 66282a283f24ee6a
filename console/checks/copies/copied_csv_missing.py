from collections.abc import Iterator

from console.analysis.backlog import allowing_for_backlog
from console.analysis.olm import keeps_protected_copies
from console.analysis.targets import COPY_DELAY, is_established_target, namespace_key, served_targets
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.clock import latest
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.operators import OlmConfig
from console.model.platform import Namespace
from console.model.text import count, listing
from console.olm.v0.targets import copy_namespaces
from console.state.indexes import BY_ORIGINAL
from console.state.view import View, memoized

_CONFIG = Key(kinds.OLM_CONFIG, "", "cluster")


@check(
    codes.COPIED_CSV_MISSING,
    title="A target namespace has no copy of the operator's CSV",
    meaning="OLM normally copies a CSV into each target namespace within seconds. Without the copy, the operator is "
    "not shown as available in that namespace. If the OperatorGroup lists its targets, the operator also has no "
    "permissions there.",
    not_when="Copies are disabled, OLM has a backlog, or the namespace is new, is terminating or was not read.",
    fix="Make OLM sync the OperatorGroup again. If that does not help, create the copies as OLM would (sync-copies).",
    needs=(kinds.CSV, kinds.NAMESPACE, kinds.OPERATOR_GROUP),
    scope=each(Csv),
)
def copied_csv_missing(view: View, csv: Csv) -> Iterator[Symptom]:
    if (targets := served_targets(view, csv)) is None:
        return
    config, copies = view.get(OlmConfig, _CONFIG), {copy.namespace for copy in view.keys(BY_ORIGINAL, csv.key)}
    # With the OLMConfig unread, only a copy that would not survive disabling shows that copies are on.
    disabled = config.copies_disabled if config else not view.absent(_CONFIG) and copies <= {"openshift"}
    if targets.everywhere and disabled and not keeps_protected_copies(view):
        return
    if targets.everywhere and not disabled:
        total, due = _all_namespaces(view)
        total -= view.find(namespace_key(csv.namespace)) is not None
    else:
        listed = (
            view.all(Namespace)
            if targets.everywhere
            else (view.get(Namespace, namespace_key(name)) for name in targets.namespaces)
        )
        known = {namespace.name: namespace for namespace in listed if namespace}
        wanted = copy_namespaces(csv, targets.namespaces, known.values(), copies_disabled=disabled)
        total = len(wanted)
        due = {
            name: known[name]
            for name in wanted
            if view.is_complete(kinds.CSV, name) and is_established_target(view, targets, known[name])
        }
    missing = [due[name] for name in sorted(due.keys() - copies) if _is_overdue(view, Key(kinds.CSV, name, csv.name))]
    if not missing:
        return
    since = targets.since(view, _CONFIG)
    yield Symptom(
        csv.ref,
        f"CSV {csv.name} has no copy in {listing((namespace.name for namespace in missing), 3)}, although OLM "
        "has had over a minute to create one.",
        evidence=(
            targets.evidence,
            f"The copy is missing in {len(missing)} of {count(total, 'target namespace')}.",
        ),
        related=tuple(namespace.ref for namespace in missing),
        facts=Facts(csv=csv.key, namespaces=tuple(namespace.name for namespace in missing)),
        remedies=("sync-copies",),
        badge=f"{count(len(missing), 'copy', 'copies')} missing",
        since=latest(since, min(namespace.meta.created or 0 for namespace in missing) or None),
        undated=True,
        grace=allowing_for_backlog(view, COPY_DELAY if view.within(since, COPY_DELAY) else 0),
        causes=(Cause(csv.key, (codes.REPLACES_CYCLE, codes.RECREATE_LOOP)),),
    )


@memoized
def _all_namespaces(view: View) -> tuple[int, dict[str, Namespace]]:
    """How many can hold a copy, and those that should by now. Every global operator asks."""
    usable = [namespace for namespace in view.all(Namespace) if not namespace.terminating]
    old = (namespace for namespace in usable if not view.within(namespace.meta.created, COPY_DELAY))
    return len(usable), {namespace.name: namespace for namespace in old if view.is_complete(kinds.CSV, namespace.name)}


def _is_overdue(view: View, copy: Key) -> bool:
    return view.find(copy) is None and not (view.departed(copy) and view.within(view.last_change(copy), COPY_DELAY))

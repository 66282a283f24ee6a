from collections.abc import Iterator
from functools import partial

from console.analysis.targets import COPY_DELAY, had_time, namespace_key, served_targets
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
from console.reconcile.targets import copy_namespaces
from console.state.indexes import by_key
from console.state.view import View, memoized

_CONFIG = Key(kinds.OLM_CONFIG, "", "cluster")


@check(
    codes.COPIED_CSV_MISSING,
    title="A target namespace has no copy of the operator's CSV",
    meaning="OLM copies a CSV into each target namespace within seconds. Where the copy is still missing after a "
    "minute, the operator does not show as available there, and with listed targets it is denied there too.",
    not_when="Copies are disabled, or the namespace is new, terminating or was not read.",
    fix="Make OLM resync the OperatorGroup; failing that, create the copies as OLM would (sync-copies).",
    needs=(kinds.CSV, kinds.NAMESPACE, kinds.OPERATOR_GROUP),
    scope=each(Csv),
)
def copied_csv_missing(view: View, csv: Csv) -> Iterator[Symptom]:
    if (targets := served_targets(view, csv)) is None:
        return
    config, copies = view.get(OlmConfig, _CONFIG), {copy.namespace for copy in view.copies_of(csv.key)}
    # With the OLMConfig unread, only a copy that would not survive disabling shows that copies are on.
    disabled = config.copies_disabled if config else not view.absent(_CONFIG) and copies <= {"openshift"}
    wanted_among = partial(copy_namespaces, csv, targets.namespaces, copies_disabled=disabled)
    targeted = _namespace_names(view) if targets.everywhere else frozenset(targets.namespaces)
    bare = _namespaces(view, targeted - copies)
    wanted = wanted_among(bare)
    missing = [
        namespace
        for namespace in bare
        if namespace.name in wanted
        and view.absent(key := Key(kinds.CSV, namespace.name, csv.name))
        and had_time(view, targets, namespace, key)
    ]
    if not missing:
        return
    since, total = targets.since(view, _CONFIG), len(wanted_among(_namespaces(view, targeted)))
    yield Symptom(
        csv.ref,
        f"{csv.name} has no copy in {listing((namespace.name for namespace in missing), 3)}, though OLM has "
        "had over a minute to put one there.",
        evidence=(
            targets.evidence,
            f"Missing in {len(missing)} of {count(total, 'target namespace')}.",
        ),
        related=tuple(namespace.ref for namespace in missing),
        facts=Facts(csv=csv.key, namespaces=tuple(namespace.name for namespace in missing)),
        remedies=("sync-copies",),
        badge=f"{count(len(missing), 'copy', 'copies')} missing",
        since=latest(since, min(namespace.meta.created or 0 for namespace in missing) or None),
        grace=COPY_DELAY if view.within(since, COPY_DELAY) else 0,
        causes=(Cause(csv.key, (codes.REPLACES_CYCLE, codes.RECREATE_LOOP)),),
    )


@memoized
def _namespace_names(view: View) -> frozenset[str]:
    return frozenset(key.name for key in view.values(by_key(kinds.NAMESPACE)))


def _namespaces(view: View, names: frozenset[str]) -> list[Namespace]:
    return [namespace for name in sorted(names) if (namespace := view.get(Namespace, namespace_key(name)))]

from collections.abc import Iterator

from console.analysis.targets import namespace_key
from console.engine.conditions import Equals, Exists, Gone, PlanCondition
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Bulk, Create, Delete, Patch, Step, Wait
from console.model import codes
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import OlmConfig, OperatorGroup
from console.model.platform import Namespace
from console.model.record import Ref
from console.model.text import listing
from console.olm.v0.copies import copy_of
from console.olm.v0.targets import copy_namespaces
from console.operations.lookups import CHECK_AGAIN, existing, fresh_targets
from console.operations.resync import resync
from console.remedies.remedy import Case, remedy
from console.session.fresh import FreshView

_RESYNC_SECONDS = 15
_LASTING_FIX = "olm-operator is not keeping the copies in step. Read its log, then restart or upgrade it."


@remedy(
    "sync-copies",
    title="Bring the copies into step with the OperatorGroup",
    changes="Annotates the OperatorGroup, which makes OLM resync it. What OLM has not done 15 seconds later is done "
    "for it: missing copies are created, and stale ones deleted. An original is never touched.",
    permissions=(
        "patch operatorgroups",
        "create, delete clusterserviceversions and patch their status, in the targets",
    ),
)
def sync_copies(case: Case) -> Plan:
    return _delete_stale(case) if case.finding.code == codes.COPIED_CSV_STALE else _create_missing(case)


def _create_missing(case: Case) -> Plan:
    view = case.view
    original = existing(view, Csv, case.finding.object.key)
    targets = fresh_targets(view, original)
    namespaces = filter(None, (view.get(Namespace, namespace_key(name)) for name in case.finding.facts.namespaces))
    disabled = any(config.copies_disabled for config in view.all_if_readable(OlmConfig) or ())
    wanted = copy_namespaces(original, targets.namespaces, namespaces, copies_disabled=disabled)
    missing = [key for name in sorted(wanted) if not view.document(key := original.key._replace(namespace=name))]
    if not missing:
        raise Refused(f"No target namespace lacks a copy of {original.name} any longer.", *CHECK_AGAIN)
    arrived = tuple(Exists(Ref(key)) for key in missing)
    creations = tuple(step for key in missing for step in _copy(view, original, key))
    return Plan(
        summary=f"OLM is asked to resync, which should put a copy of {original.name} into "
        f"{listing(key.namespace for key in missing)}. Any copy that it does not make is made as it would have.",
        steps=(
            *_resync_first(view, original.namespace, arrived, "OLM to make the copies"),
            Bulk(creations, why="Only if OLM has not: each target namespace gets a copy.", unless=arrived),
        ),
        premises=(Exists(original.ref),),
        lasting_fix=_LASTING_FIX,
    )


def _copy(view: FreshView, original: Csv, key: Key) -> Iterator[Step]:
    document = copy_of(view.document_of(original), key.namespace)
    status = {"status": document.pop("status")}
    yield Create(document, if_absent=True, why="A copy shows that the operator serves this namespace.")
    marked = Equals(Ref(key), ("status", "reason"), ("Copied",))
    yield Patch(Ref(key), status, None, status=True, if_present=True, why="It mirrors the original.", unless=(marked,))


def _delete_stale(case: Case) -> Plan:
    view = case.view
    copies = [csv for key in case.finding.facts.copies if (csv := view.get(Csv, key)) and csv.is_copy]
    stale = [copy for copy in copies if not copy.deleting and _is_stale(view, copy)]
    if not stale:
        raise Refused(f"No copy of {case.finding.object.key.name} is stale any longer.", *CHECK_AGAIN)
    gone = tuple(Gone(copy.ref) for copy in stale)
    why = "It advertises an operator that does not serve its namespace."
    deletions = tuple(Delete(view.document_of(copy), if_present=True, why=why).with_dependents(view) for copy in stale)
    original = view.get(Csv, stale[0].original_key)
    resync_first = _resync_first(view, stale[0].original_namespace, gone, "OLM to delete the copies")
    return Plan(
        summary=f"The copy of {stale[0].name} in {listing(copy.namespace for copy in stale)} is deleted, with the "
        f"Roles that OLM cloned for it{', unless a resync makes OLM do so itself' if resync_first else ''}. "
        "Custom resources there stay.",
        steps=(*resync_first, Bulk(deletions, why=why, unless=gone)),
        premises=(Exists(original.ref),) if original else (Gone(Ref(stale[0].original_key)),),
        lasting_fix=_LASTING_FIX,
    )


def _is_stale(view: FreshView, copy: Csv) -> bool:
    namespace = copy.original_namespace
    original = view.get(Csv, copy.original_key) if namespace else None
    if original is None:
        # A must-gather that lacks the namespace's folder does not say so.
        if not namespace or not (view.live or view.as_collected.all(OperatorGroup, namespace)):
            raise Refused(f"Nothing shows that the original of {copy.name} is gone.", "Run this against the cluster.")
        return True
    targets = fresh_targets(view, original)
    return not targets.everywhere and copy.namespace not in targets.namespaces


def _resync_first(view: FreshView, namespace: str, done: tuple[PlanCondition, ...], what: str) -> tuple[Step, ...]:
    groups = view.as_collected.all(OperatorGroup, namespace)
    if len(groups) != 1:
        return ()
    return (
        resync(view, groups[0], "Any write to the OperatorGroup makes OLM go over its CSVs and their copies."),
        Wait(done, _RESYNC_SECONDS, optional=True, why=what),
    )

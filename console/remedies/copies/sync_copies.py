from collections.abc import Iterator

from console.analysis.targets import namespace_key
from console.engine.conditions import Equals, Exists, Gone, PlanCondition
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Bulk, Create, Delete, Patch, Step, Wait
from console.model import codes, kinds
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
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.session.fresh import FreshView

_RESYNC_SECONDS = 15
_LASTING_FIX = "olm-operator is not keeping the copies up to date. Read its log, then restart or upgrade it."


@remedy(
    "sync-copies",
    title="Make the CSV copies match the OperatorGroup's targets",
    changes="Annotates the OperatorGroup so that OLM reconciles it. If OLM has not acted after 15 seconds, creates the "
    "missing copies and deletes the stale ones. The original CSV is never changed.",
    fixes=(codes.COPIED_CSV_MISSING, codes.COPIED_CSV_STALE),
    permissions=(
        requires("patch", kinds.OPERATOR_GROUP),
        requires("create delete", kinds.CSV, note="in the target namespaces"),
        requires("patch", kinds.CSV, status=True, note="in the target namespaces"),
        requires("delete", kinds.ROLE, kinds.ROLE_BINDING, note="those of a stale copy"),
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
        raise Refused(f"Every target namespace now has a copy of {original.name}.", *CHECK_AGAIN)
    arrived = tuple(Exists(Ref(key)) for key in missing)
    creations = tuple(step for key in missing for step in _copy(view, original, key))
    return Plan(
        summary=f"Make OLM reconcile the OperatorGroup, which should copy {original.name} into "
        f"{listing(key.namespace for key in missing)}. If OLM does not create a copy, olmconsole creates it.",
        steps=(
            *_resync_first(view, original.namespace, arrived, "OLM to create the copies"),
            Bulk(
                creations,
                why="Runs only if OLM has not created the copies. Each target namespace needs one.",
                unless=arrived,
            ),
        ),
        premises=(Exists(original.ref),),
        lasting_fix=_LASTING_FIX,
    )


def _copy(view: FreshView, original: Csv, key: Key) -> Iterator[Step]:
    document = copy_of(view.document_of(original), key.namespace)
    status = {"status": document.pop("status")}
    yield Create(document, if_absent=True, why="A copy shows that the operator serves this namespace.")
    marked = Equals(Ref(key), ("status", "reason"), ("Copied",))
    yield Patch(
        Ref(key),
        status,
        None,
        status=True,
        if_present=True,
        why="Gives the copy the status of the original CSV.",
        unless=(marked,),
    )


def _delete_stale(case: Case) -> Plan:
    view = case.view
    copies = [csv for key in case.finding.facts.copies if (csv := view.get(Csv, key)) and csv.is_copy]
    stale = [copy for copy in copies if not copy.deleting and _is_stale(view, copy)]
    if not stale:
        raise Refused(f"{case.finding.object.key.name} no longer has a stale copy.", *CHECK_AGAIN)
    gone = tuple(Gone(copy.ref) for copy in stale)
    why = "This copy shows an operator that does not serve its namespace."
    deletions = tuple(Delete(view.document_of(copy), if_present=True, why=why).with_dependents(view) for copy in stale)
    original = view.get(Csv, stale[0].original_key)
    resync_first = _resync_first(view, stale[0].original_namespace, gone, "OLM to delete the copies")
    return Plan(
        summary=f"Delete the copy of {stale[0].name} in {listing(copy.namespace for copy in stale)}, together with the "
        f"Roles that OLM created for it{', unless OLM does so first' if resync_first else ''}. Custom resources "
        "are kept.",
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
            raise Refused(
                f"The input does not show whether the original of {copy.name} still exists.",
                "Run this command against the cluster.",
            )
        return True
    targets = fresh_targets(view, original)
    return not targets.everywhere and copy.namespace not in targets.namespaces


def _resync_first(view: FreshView, namespace: str, done: tuple[PlanCondition, ...], what: str) -> tuple[Step, ...]:
    groups = view.as_collected.all(OperatorGroup, namespace)
    if len(groups) != 1:
        return ()
    return (
        resync(view, groups[0], "Any change to the OperatorGroup makes OLM reconcile its CSVs and their copies."),
        Wait(done, _RESYNC_SECONDS, optional=True, why=what),
    )

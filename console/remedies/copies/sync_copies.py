from collections.abc import Iterator

from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import OlmConfig, OperatorGroup
from console.model.platform import Namespace
from console.model.record import Ref
from console.model.text import listing
from console.reconcile.copies import copy_of
from console.reconcile.targets import copy_namespaces
from console.remedies.conditions import Condition, Equals, Exists, Gone
from console.remedies.parts.lookups import LOOK_AGAIN, existing, fresh_reach, involved
from console.remedies.parts.resync import resync
from console.remedies.plan import Plan
from console.remedies.reads import Reads
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Bulk, Create, Delete, Patch, Step, Wait

_RESYNC_SECONDS = 15
_LASTING_FIX = "olm-operator is not keeping the copies in step. Read its log, then restart or upgrade it."


@remedy(
    "sync-copies",
    title="Bring the copies into step with the OperatorGroup",
    changes="Annotates the OperatorGroup, which makes OLM resync it. What OLM has not done 15 seconds later is done "
    "for it: missing copies are created, and stale ones deleted. An original is never touched.",
    rights=("patch operatorgroups", "create, delete clusterserviceversions and patch their status, in the targets"),
)
def sync_copies(case: Case) -> Plan:
    return _delete_stale(case) if case.finding.code == "copied-csv-stale" else _create_missing(case)


def _create_missing(case: Case) -> Plan:
    read = case.read
    original = existing(read, Csv, case.finding.object.key)
    reach = fresh_reach(read, original)
    namespaces = filter(None, (read.get(Namespace, key) for key in involved(case.finding, kinds.NAMESPACE)))
    disabled = any(each.copies_disabled for each in read.all_if_readable(OlmConfig) or ())
    wanted = copy_namespaces(original, reach.namespaces, namespaces, copies_disabled=disabled)
    missing = [key for name in sorted(wanted) if not read.document(key := original.key._replace(namespace=name))]
    if not missing:
        raise Refused(f"No target namespace lacks a copy of {original.name} any longer.", LOOK_AGAIN)
    arrived = tuple(Exists(Ref(key)) for key in missing)
    creations = tuple(step for key in missing for step in _copy(read, original, key))
    return Plan(
        summary=f"OLM is asked to resync, which should put a copy of {original.name} into "
        f"{listing(key.namespace for key in missing)}. Any copy that it does not make is made as it would have.",
        steps=(
            *_resync_first(read, original.namespace, arrived, "OLM to make the copies"),
            Bulk(creations, why="Only if OLM has not: each target namespace gets a copy.", unless=arrived),
        ),
        premises=(Exists(original.ref),),
        lasting_fix=_LASTING_FIX,
    )


def _copy(read: Reads, original: Csv, key: Key) -> Iterator[Step]:
    document = copy_of(read.document_of(original), key.namespace)
    status = {"status": document.pop("status")}
    yield Create(document, if_absent=True, why="A copy shows that the operator serves this namespace.")
    marked = Equals(Ref(key), ("status", "reason"), ("Copied",))
    yield Patch(Ref(key), status, None, status=True, if_present=True, why="It mirrors the original.", unless=(marked,))


def _delete_stale(case: Case) -> Plan:
    read = case.read
    copies = [csv for key in involved(case.finding, kinds.CSV) if (csv := read.get(Csv, key)) and csv.is_copy]
    stale = [copy for copy in copies if not copy.deleting and _is_stale(read, copy)]
    if not stale:
        raise Refused(f"No copy of {case.finding.object.key.name} is stale any longer.", LOOK_AGAIN)
    gone = tuple(Gone(copy.ref) for copy in stale)
    why = "It advertises an operator that does not serve its namespace."
    deletions = tuple(Delete(read.document_of(copy), if_present=True, why=why) for copy in stale)
    resync_first = _resync_first(read, stale[0].original_namespace, gone, "OLM to delete the copies")
    return Plan(
        summary=f"The copy of {stale[0].name} in {listing(copy.namespace for copy in stale)} is deleted, with the "
        f"Roles that OLM cloned for it{', unless a resync makes OLM do so itself' if resync_first else ''}. "
        "Custom resources there stay.",
        steps=(*resync_first, Bulk(deletions, why=why, unless=gone)),
        lasting_fix=_LASTING_FIX,
    )


def _is_stale(read: Reads, copy: Csv) -> bool:
    original = read.get(Csv, copy.original_key)
    if original is None:
        return True
    reach = fresh_reach(read, original)
    return not reach.everywhere and copy.namespace not in reach.namespaces


def _resync_first(read: Reads, home: str, done: tuple[Condition, ...], what: str) -> tuple[Step, ...]:
    groups = read.all(OperatorGroup, home)
    if len(groups) != 1:
        return ()
    return (
        resync(read, groups[0], "Any write to the OperatorGroup makes OLM go over its CSVs and their copies."),
        Wait(done, _RESYNC_SECONDS, optional=True, why=what),
    )

"""Whether a one-off command has seen enough for "nothing found" to be true. If not, it exits with 2."""

from difflib import get_close_matches

from console.graph.snapshot import Snapshot
from console.model import kinds
from console.model.errors import ApiError
from console.model.events import Covered, Read
from console.model.kinds import Key
from console.model.parsing import RECORD_TYPES
from console.model.platform import Namespace
from console.session.session import Session

_RELIST_SECONDS = 3.0  # An expired watch is stale for a moment on a healthy cluster too.


def await_relist(session: Session) -> None:
    deadline = session.source.clock.now() + _RELIST_SECONDS
    while session.live and session.source.clock.now() < deadline and _unread(session.snapshot(), Read.STALE):
        session.watch_for(0.2)


def why_incomplete(session: Session, snapshot: Snapshot, *, watched: bool) -> str:
    """Return why the result is incomplete, or an empty string if it is complete."""
    cluster, namespace = session.source.cluster, snapshot.namespace
    if cluster is None:
        return _missing_from_files(session, namespace) if namespace and not snapshot.findings else ""
    if failed := _unread(snapshot, Read.FAILED):
        return f"{failed.kind}s could not be listed: {failed.detail}"
    # A user who may list but not watch still has a complete first view.
    if watched and (stale := _unread(snapshot, Read.STALE)):
        return f"The watch of {stale.kind}s was interrupted, so later changes were missed: {stale.detail}"
    try:
        if namespace and not cluster.get(Key(kinds.NAMESPACE, "", namespace)):
            return f"The namespace {namespace} does not exist.{_did_you_mean(session, namespace)}"
        if watched and not namespace:
            # Any request finds a server that has gone silent, which a watch takes half a minute to notice.
            cluster.get(Key(kinds.NAMESPACE, "", "default"))
    except ApiError as error:
        if watched and error.status not in (400, 403):
            return f"The cluster stopped answering while it was watched: {error}"
    return ""


def _unread(snapshot: Snapshot, status: Read) -> Covered | None:
    for entry in snapshot.coverage:
        in_scope = snapshot.namespace is None or entry.namespace in (None, snapshot.namespace)
        if in_scope and entry.status is status and entry.kind in (kinds.SUBSCRIPTION, kinds.CSV):
            return entry
    return None


def _missing_from_files(session: Session, namespace: str) -> str:
    with session.reading() as view:
        if view.find(Key(kinds.NAMESPACE, "", namespace)) or any(
            view.all(type, namespace) for type in RECORD_TYPES.values()
        ):
            return ""
    return f"The input contains nothing from the namespace {namespace}.{_did_you_mean(session, namespace)}"


def _did_you_mean(session: Session, namespace: str) -> str:
    with session.reading() as view:
        known = {record.name for record in view.all(Namespace)}
        known |= {record.namespace for record in view.all(RECORD_TYPES[kinds.SUBSCRIPTION])}
    return "".join(f" Did you mean {close}?" for close in get_close_matches(namespace, known, 1))

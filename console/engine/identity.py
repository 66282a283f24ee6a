"""Which cluster a run belongs to. A context's name proves nothing: `kind-kind` is a new cluster every day."""

from uuid import uuid4
from weakref import WeakKeyDictionary

from console.engine.documents import ref_of
from console.engine.journal import Identity
from console.model import kinds
from console.model.cluster import Cluster
from console.model.errors import ApiError
from console.model.events import SourceInfo
from console.model.kinds import Key

# Every demo has the same UIDs, and its state dies with it.
_DEMOS: WeakKeyDictionary[Cluster, str] = WeakKeyDictionary()


def identify(cluster: Cluster, source: SourceInfo, home: str) -> Identity:
    """Identify the cluster by kube-system.

    If that cannot be read, use the repair's namespace or the server's address.
    """
    candidates = (Identity(name, mark(cluster, source, name)) for name in ("kube-system", home) if name)
    return next((candidate for candidate in candidates if candidate.uid), Identity("", mark(cluster, source, "")))


def mark(cluster: Cluster, source: SourceInfo, namespace: str) -> str:
    """Return the `uid` of this cluster's Identity for that namespace, or an empty string if it cannot be read."""
    if source.type == "demo":
        return _DEMOS.setdefault(cluster, f"demo-{uuid4()}")
    if not namespace:
        return source.server
    try:
        return ref_of(cluster.get(Key(kinds.NAMESPACE, "", namespace)) or {}).uid
    except ApiError as error:
        if error.status != 403:
            raise
        return ""

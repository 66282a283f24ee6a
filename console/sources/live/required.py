"""Whether what could be read of Subscriptions and CSVs is enough to go on with."""

from console.model import kinds
from console.model.errors import CannotProceed
from console.model.events import Notice, Read
from console.model.text import listing
from console.sources.live.cache import Cache

ESSENTIAL = (kinds.SUBSCRIPTION, kinds.CSV)
DECIDING = frozenset({*ESSENTIAL, kinds.CLUSTER_EXTENSION})


def require_olm(cache: Cache, cluster: str, fallback: str, *, chosen: bool) -> Notice | None:
    """Raise if it is not. `chosen` says that the user named the fallback namespace."""

    def read(kind: str, namespace: str | None = None) -> tuple[Read, str]:
        return cache.coverage(kind, namespace) or cache.coverage(kind, None) or (Read.FAILED, "")

    best = [read(kind, fallback) for kind in ESSENTIAL]
    statuses = {status for status, _ in best}
    if statuses == {Read.NOT_INSTALLED}:
        if read(kinds.CLUSTER_EXTENSION)[0] is Read.COMPLETE:
            return None
        raise CannotProceed(
            f"OLM is not installed on {cluster}: it serves neither Subscriptions nor ClusterServiceVersions.",
            "Check that this is the cluster that you meant (--context), or try --demo.",
        )
    if Read.COMPLETE not in statuses:
        why = next(detail for status, detail in best if status is not Read.NOT_INSTALLED)
        forbidden = Read.FORBIDDEN in statuses
        raise CannotProceed(
            f"Neither Subscriptions nor CSVs can be read on {cluster}: {why.rstrip('.')}.",
            "Use -n to choose a namespace that you may read, or ask for permission to list them." if forbidden else "",
        )
    narrowed = [
        f"{kind}s" for kind in ESSENTIAL if read(kind)[0] is Read.FORBIDDEN and read(kind, fallback)[0] is Read.COMPLETE
    ]
    if not narrowed:
        return None
    which = f"the namespace {fallback}" if chosen else f"the context's namespace, {fallback}"
    return Notice(f"Listing {listing(narrowed)} in all namespaces is forbidden, so they were read in {which}.")

"""What the threads of one live source share."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from console.kube.cluster import KubeCluster

_LISTS_AT_ONCE = 10


@dataclass(frozen=True)
class Intervals:
    """Every wait, in seconds."""

    sentinel_watch: int = 25  # A watch that dies in silence is found when it fails to end.
    watch: int = 180
    grace: float = 5
    first_pause: float = 0.25
    longest_pause: float = 10
    forbidden_pause: float = 120
    linger: float = 600  # A namespace stays followed through a repair that empties it.
    packages: float = 3  # How long a silent packages API may hold up the first view.
    packages_lag: float = 15  # The packages API learns of a catalog's change some time after we do.


@dataclass(frozen=True)
class WatchContext:
    cluster: KubeCluster
    intervals: Intervals
    mark_stale: Callable[[], None]  # Called when a watch has hung, since then they all may have.
    changed: threading.Event = field(default_factory=threading.Event)  # What to read may have changed.
    watching: threading.Event = field(default_factory=threading.Event)
    closed: threading.Event = field(default_factory=threading.Event)
    list_slots: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(_LISTS_AT_ONCE))
    crashes: list[Exception] = field(default_factory=list)

    def spawn(self, name: str, run: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                run()
            except Exception as error:
                logging.getLogger(__name__).exception("The thread for %s ended", name)
                self.crashes.append(error)
                self.changed.set()

        # As a daemon: a request that hangs must not keep the program from ending.
        threading.Thread(target=guarded, name=f"live {name}", daemon=True).start()

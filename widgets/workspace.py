"""Everything that the console knows about one cluster. Switching the context replaces it."""

from console.desired.state import DesiredState
from console.session.session import Session
from console.sources.recording.retention import Retention
from console.timeline.replay import Replay
from console.timeline.timeline import Timeline


class Workspace:
    def __init__(self, session: Session, manifests: DesiredState | None = None) -> None:
        """Start observing a session, which must not be loaded yet."""
        self.session = session
        self.manifests = manifests
        self.timeline = Timeline()
        self.retention = Retention()
        self.replay = session.source if isinstance(session.source, Replay) else None
        session.observe(self.timeline.observe)
        session.observe(self.retention.observe)

    @property
    def readonly(self) -> bool:
        cluster = self.session.source.cluster
        return cluster is not None and cluster.readonly

"""All that the console knows of one cluster. A context switch drops it whole."""

from console.session.session import Session
from console.sources.recording.retention import Retention
from console.timeline.replay import Replay
from console.timeline.timeline import Timeline


class Workspace:
    def __init__(self, session: Session) -> None:
        """The session is not loaded yet."""
        self.session = session
        self.timeline = Timeline()
        self.seen = Retention()
        self.replay = session.source if isinstance(session.source, Replay) else None
        session.observe(self.timeline.observe)
        session.observe(self.seen.observe)

    @property
    def readonly(self) -> bool:
        cluster = self.session.source.cluster
        return cluster is not None and cluster.readonly

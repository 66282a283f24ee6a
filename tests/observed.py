"""Feeds documents to the real pipeline, as a snapshot or as a watch."""

from console.model.events import Covered, Heartbeat, Opened, Read, SourceInfo, Synced, Timing, change
from console.model.parsing import RECORD_TYPES, key_of
from console.session.pipeline import Pipeline
from tests.builders import NOW


class Observed:
    """The kinds among the documents, and those in `read`, count as read whole, but for those in `unread`."""

    def __init__(self, *documents, read=(), unread=(), timing=Timing.RECORDED, **options):
        self.now = NOW
        self.pipeline = Pipeline(**options)
        self.pipeline.apply(Opened(SourceInfo("recording", "test", timing)))
        self.add(*{key_of(each): each for each in documents}.values())  # Of two with one name, the later.
        for kind in {*read, *(each["kind"] for each in documents)}.intersection(RECORD_TYPES).difference(unread):
            self.cover(kind, Read.COMPLETE)
        self.pipeline.apply(Synced(self.now))

    def _emit(self, type, documents):
        for event in filter(None, (change(self.now, type, document) for document in documents)):
            self.pipeline.apply(event)
        return self

    def add(self, *documents):
        return self._emit("ADDED", documents)

    def modify(self, *documents):
        return self._emit("MODIFIED", documents)

    def delete(self, *documents):
        return self._emit("DELETED", documents)

    def cover(self, kind, status, namespace=None):
        self.pipeline.apply(Covered(self.now, kind, namespace, status))
        return self

    def wait(self, seconds):
        self.now += seconds
        self.pipeline.apply(Heartbeat(self.now))
        return self

    def snapshot(self):
        snapshot = self.pipeline.snapshot()
        assert not self.pipeline.diagnosis.failures
        return snapshot

    def active(self, code=None):
        return [each for each in self.snapshot().findings if each.active and code in (None, each.code)]

    def ever(self, code=None):
        return [each for each in self.snapshot().findings if code in (None, each.code)]


def dumped(*documents, **options):
    return Observed(*documents, timing=Timing.SNAPSHOT, **options)


def found(code, *documents, **options):
    """The findings with this code in a snapshot of the documents."""
    return dumped(*documents, **options).active(code)

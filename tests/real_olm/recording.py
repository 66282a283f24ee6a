"""What real OLM did in a scenario, kept small enough to be replayed where there is no OLM."""

import functools
import lzma
import os
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import msgspec

from console.demo.registry import OLM_NAMESPACE
from console.model import kinds, names
from console.model.events import Change, Covered, Heartbeat
from console.sources.recording.writer import RecordingWriter
from tests.real_olm.programs import PACKAGES_API

FOLDER = Path(__file__).with_name("recordings")


class Recorded(NamedTuple):
    code: str
    remedy: str
    other_causes: tuple
    path: Path


def fixes(code, remedy, *other_causes):
    """Declares what a scenario shows. Either may be empty: a dance needs no finding, and some findings have no remedy.

    `other_causes` are the codes of any further errors that are root causes at some moment.

    When it passes on real OLM, it is recorded if it has no recording yet, or if OLMCONSOLE_TEST_RECORD is set.
    """

    def decorate(test):
        path = FOLDER / f"{test.__name__.removeprefix('test_')}.jsonl.xz"

        @functools.wraps(test)
        def checked(scenario, **fixtures):
            test(scenario, **fixtures)
            assert not remedy or remedy in [journal.plan.remedy for journal in scenario.repairs.journals()]
            if scenario.server and (os.environ.get("OLMCONSOLE_TEST_RECORD") or not path.exists()):
                scenario.recording.mark(scenario.session.snapshot().time)
                scenario.recording.save(path, scenario.server.scratch)

        checked.recorded = Recorded(code, remedy, other_causes, path)
        return checked

    return decorate


class Recording:
    """Of one scenario's objects and OLM's own, as if nothing else were in the cluster."""

    def __init__(self, prefix):
        self._prefix = prefix
        self._events = []

    def observe(self, event, store):
        if isinstance(event, Change):
            wanted = self._is_wanted(event)
        else:
            wanted = not isinstance(event, Covered) or self._is_near(event.namespace)
        if wanted:
            self._events.append(event)

    def mark(self, time):
        self._events.append(Heartbeat(time))

    def save(self, path, scratch):
        plain = scratch / f"{self._prefix}.jsonl"
        with closing(RecordingWriter(plain, show_env=True)) as writer:
            for event in list(self._events):
                writer.write(_slimmed(event) if isinstance(event, Change) else event)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(lzma.compress(plain.read_bytes(), preset=9))

    def _is_near(self, namespace):
        return not namespace or namespace == OLM_NAMESPACE or namespace.startswith(self._prefix)

    def _is_wanted(self, change):
        key, labels = change.record.key, change.record.meta.labels
        if not self._is_near(key.namespace) or not labels.get(names.COPIED_FROM, self._prefix).startswith(self._prefix):
            return False
        of_olm = OLM_NAMESPACE in (key.namespace, key.name) or key.kind == kinds.OLM_CONFIG or key.name == PACKAGES_API
        return key.kind != kinds.EVENT if of_olm else self._prefix in f"{key} {labels}"


def _slimmed(change):
    """Who wrote an object, and when, is kept. Which fields they wrote is most of the bulk."""
    document = change.document()
    if change.record.key.kind != kinds.SUBSCRIPTION:
        for entry in document["metadata"].get("managedFields", ()):
            entry.pop("fieldsV1", None)
    return msgspec.structs.replace(change, body=msgspec.json.encode(document))

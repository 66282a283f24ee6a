"""The rows on a recording: cost must follow change, and not the size of the cluster."""

import gc
import math
import re
import statistics
import sys
import time
from contextlib import closing

import msgspec

from benchmarks.figures import bounded, compared
from benchmarks.processes import OLMCONSOLE, run
from console.cli.main import COLLECT_EVERY
from console.model import kinds
from console.model.events import Change, Synced, change
from console.model.operators import OperatorGroup
from console.olm.v0.targets import is_global
from console.session.pipeline import Pipeline
from console.session.session import FRAME, Session
from console.sources.files.source import FileSource
from console.timeline.replay import Replay
from widgets.workspace import Workspace

OLD_PLANS = 3000
_PARSE = "import gzip, json, sys\nfor line in gzip.open(sys.argv[1]): json.loads(line)"
_UID = re.compile(rb'("uid":")')


def against_parsing(_, settings):
    commands = (
        [OLMCONSOLE, "check", "--from", settings.recording, "--fail-on", "never"],
        [sys.executable, "-c", _PARSE, settings.recording],
    )
    ours, parsing = _medians(settings.runs, *(lambda command=command: run(command).cpu_seconds for command in commands))
    yield compared("`check --from` a recording, processor time", ours, parsing, "s", "gzip and json", 8)


def cost_per_event(_, settings):
    events = list(FileSource([str(settings.recording)]).events())
    first_view = next(place for place, event in enumerate(events) if isinstance(event, Synced))
    before, after = events[:first_view], events[first_view:]
    last = _last_state(events)
    paddings = {
        "": [],
        "ten times the operators": _clones(last, 10),
        f"{OLD_PLANS:,} old InstallPlans": _old_plans(last),
    }
    dated = ([change(after[0].time, "ADDED", document) for document in padding] for padding in paddings.values())
    measures = [lambda padding=padding: _microseconds(before + padding, after) for padding in dated]
    plain, *padded = _medians(settings.runs, *measures)
    for name, cost in zip(list(paddings)[1:], padded, strict=True):
        yield compared(f"Cost of an event with {name}", cost, plain, "µs", "without", 1.5)


def step_back(_, settings):
    gc.set_threshold(COLLECT_EVERY)  # As in the console.
    replay = Replay(FileSource([str(settings.recording)]))
    with closing(Workspace(Session(replay)).session) as session:
        session.load()
        seconds = []
        for changes in (1, 99) * 20:
            began = time.monotonic()
            replay.step(-changes)
            replay.wait()
            session.snapshot()
            seconds.append(time.monotonic() - began)
    yield bounded("A step back in a replay, slowest of 40", max(seconds) * 1000, "ms", 500)


def _medians(runs, *measures):
    """Taken in turns, so that a slow spell of the machine falls on all alike."""
    return map(statistics.median, zip(*([measure() for measure in measures] for _ in range(runs)), strict=True))


def _microseconds(first_view, events):
    """For each event after the first view: to store it, and to bring findings and trees up to date."""
    pipeline = Pipeline()
    for event in (*first_view, events[0]):
        pipeline.apply(event)
    drawn = pipeline.snapshot().time
    gc.collect()
    began = time.process_time()
    for event in events[1:]:
        pipeline.apply(event)
        if pipeline.now >= drawn + 10 * FRAME:
            drawn = pipeline.snapshot().time
    return (time.process_time() - began) / len(events) * 1e6


def _last_state(events):
    last = {event.record.key: event for event in events if isinstance(event, Change)}
    return [event for event in last.values() if event.type != "DELETED"]


def _clones(state, factor):
    """Of all that is in an operator's namespace or names one. Not of a global operator, which is in them all."""
    records = [event.record for event in state]
    subscribed = [record.namespace for record in records if record.key.kind == kinds.SUBSCRIPTION]
    global_ones = {record.namespace for record in records if isinstance(record, OperatorGroup) and is_global(record)}
    namespaces = set(subscribed) - global_ones
    times = math.ceil((factor - 1) * len(subscribed) / sum(name in namespaces for name in subscribed))
    named = re.compile(rb'(?<=["/.])(%b)(?=["/])' % "|".join(map(re.escape, namespaces)).encode())
    for number in range(times):
        for event in state:
            body, mentions = named.subn(rb"\1-%d" % number, _UID.sub(rb"\g<1>%d-" % number, event.body))
            if event.record.namespace in namespaces or (mentions and not event.record.namespace):
                document = msgspec.json.decode(body)
                if document["metadata"]["name"] == event.record.name and not event.record.namespace:
                    document["metadata"]["name"] += f"-{number}"
                yield document


def _old_plans(state):
    """In the namespace whose objects are the most, and for its own CSVs."""
    plans = [event for event in state if event.record.key.kind == kinds.INSTALL_PLAN]
    namespaces = [event.record.namespace for event in state]
    plan = max(plans, key=lambda event: namespaces.count(event.record.namespace)).document()
    for number in range(OLD_PLANS):
        identity = {"name": f"old-{number}", "uid": f"old-{number}", "creationTimestamp": "2020-01-01T00:00:00Z"}
        yield plan | {
            "metadata": plan["metadata"] | identity,
            "spec": plan["spec"] | {"generation": 0},
            "status": {"phase": "Complete"},
        }

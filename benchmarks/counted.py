"""The console itself, which on SIGUSR1 writes to the file in its first argument how much of a storm it has had."""

import signal
import sys
from pathlib import Path

from console.cli.main import main
from console.model.events import Change
from console.session.pipeline import Pipeline

report, tick = Path(sys.argv.pop(1)), sys.argv.pop(1)
apply, applied = Pipeline.apply, 0


def counting(pipeline, event):
    global applied
    apply(pipeline, event)
    applied += isinstance(event, Change) and tick in event.record.meta.labels


Pipeline.apply = counting
signal.signal(signal.SIGUSR1, lambda *_: report.write_text(str(applied)))
main()

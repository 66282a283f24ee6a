"""The last lines of a crashed container's log, where they can be read."""

import threading
from collections import deque
from contextlib import closing, suppress

from msgspec import structs

from console.graph.snapshot import Snapshot
from console.model.errors import CannotProceed
from console.model.findings import Finding
from console.model.masking import masked_text
from console.model.text import elided
from console.model.workloads import Pod
from console.session.session import Session

_LINES = 10
_LONGEST = 500
_MOST_LOGS = 10
_SECONDS = 5.0  # The limit for all logs together, because a node that is down does not answer.


def last_lines(session: Session, finding: Finding) -> tuple[str, ...]:
    """Return the masked last lines of the crash's log, or nothing if it cannot be read. This may send a request."""
    with session.reading() as view:
        pod = view.get(Pod, finding.facts.pod) if finding.facts.pod else None
    status = next((status for status in pod.statuses if status.name == finding.facts.container), None) if pod else None
    if not (pod and status and status.exit_reason):
        return ()
    # The current log of a container that runs again is not the crash's, and would not end.
    for previous in (True, False) if status.started is None else (True,):
        with suppress(CannotProceed), closing(session.source.logs(pod.key, status.name, previous=previous)) as log:
            if lines := deque(filter(str.strip, log), _LINES):
                return tuple(elided(masked_text(line), _LONGEST) for line in lines)
    return ()


def with_crash_logs(session: Session, snapshot: Snapshot) -> Snapshot:
    """Add the log lines to each finding's evidence, for a report."""
    crashes = [finding for finding in snapshot.findings if finding.counts and finding.facts.container]
    extended: dict[str, Finding] = {}

    def read_all() -> None:
        for finding in crashes[:_MOST_LOGS]:
            if lines := last_lines(session, finding):
                log = (
                    f"Last lines of the log of container {finding.facts.container}:",
                    *(f"> {line}" for line in lines),
                )
                extended[finding.id] = structs.replace(finding, evidence=finding.evidence + log)

    reader = threading.Thread(target=read_all, name="crash logs", daemon=True)
    reader.start()
    reader.join(_SECONDS)
    return structs.replace(snapshot, findings=tuple(extended.get(found.id, found) for found in snapshot.findings))

"""What a CSV's phase means, given that OLM retries a failure by sending it round the phases again."""

from itertools import takewhile

from console.analysis.wording import because
from console.model.clock import format_time
from console.model.csv import Csv, PastPhase
from console.olm.messages import match_error

UNSETTLED = ("Pending", "InstallReady", "Installing", "Failed")
_RETRYING = ("NeedsReinstall", "AllRequirementsMet")
_HISTORY = 20  # OLM keeps this many past phases.
_DAY = 86400


def attempts(csv: Csv) -> list[PastPhase]:
    """The phases since it last succeeded, newest first."""
    if csv.phase not in UNSETTLED:
        return []
    return list(takewhile(lambda attempt: attempt.phase != "Succeeded", reversed(csv.past)))


def failure(csv: Csv) -> PastPhase | None:
    """A component that cannot be applied is Failed for only a moment of each retry."""
    if csv.phase == "Failed":
        return PastPhase(csv.phase, csv.reason, csv.message, csv.phase_since)
    if csv.reason not in _RETRYING:
        return None
    last = next((attempt for attempt in attempts(csv) if attempt.reason not in _RETRYING), None)
    return last if last and last.phase == "Failed" and last.reason == "InstallComponentFailed" else None


def failed_for(csv: Csv, *reasons: str) -> bool:
    return csv.phase in UNSETTLED and csv.reason in reasons


def timed_out(csv: Csv) -> bool:
    """After the install timeout, OLM fails the CSV for a second and starts again."""
    return failed_for(csv, "InstallCheckFailed") or any(
        attempt.reason == "InstallCheckFailed" for attempt in attempts(csv)
    )


def awaits_api_service(csv: Csv) -> bool:
    """Each round of retries passes through phases that do not say so."""
    messages = (csv.message, *(attempt.message for attempt in attempts(csv)[:4] if _has_retried(csv)))
    return csv.phase in UNSETTLED and any(match_error("apiservice-awaited", text) is not None for text in messages)


def _has_retried(csv: Csv) -> bool:
    return any(attempt.reason == "NeedsReinstall" for attempt in csv.past)


def has_succeeded(csv: Csv) -> bool:
    return csv.phase in ("Succeeded", "Replacing") or any(past.phase == "Succeeded" for past in csv.past)


def describe_retries(csv: Csv) -> str:
    """Empty unless OLM has been sending it round the phases."""
    since = unsettled_since(csv)
    if since is None or not any(attempt.reason == "NeedsReinstall" for attempt in attempts(csv)):
        return ""
    if start_is_unknown(csv):
        return "OLM keeps retrying the install. The CSV's history is too short to show when that began."
    return f"OLM keeps retrying the install, and the CSV's history shows no success since {format_time(since)}."


def start_is_unknown(csv: Csv) -> bool:
    """Whether retries have filled the history of a CSV that is old enough to have worked before."""
    tried = attempts(csv)
    return len(tried) >= _HISTORY and (tried[-1].time or 0) - (csv.meta.created or 0) > _DAY


def unsettled_since(csv: Csv) -> float | None:
    """Each retry resets `lastTransitionTime`, and a fast one soon fills the history."""
    tried = attempts(csv)
    never_succeeded = len(tried) >= _HISTORY or (len(tried) == len(csv.past) and _has_retried(csv))
    times = [attempt.time for attempt in tried] + [csv.meta.created if never_succeeded else None]
    return min(filter(None, (csv.phase_since, *times)), default=csv.meta.created)


def describe_phase(csv: Csv) -> str:
    reason = f" ({csv.reason})" if csv.reason else ""
    return f"CSV {csv.name} is {csv.phase or 'new and has no phase'}{reason}{because(csv.message)}"

"""What a person pastes: one message, or a status, a list of Events or a log with several."""

import re

from console.olm.messages.known_error import Rank, Reading, Retry
from console.olm.messages.lookup import origin_of, read_message
from console.olm.messages.patterns import Message
from console.olm.messages.text import flattened, is_routine, records

_MOST_RECORDS = 200
_MOST_READINGS = 8
# The resolver lists every Subscription that it finds nothing for in one message.
_NOT_FOUND_CLAUSE = re.compile(r"no operators found [^,]{1,1200}")
_HEALTHY = (
    "all available catalogsources are healthy",
    "install strategy completed with no errors",
    "all requirements found, attempting install",
    "waiting for install components to report healthy",
    "requirements not yet checked",
    "The operator is running in {namespace} but is managing this namespace",
    "has been replaced by a newer ClusterServiceVersion that has successfully installed",
    "warning(s) generated during",
    "would violate PodSecurity",
    "Copied CSVs are enabled and present",
    "Copied CSVs are disabled and no unexpected",
    "Cluster resources changed state",
    "CSV copying disabled for",
)


def read_paste(text: str) -> list[Reading]:
    """Return the distinct causes in the text, latest first. A symptom is left out if its cause is named."""
    whole = flattened(text)
    # One record may tell where the error in another arose, as a condition's reason does for its message.
    parts, origin = list(dict.fromkeys(reversed(records(text)))), origin_of(Message(whole))
    parts = sorted(parts, key=is_routine)[:_MOST_RECORDS]
    readings = [
        reading
        for part in parts
        for message in _NOT_FOUND_CLAUSE.findall(part)[:_MOST_READINGS] or [part]
        if (reading := read_message(message, origin_of(Message(part)) or origin))
    ]
    # Logs are full of temporary errors, which say nothing about a failure that lasts.
    lasting = [reading for reading in readings if reading.retry is not Retry.NOW] or readings
    causes = _distinct([reading for reading in lasting if reading.conclusive])[:_MOST_READINGS]
    # A status keeps its history, so the latest symptom may be about another failure than the causes are.
    symptom = next((reading for reading in lasting if reading.rank is Rank.SYMPTOM), None)
    if symptom and (not causes or lasting.index(symptom) < lasting.index(causes[0])):
        is_explained = any(cause.code == symptom.code for cause in causes)
        causes += [] if is_explained else [symptom]
    return causes or lasting[:1] or list(filter(None, [read_message(whole)]))


def reports_no_failure(text: str) -> bool:
    """Return whether the text has one of the messages that OLM writes when all is well."""
    return Message(flattened(text)).match(_HEALTHY) is not None


def _distinct(readings: list[Reading]) -> list[Reading]:
    """Drop repetitions. A condition's reason repeats its message, but names no object."""
    named = {reading.id for reading in readings if reading.culprit}
    distinct: dict[tuple[str, str], Reading] = {}
    for reading in readings:
        if reading.culprit or reading.id not in named:
            distinct.setdefault((reading.id, reading.culprit), reading)
    return list(distinct.values())

"""The errors that OLM reports, and those of Kubernetes, the container runtime and opm that it wraps."""

from console.olm.messages.known_error import Origin, Rank, Reading, Retry
from console.olm.messages.lookup import match_error, read_log, read_message, read_pull_error
from console.olm.messages.resolver import NotFound, ResolutionError, parse_resolution_error

__all__ = [
    "NotFound",
    "Origin",
    "Rank",
    "Reading",
    "ResolutionError",
    "Retry",
    "match_error",
    "parse_resolution_error",
    "read_log",
    "read_message",
    "read_pull_error",
]

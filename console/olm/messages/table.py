"""The table of known errors. It is loaded when the first message is read."""

from functools import cache
from importlib import import_module

from console.olm.messages.known_error import KnownError

# The modules in `errors`. Of two entries of one rank that match, the earlier wins.
SUBJECTS = (
    "v1_resolution",
    "v1_bundles",
    "v1_applying",
    "v1_catalogs",
    "images",
    "registries",
    "operator_groups",
    "subscriptions",
    "resolution",
    "resolver_inputs",
    "crds",
    "admission",
    "catalog_sources",
    "catalog_pods",
    "unpacking",
    "pod_admission",
    "manifests",
    "api_server",
    "csv_requirements",
    "csv_install",
    "csv_readiness",
    "platform",
    "containers",
    "scheduling",
    "wrappers",
)


def errors_of(subject: str) -> tuple[KnownError, ...]:
    errors: tuple[KnownError, ...] = import_module(f"console.olm.messages.errors.{subject}").ERRORS
    return errors


@cache
def known_errors() -> list[KnownError]:
    """Return every entry, in the order in which they are tried."""
    return sorted((error for subject in SUBJECTS for error in errors_of(subject)), key=lambda error: error.rank)


@cache
def error_with_id(id: str) -> KnownError:
    return next(error for error in known_errors() if error.id == id)

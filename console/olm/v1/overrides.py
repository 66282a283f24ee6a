"""Turning two safety checks of OLM v1 off for one change of version, and on again.

The values to restore are kept in an annotation, so that they outlive the process that turned the checks off.
"""

from collections.abc import Collection, Mapping

from console.model import kinds, names
from console.model.fields import Fields, Json
from console.model.operators import ClusterExtension
from console.model.record import Meta

PREFLIGHT = "crdUpgradeSafety"
EDGES = "upgradeConstraintPolicy"
_OFF = {PREFLIGHT: "None", EDGES: "SelfCertified"}


def overriding_patch(document: Json, overrides: Collection[str]) -> Json:
    """Return the merge patch that turns off these checks, and restores any other that an earlier run left off."""
    extension, spec = parse_extension(document), Fields(document).at("spec")
    present = {
        PREFLIGHT: spec.at("install", "preflight", PREFLIGHT).text("enforcement"),
        EDGES: spec.at("source", "catalog").text(EDGES),
    }
    original = present | dict(extension.overrides)
    off = {name: value for name, value in _OFF.items() if name in overrides and original[name] != value}
    note = ",".join(f"{name}={original[name]}" for name in off)
    return _patch({name: original[name] for name in _OFF if name in extension.overrides} | off, note)


def restoring_patch(extension: ClusterExtension) -> Json:
    """Return the merge patch that restores what a run has turned off. It is empty if nothing is off."""
    return _patch({name: value for name, value in extension.overrides.items() if name in _OFF}, "")


def parse_extension(document: Json) -> ClusterExtension:
    return ClusterExtension.parse(
        Meta.parse(kinds.CLUSTER_EXTENSION, Fields(document).at("metadata")), Fields(document)
    )


def _patch(values: Mapping[str, str], note: str) -> Json:
    spec: Json = {}
    if PREFLIGHT in values:
        # The preflight is all that spec.install can hold, and the API server refuses an empty spec.install.
        spec["install"] = {"preflight": {PREFLIGHT: {"enforcement": values[PREFLIGHT]}}} if values[PREFLIGHT] else None
    if EDGES in values:
        spec["source"] = {"catalog": {EDGES: values[EDGES] or None}}
    return {"metadata": {"annotations": {names.OVERRIDES: note or None}}, "spec": spec} if spec else {}

"""The phases of a CSV: which comes next, with OLM's reason and message."""

from collections.abc import Sequence
from typing import NamedTuple

from console.demo.controller import Controller
from console.demo.controllers.installer import Installer
from console.demo.controllers.requirements import are_met, requirement_status
from console.model.csv import Csv
from console.model.errors import ApiError
from console.model.fields import Json
from console.model.operators import OperatorGroup
from console.olm.v0 import replacement, targets

_INSTALL_TIMEOUT = 300
_FAILURE_PAUSE = 2  # OLM retries a failed install at once, and burns a core on it.
_CANNOT_WATCH = {
    "OwnNamespace": "own namespace",
    "SingleNamespace": "one namespace",
    "MultiNamespace": "{count} namespaces",
    "AllNamespaces": "all namespaces",
}


class Phase(NamedTuple):
    phase: str
    reason: str
    message: str
    requirements: list[Json] | None = None


def group_failure(csv: Csv, groups: Sequence[OperatorGroup]) -> Phase | None:
    if not groups:
        return Phase("Failed", "NoOperatorGroup", "csv in namespace with no operatorgroups")
    if len(groups) > 1:
        message = "csv created in namespace with multiple operatorgroups, can't pick one automatically"
        return Phase("Failed", "TooManyOperatorGroups", message)
    targeted = groups[0].resolved
    mode = targets.install_mode(csv.namespace, targeted)
    if mode is None:
        return Phase("Failed", "NoTargetNamespaces", "csv missing olm.targetNamespaces annotation")
    if targets.supports(csv.install_modes, csv.namespace, targeted):
        return None
    mode = "OwnNamespace" if mode in csv.install_modes else mode
    what = _CANNOT_WATCH[mode].format(count=len(targeted))
    message = f"{mode} InstallModeType not supported, cannot configure to watch {what}"
    return Phase("Failed", "UnsupportedOperatorGroup", message)


class Transition:
    """One step of a CSV that fits its OperatorGroup."""

    def __init__(self, controller: Controller, csv: Csv, neighbours: Sequence[Csv]) -> None:
        self._controller = controller
        self._csv = csv
        self._installer = Installer(controller, csv)
        self._successor = replacement.successor(csv, neighbours)
        self._predecessors = replacement.chain(csv, {neighbour.name: neighbour for neighbour in neighbours})[1:]

    def next(self) -> Phase | None:
        steps = {
            "Pending": self._pending,
            "InstallReady": self._install,
            "Installing": self._installing,
            "Succeeded": self._succeeded,
            "Failed": self._failed,
            "Replacing": self._replacing,
        }
        if self._csv.phase in steps:
            return steps[self._csv.phase]()
        return Phase("Pending", "RequirementsUnknown", "requirements not yet checked")

    def _pending(self) -> Phase | None:
        statuses = requirement_status(self._controller.cache, self._csv)
        if not are_met(statuses):
            return Phase("Pending", "RequirementsNotMet", "one or more requirements couldn't be found", statuses)
        if self._predecessors and self._predecessors[0].phase != "Replacing":
            return None
        return Phase("InstallReady", "AllRequirementsMet", "all requirements found, attempting install", statuses)

    def _install(self) -> Phase:
        try:
            self._installer.install()
        except ApiError as error:
            if error.status != 422:
                raise
            return Phase("Failed", "InstallComponentFailed", f"install strategy failed: {error.message}")
        return Phase("Installing", "InstallSucceeded", "waiting for install components to report healthy")

    def _installing(self) -> Phase:
        phase = self._by_health("Installing", "InstallWaiting")
        if phase.phase == "Installing" and self._lasted(_INSTALL_TIMEOUT):
            return Phase("Failed", "InstallCheckFailed", "install timeout")
        return phase

    def _succeeded(self) -> Phase:
        if self._successor:
            return Phase("Replacing", "BeingReplaced", f"being replaced by csv: {self._successor.name}")
        return self._unmet("Failed", "requirements no longer met") or self._by_health("Failed", "ComponentUnhealthy")

    def _failed(self) -> Phase | None:
        if not targets.is_projected(self._csv):
            return Phase("Pending", "RequirementsUnknown", "InstallModes now support target namespaces")
        if self._csv.reason == "InstallComponentFailed" and not self._lasted(_FAILURE_PAUSE):
            return None
        return self._unmet("Pending", "requirements not met") or self._by_health("Pending", "NeedsReinstall")

    def _replacing(self) -> Phase | None:
        if self._predecessors or not self._successor or self._successor.phase != "Succeeded":
            return None
        message = "has been replaced by a newer ClusterServiceVersion that has successfully installed."
        return Phase("Deleting", "Replaced", message)

    def _unmet(self, phase: str, message: str) -> Phase | None:
        statuses = requirement_status(self._controller.cache, self._csv)
        return None if are_met(statuses) else Phase(phase, "RequirementsNotMet", message, statuses)

    def _by_health(self, phase: str, reason: str) -> Phase:
        problem = self._installer.check()
        if problem is None:
            return Phase("Succeeded", "InstallSucceeded", "install strategy completed with no errors")
        if problem.kind == "timeout":
            return Phase("Failed", "InstallCheckFailed", problem.message)
        return Phase("InstallReady" if problem.kind == "changed" else phase, reason, problem.message)

    def _lasted(self, seconds: float) -> bool:
        return self._controller.elapsed(self._csv.namespace, self._csv.phase_since, seconds)

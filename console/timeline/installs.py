"""What OLM did to an operator: the start, success, failure and recovery of each install."""

from collections.abc import Iterable, Iterator

from msgspec import structs

from console.model import kinds
from console.model.clock import format_age
from console.model.csv import Csv, PastPhase
from console.model.events import Change
from console.model.findings import Severity
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.record import Record
from console.model.subscription import InstallPlan
from console.model.text import listing
from console.timeline.edits import SETTINGS
from console.timeline.milestone import Milestone

_OLM = "OLM"
_BEGAN, _INSTALLED = "began", "installed"
_SLOW_INSTALL = 300.0


class Installs:
    def __init__(self) -> None:
        self._outcomes: dict[Key, str] = {}  # Of each CSV, whichever of Succeeded and Failed it was last.

    def milestones(self, change: Change, before: Record | None, *, is_new: bool) -> Iterator[Milestone]:
        """`before` is None for an object seen for the first time. `is_new` says that its creation was seen."""
        record, time = change.record, change.time
        if change.type == "DELETED":
            yield from self._deleted(record, time)
        elif isinstance(record, Csv):
            yield from self._csv(record, before, time, is_new=is_new)
        elif isinstance(record, InstallPlan):
            yield from _install_plan(record, before, time if before or is_new else None)
        elif isinstance(record, ClusterExtension) and isinstance(before, ClusterExtension):
            yield from _extension(record, before, time)

    def _deleted(self, record: Record, time: float) -> Iterator[Milestone]:
        self._outcomes.pop(record.key, None)
        if isinstance(record, Csv) and record.phase in ("Replacing", "Deleting"):
            yield Milestone(time, "olm", record.key, "Deleted, after it was replaced.", _OLM, minor=True)
        elif record.key.kind in (*SETTINGS, kinds.CSV, kinds.INSTALL_PLAN) or record.deleting:
            # Any other kind may merely have left the view. Kubernetes does not record who deleted an object.
            by_olm = record.key.kind not in (*SETTINGS, kinds.CSV, kinds.CRD, kinds.NAMESPACE)
            yield Milestone(time, "edit", record.key, "Deleted.", minor=by_olm)

    def _csv(self, csv: Csv, before: Record | None, time: float, *, is_new: bool) -> Iterator[Milestone]:
        now = PastPhase(csv.phase, csv.reason, csv.message, time if before or is_new else csv.phase_since)
        if before is None:
            self._outcomes.pop(csv.key, None)
            if began := time if is_new else csv.meta.created:
                yield Milestone(
                    began, "olm", csv.key, "Began to install this version.", _OLM, routine=True, subject=_BEGAN
                )
        for phase in (now,) if before else (*csv.past, now):
            earlier = self._outcomes.get(csv.key)
            if phase.phase in ("Succeeded", "Failed") and phase.phase != earlier:
                self._outcomes[csv.key] = phase.phase
                if phase.time:
                    yield _outcome(csv.key, phase, phase.time, recovered=earlier is not None)


def _outcome(key: Key, phase: PastPhase, time: float, *, recovered: bool) -> Milestone:
    if phase.phase == "Failed":
        text = f"Failed ({phase.reason}): {phase.message}" if phase.reason else f"Failed: {phase.message}"
        return Milestone(time, "olm", key, text, _OLM, severity=Severity.ERROR, subject="Failed")
    if recovered:
        return Milestone(time, "olm", key, "Recovered.", _OLM, recovery=True)
    return Milestone(time, "olm", key, "Installed.", _OLM, routine=True, subject=_INSTALLED)


def _extension(extension: ClusterExtension, before: ClusterExtension, time: float) -> Iterator[Milestone]:
    if extension.installed_bundle not in ("", before.installed_bundle):
        yield Milestone(time, "olm", extension.key, f"Installed {extension.installed_bundle}.", _OLM)


def merge_quick_installs(milestones: Iterable[Milestone]) -> list[Milestone]:
    """Make the start of an install minor if it succeeded soon, and say how long it took."""
    merged = sorted(milestones, key=lambda milestone: milestone.time)
    starts: dict[Key | None, int] = {}
    for at, milestone in enumerate(merged):
        if milestone.subject == _BEGAN:
            starts[milestone.key] = at
        elif milestone.subject == _INSTALLED and (start := starts.pop(milestone.key, None)) is not None:
            took = milestone.time - merged[start].time
            merged[start] = structs.replace(merged[start], minor=took < _SLOW_INSTALL)
            merged[at] = structs.replace(milestone, text=f"Installed, which took {format_age(took)}.")
    return merged


def _install_plan(plan: InstallPlan, before: Record | None, seen: float | None) -> Iterator[Milestone]:
    if isinstance(before, InstallPlan) and before.phase == plan.phase:
        return
    csvs = listing(plan.csv_names)
    if plan.phase == "RequiresApproval" and (time := seen or plan.meta.created):
        yield Milestone(time, "olm", plan.key, f"Asked for approval to install {csvs}.", _OLM, minor=True)
    if plan.phase == "Failed":
        failure = next((condition for condition in plan.conditions if condition.false), None)
        text = f"Failed to install {csvs}: {plan.message or (failure.message if failure else 'no reason is given')}"
        if time := seen or (failure.since if failure else None):
            yield Milestone(time, "olm", plan.key, text, _OLM, severity=Severity.ERROR)

"""Whether an operator is healthy enough to be changed, and whether it will stay at the wanted version."""

from collections.abc import Mapping
from contextlib import suppress

from console.analysis.operators import Health, operator_state
from console.desired.entries import SubscriptionEntry
from console.desired.targets import TargetVersions
from console.engine.refusal import Refused
from console.model.commands import olmconsole
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.v0.candidates import NotKnown
from console.olm.versions import is_newer
from console.operations.apply.subscription import APPROVAL
from console.operations.pins import pins_in
from console.session.fresh import FreshView


def check_approval(
    entry: SubscriptionEntry, entries: Mapping[Key, SubscriptionEntry], targets: TargetVersions, view: FreshView
) -> None:
    """Only a Manual Subscription in its namespace keeps an operator at a version that has a successor."""
    present = view.all(Subscription, entry.key.namespace)
    unlisted = [found for found in present if found.key not in entries]
    if not (any(other.manual for other in unlisted) or any(other.ends_manual for other in entries.values())):
        _hold_if_behind(entry, targets)
    if entry.ends_manual and unlisted and not any(other.manual for other in present):
        entry.warnings.append(
            f"The upgrades of {listing(other.name for other in unlisted)} will then wait for approval too, because "
            "one Manual Subscription makes every InstallPlan in its namespace Manual."
        )


def _hold_if_behind(entry: SubscriptionEntry, targets: TargetVersions) -> None:
    head, is_manual = None, bool(entry.present and entry.present.manual)
    with suppress(NotKnown, Refused):
        head = targets.head(entry.operator)
    if not (head and entry.wanted.version and entry.target and is_newer(head.version, entry.target.version)):
        if is_manual:
            entry.warnings.append(
                f"No Subscription in namespace {entry.key.namespace} will be Manual, so OLM will upgrade all of them "
                "automatically."
            )
    elif entry.wanted.spec.get(APPROVAL):
        entry.blockers.append(
            f"Its approval is Automatic, so OLM would keep upgrading from {entry.target.name} to {head.name}. Set "
            f"{APPROVAL} to Manual in the manifest, or remove its startingCSV."
        )
    elif is_manual:
        del entry.changes[APPROVAL]
    else:
        entry.changes[APPROVAL] = "Manual"
        entry.warnings.append(f"Its approval is set to Manual, because OLM would otherwise upgrade it to {head.name}.")


def check_health(entry: SubscriptionEntry, view: FreshView, *, interrupted: bool) -> None:
    """Raises Refused if the installed version is broken, unless the manifest may be what repairs it."""
    with view.session.reading() as watched:  # It has the pods already, and the run looks again.
        state = operator_state(watched, entry.key) if entry.present and entry.present.installed_csv else None
    is_broken = state and (state.health is Health.STUCK or (state.csv and state.csv.phase == "Failed"))
    if interrupted:
        entry.settings.append("Finish the run that was interrupted")
    elif state and is_broken and "config" not in entry.changes and not entry.is_past_target:
        check = olmconsole("check", "-n", entry.key.namespace)
        raise Refused(f"The installed operator is not healthy. {state.reason}", "To find the cause, run:", check)
    elif state and state.health is Health.PROGRESSING and view.live:
        entry.settings.append("Wait until the installed version is healthy")
    elif state and state.reason:
        entry.warnings.append(f"Could not confirm that the installed operator is healthy. {state.reason}")
    if any(pin.package == entry.operator.package for pin in pins_in(view, entry.key.namespace)):
        entry.settings.append("Delete the temporary Subscription of an earlier run")

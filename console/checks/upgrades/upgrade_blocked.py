from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.namespaces import OperatorNamespace
from console.analysis.phases import describe_phase, failed_for
from console.analysis.rollouts import tried_restart
from console.analysis.wording import because, describe_condition, lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.findings import Severity
from console.model.kinds import Key
from console.model.operators import OperatorCondition
from console.model.record import Condition
from console.model.workloads import Deployment
from console.state.view import View

_HELD = "OperatorConditionNotUpgradeable"
_ADVICE = (
    "Resolve the reason that the operator gives, or wait until it is resolved. If you are sure that the operator is "
    "wrong, add Upgradeable=True to the OperatorCondition's spec.overrides, which turns this safeguard off."
)


@check(
    codes.UPGRADE_BLOCKED,
    title="An operator reports that it must not be upgraded now",
    meaning="The operator has set Upgradeable=False on its OperatorCondition, for example during a migration or "
    "while its workload is unhealthy. OLM keeps the next version in Pending. OLM does the same if the condition's "
    "observedGeneration is outdated, or if an override has any status other than True. While no upgrade is waiting, "
    "this is only a note.",
    not_when="An administrator has overridden the condition to True.",
    fix="Resolve the reason that the operator gives. Use an override in spec.overrides only as a last resort.",
    needs=(kinds.OPERATOR_CONDITION,),
    scope=NAMESPACES,
)
def upgrade_blocked(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for holder in view.all(OperatorCondition, namespace.name):
        upgradeable = holder.upgradeable
        key = Key(kinds.CSV, holder.namespace, holder.name)
        if upgradeable is None or holder.deleting or view.absent(key):
            continue
        successor = namespace.successors.get(holder.name)
        if upgradeable.false or (upgradeable in holder.overrides and not upgradeable.true):
            if successor is None or successor.phase in ("", "Pending"):
                yield _symptom(view, holder, upgradeable, view.get(Csv, key), successor)
        elif (
            successor
            and failed_for(successor, _HELD)
            and upgradeable not in holder.overrides
            and upgradeable.observed_generation != holder.meta.generation
        ):
            yield _outdated(view, holder, upgradeable, successor)
    for csv in namespace.csvs.values():
        unread = view.find(Key(kinds.OPERATOR_CONDITION, csv.namespace, csv.replaces)) is None
        if unread and failed_for(csv, _HELD):
            reason = csv.message.rpartition("not upgradeable: ")[2]
            yield Symptom(
                csv.ref,
                f"{csv.replaces or 'The installed version'} blocks the upgrade to {csv.name}{because(reason)}",
                evidence=lines(describe_phase(csv)),
                related=(namespace.ref(kinds.CSV, csv.replaces),) if csv.replaces else (),
                advice=_ADVICE,
                original=csv.message,
                badge="blocked",
                since=csv.phase_since,
            )


def _outdated(view: View, holder: OperatorCondition, upgradeable: Condition, waiting: Csv) -> Symptom:
    keys = (Key(kinds.DEPLOYMENT, holder.namespace, name) for name in holder.deployments)
    restarted = tried_restart(view, (view.get(Deployment, key) for key in keys), waiting.phase_since)
    override = "add Upgradeable=True to the OperatorCondition's spec.overrides."
    return Symptom(
        holder.ref,
        f"The upgrade to {waiting.name} is blocked, because the Upgradeable condition of {holder.name} is outdated.",
        evidence=(
            f"Its observedGeneration is {upgradeable.observed_generation}, and the OperatorCondition's generation is "
            f"{holder.meta.generation}.",
            describe_phase(waiting),
        ),
        related=(waiting.ref,),
        advice=f"{restarted} If the operator is safe to upgrade, {override}"
        if restarted
        else f"Restart the operator's pod, so that it writes the condition again. If it does not, {override}",
        original=waiting.message,
        badge="outdated",
        since=waiting.phase_since,
        grace=timeouts.when_watching(view, timeouts.STEP),
    )


def _symptom(
    view: View, holder: OperatorCondition, upgradeable: Condition, csv: Csv | None, waiting: Csv | None
) -> Symptom:
    overridden = upgradeable in holder.overrides
    who = f"An override on {holder.name}" if overridden else holder.name
    upgrade = f"the upgrade to {waiting.name}" if waiting else "any upgrade"
    starting = csv is not None and csv.phase in ("Pending", "InstallReady", "Installing")
    return Symptom(
        holder.ref,
        f"{who} blocks {upgrade}{because(upgradeable.message or upgradeable.reason)}",
        evidence=lines(
            describe_condition(upgradeable),
            describe_phase(waiting) if waiting else "No upgrade is waiting.",
        ),
        related=tuple(other.ref for other in (waiting, csv) if other),
        advice="To allow upgrades again, remove the override from the OperatorCondition's spec.overrides."
        if overridden
        else _ADVICE,
        original=upgradeable.message,
        badge="not upgradeable",
        severity=Severity.INFO if csv and not waiting else None,
        since=upgradeable.since,
        # Many operators say this while they start.
        grace=timeouts.INSTALL_TIMEOUT if starting else timeouts.when_watching(view, timeouts.REACTION),
    )

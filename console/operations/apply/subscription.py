"""Creating a Subscription with what it needs, and changing its spec to that of its manifest."""

from msgspec import structs

from console.analysis.groups import groups_in
from console.engine.documents import with_metadata, without_nulls
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Create, Patch, Step, Subscribe
from console.model import kinds, names
from console.model.commands import olmconsole
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of
from console.model.subscription import Subscription
from console.model.text import listing
from console.operations.decision import SoFar
from console.operations.goals import ApplyGoal, SettingsGoal
from console.operations.reinstall.pinning import pinned
from console.operations.reverts import revert_warnings
from console.operations.settings.settings import plan_settings
from console.session.fresh import FreshView

APPROVAL = "installPlanApproval"
SOURCE_FIELDS = frozenset({"channel", "source", "sourceNamespace"})


def spec_changes(subscription: Subscription, document: Json, wanted: Json) -> Json:
    """Returns a merge patch for the spec. As with kubectl apply, a field that the manifest leaves out is kept."""
    defaults = {APPROVAL: "Automatic", "sourceNamespace": subscription.namespace}
    present = defaults | without_nulls(Fields(document).at("spec").raw)
    # OLM reads startingCSV only for a first install.
    compared = {
        name: value for name, value in wanted.items() if name != "startingCSV" or not subscription.installed_csv
    }
    return {
        name: _replacing(present.get(name), value)
        for name, value in compared.items()
        if without_nulls({name: value}).get(name) != present.get(name)
    }


def _replacing(present: object, wanted: object) -> object:
    if not (isinstance(present, dict) and isinstance(wanted, dict)):
        return wanted
    return dict.fromkeys(present) | {name: _replacing(present.get(name), value) for name, value in wanted.items()}


def describe_changes(changes: Json) -> list[str]:
    """The values in spec.config may be credentials, so they are not shown."""
    return [
        f"Set spec.{name} {'as in the manifest' if name == 'config' else f'to {value}'}"
        for name, value in changes.items()
    ]


def plan_subscribing(goal: ApplyGoal, view: FreshView, so_far: SoFar) -> Plan:
    if goal.manifest is None or so_far.plans:
        check = olmconsole("check", "-n", goal.subject.namespace)
        raise Refused(f"{goal.subject} has been deleted.", "To see the state of its namespace, run:", check)
    missing = _missing_prerequisites(goal, view)
    document = pinned(goal.manifest, goal.csv)
    if _leaves_approval_open(goal):
        labels = Fields(document).at("metadata").mapping("labels") | {names.WAS_AUTOMATIC: "true"}
        document = with_metadata(document, labels=labels)
    subscribe = Subscribe(document, why="With Manual approval, OLM installs only what was previewed.")
    return _plan_creating(missing, (subscribe,), (goal.subject,))


def plan_prerequisites(goal: ApplyGoal, view: FreshView, so_far: SoFar) -> Plan | None:
    """Returns None unless the Subscription was created without the OperatorGroup that it needs."""
    missing = [] if so_far.plans else _missing_prerequisites(goal, view)
    return _plan_creating(missing, (), ()) if missing else None


def _missing_prerequisites(goal: ApplyGoal, view: FreshView) -> list[Json]:
    has_group = bool(goal.prerequisites and groups_in(view, goal.subject.namespace))
    return [
        document
        for document in goal.prerequisites
        if (not has_group if document["kind"] == kinds.OPERATOR_GROUP else view.absent(key_of(document)))
    ]


def _plan_creating(missing: list[Json], last_steps: tuple[Step, ...], last_keys: tuple[Key, ...]) -> Plan:
    why = "The operator cannot be installed without this object."
    steps = (*(Create(needed, if_absent=True, why=why) for needed in missing), *last_steps)
    created = listing(map(str, (*map(key_of, missing), *last_keys)))
    return Plan(summary=f"Create {created}.", steps=steps, stage="preparation", success=f"Created {created}.")


def plan_spec(goal: ApplyGoal, subscription: Subscription, view: FreshView, so_far: SoFar) -> Plan | None:
    """Returns None if the spec needs no change. It never sets the approval to Automatic: a later goal does that."""
    wanted = Fields(goal.manifest).at("spec").raw
    if goal.manifest and not subscription.installed_csv:
        wanted = wanted | {"startingCSV": goal.csv}
    changes = spec_changes(subscription, view.document_of(subscription), wanted)
    if changes.get(APPROVAL) == "Automatic":
        del changes[APPROVAL]
    if changes.keys() & SOURCE_FIELDS and not subscription.manual and subscription.installed_csv != goal.csv:
        changes[APPROVAL] = "Manual"  # Or OLM would upgrade at once, with no health gate.
    if not changes:
        return None
    plan = _plan_changes(subscription, changes, view, goal.gate.stable_for)
    if any(earlier.stage == "preparation" and _patched(earlier) == _patched(plan) for earlier in so_far.plans):
        raise Refused(
            f"Something has reverted the change to {listing(f'spec.{name}' for name in changes)} of {goal.subject}.",
            "Commit the manifest to the repository that the Subscription is applied from, and then run apply again.",
        )
    steps = (*noting_hold(goal, view.document_of(subscription), changes), *plan.steps)
    return structs.replace(plan, steps=steps, stage="preparation", questions=())


def noting_hold(goal: ApplyGoal, document: Json, changes: Json) -> list[Step]:
    """Returns the step that labels a Subscription which is made Manual only for the run, where no manifest tells."""
    if APPROVAL not in changes or not _leaves_approval_open(goal):
        return []
    why = "If this run is interrupted, the next one then knows to set the approval back to Automatic."
    return [Patch.of(document, {"metadata": {"labels": {names.WAS_AUTOMATIC: "true"}}}, why)]


def _leaves_approval_open(goal: ApplyGoal) -> bool:
    return APPROVAL not in Fields(goal.manifest).at("spec").raw


def _plan_changes(subscription: Subscription, changes: Json, view: FreshView, stable_for: float) -> Plan:
    if subscription.installed_csv and changes.keys() & SOURCE_FIELDS:
        namespace = changes.get("sourceNamespace", subscription.catalog.namespace)
        catalog = Key(kinds.CATALOG_SOURCE, namespace, changes.get("source", subscription.catalog.name))
        manual = True if APPROVAL in changes else None
        return plan_settings(SettingsGoal(subscription.key, changes.get("channel", ""), catalog, manual), view)
    return Plan(
        summary=f"{'. '.join(describe_changes(changes))}.",
        steps=(Patch.of(view.document_of(subscription), {"spec": changes}, "The manifest asks for this."),),
        warnings=revert_warnings(view, subscription),
        hold=stable_for if "config" in changes else 0,  # OLM rolls the operator's pods.
    )


def _patched(plan: Plan) -> list[Json]:
    return [step.changes for step in plan.steps if isinstance(step, Patch) and "spec" in step.changes]

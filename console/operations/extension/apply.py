"""The driver for one ClusterExtension of `apply`: create it or change its settings, and then move its pin."""

from copy import deepcopy

from console.analysis.timeouts import INSTALL_TIMEOUT
from console.engine.plan import Plan
from console.engine.refusal import NothingToDo, Refused
from console.engine.steps import Create, Patch, Step
from console.engine.steps.version_applied import until_applied
from console.engine.version_losses import pick_for
from console.model.fields import Fields, Json
from console.model.operators import ClusterExtension
from console.model.parsing import key_of
from console.olm.v1.overrides import parse_extension
from console.operations.decision import Decision, NextPlan, SoFar
from console.operations.extension.hops import check_command, plan_restoring, plan_settings_patch, until_healthy
from console.operations.extension.upgrade import next_for_extension_upgrade
from console.operations.goals import ApplyGoal, UpgradeGoal
from console.operations.lookups import CHECK_AGAIN
from console.operations.reverts import CHANGE_THE_SOURCE
from console.session.fresh import FreshView


def next_for_extension_apply(goal: ApplyGoal, view: FreshView, so_far: SoFar) -> Decision:
    extension = view.get(ClusterExtension, goal.subject)
    if extension is None:
        return NextPlan(_plan_creation(goal, view, so_far))
    if plan := plan_restoring(view, extension):
        return NextPlan(plan)
    document = view.document_of(extension)
    if changes := setting_changes(document, goal.manifest):
        # A range could let OLM upgrade at once in another channel, with no health gate.
        pin = (
            extension.installed_version or pick_for(view, parse_extension(goal.manifest or {}), goal.csv).bundle.version
        )
        return _patching(goal, extension, _with_version({"spec": changes}, pin), view, so_far)
    if not extension.installed_bundle:
        return _first_version(goal, extension, view, so_far)
    if extension.installed_bundle != goal.csv:
        decision = next_for_extension_upgrade(UpgradeGoal(goal.subject, goal.csv, gate=goal.gate), view, so_far)
        _require_previewed(goal, decision)
        return decision
    wanted = parse_extension(goal.manifest).version_range if goal.manifest else extension.version_range
    if wanted != extension.version_range:
        return _patching(goal, extension, _with_version({}, wanted), view, so_far)
    if wait := until_healthy(view, extension, so_far):
        return wait
    raise NothingToDo("" if so_far.plans else f"{goal.subject} is at {extension.installed_version}.")


def setting_changes(document: Json, manifest: Json | None) -> Json:
    """Return a merge patch for all of the spec but the version. A field that the manifest leaves out is kept."""
    wanted = deepcopy(Fields(manifest).at("spec"))
    wanted.at("source", "catalog").raw.pop("version", None)
    return _differing(Fields(document).at("spec").raw, wanted.raw)


def _differing(present: Json, wanted: Json) -> Json:
    changes = {}
    for name, value in wanted.items():
        if isinstance(value, dict) and isinstance(present.get(name), dict):
            if nested := _differing(present[name], value):
                changes[name] = nested
        elif (value or None) != (present.get(name) or None):
            changes[name] = value
    return changes


def _with_version(document: Json, version: str) -> Json:
    changed = deepcopy(document)
    changed.setdefault("spec", {}).setdefault("source", {}).setdefault("catalog", {})["version"] = version or None
    return changed


def _patching(goal: ApplyGoal, extension: ClusterExtension, changes: Json, view: FreshView, so_far: SoFar) -> NextPlan:
    if any(isinstance(step, Patch) and step.changes == changes for plan in so_far.plans for step in plan.steps):
        raise Refused(f"Something has reverted the change to the spec of {goal.subject}.", CHANGE_THE_SOURCE)
    return NextPlan(
        plan_settings_patch(view, extension, changes, f"Change the spec of {goal.subject} to the manifest's.")
    )


def _require_previewed(goal: ApplyGoal, decision: Decision) -> None:
    preview = decision.preview if isinstance(decision, NextPlan) else None
    if preview and (bundle := preview.operators[0].new_csv) not in goal.previewed:
        raise Refused(
            f"The next hop of {goal.subject} would install {bundle}, which the plan did not show.",
            "The catalog or the cluster has changed. Run the command again to see the new plan.",
        )


def _installing(goal: ApplyGoal, extension: ClusterExtension, version: str, *steps: Step) -> Plan:
    return Plan(
        summary=f"Install {goal.subject} at {version}.",
        steps=(*steps, until_applied(extension.ref, version)),
        healthy=(goal.subject,),
        verify_timeout=INSTALL_TIMEOUT,
        hold=goal.gate.stable_for,
        success=f"{goal.subject} is at {version}, and is healthy.",
        stage="hop",
        lease_namespace=extension.install_namespace,
    )


def _plan_creation(goal: ApplyGoal, view: FreshView, so_far: SoFar) -> Plan:
    if goal.manifest is None or so_far.plans:
        raise Refused(f"{goal.subject} has been deleted.", *CHECK_AGAIN)
    wanted = parse_extension(goal.manifest)
    version = pick_for(view, wanted, goal.csv).bundle.version
    missing = [document for document in goal.prerequisites if view.absent(key_of(document))]
    namespaces = (
        Create(document, if_absent=True, why="The operator cannot be installed without this object.")
        for document in missing
    )
    creation = Create(
        _with_version(goal.manifest, version), why="The ClusterExtension is pinned to the version that was previewed."
    )
    return _installing(goal, wanted, version, *namespaces, creation)


def _first_version(goal: ApplyGoal, extension: ClusterExtension, view: FreshView, so_far: SoFar) -> NextPlan:
    """For an extension that exists, and that OLM has not been able to install."""
    if any(plan.stage == "hop" for plan in so_far.plans):
        raise Refused(f"{goal.subject} is no longer installed.", "To find out why, run:", check_command(extension))
    version = pick_for(view, extension, goal.csv).bundle.version
    pin = Patch.of(view.document_of(extension), _with_version({}, version), "This is the version that was previewed.")
    return NextPlan(_installing(goal, extension, version, pin))

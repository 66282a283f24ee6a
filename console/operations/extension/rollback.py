"""Going back to an earlier version of a ClusterExtension. OLM v1 then applies that version's CRDs too."""

from msgspec import structs

from console.analysis.extensions import read_error
from console.analysis.resolver_input import selected_catalogs
from console.engine.guards.extension_version import refuse_while_rolling_out
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps.set_version import SetVersion
from console.engine.version_losses import pick_for
from console.model import names
from console.model.commands import olmconsole, operator_arguments
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.olm.operator import Hop, ManagedOperator
from console.olm.v1.overrides import EDGES, PREFLIGHT
from console.olm.v1.pins import predecessor
from console.olm.versions import is_newer
from console.operations.decision import NextPlan
from console.operations.extension.hops import installed_extension, losses_of, plan_version
from console.preview.extension.install import without_crd_preflight
from console.preview.result import BlockerKind, Preview
from console.preview.route import preview_route
from console.session.fresh import FreshView


def plan_extension_rollback(key: Key, to: str, view: FreshView) -> NextPlan:
    extension = installed_extension(view, key)
    installed = extension.installed_version
    pick = pick_for(view, extension, to or _version_before(view, extension))
    version = pick.bundle.version
    refuse_while_rolling_out(extension, "")
    if is_newer(version, installed):
        upgrade = olmconsole("upgrade", *operator_arguments(key), "--to", version)
        raise Refused(f"{version} is newer than the installed version, {installed}.", "To upgrade, run:", upgrade)
    if version == installed == extension.version_range and not extension.error:
        raise Refused(f"{key} is already at {version}.")
    preview = preview_route(without_crd_preflight(view, extension), [Hop(pick)])
    try:
        _refuse_blockers(preview, version)
        return NextPlan(_plan(view, extension, version), preview)
    except Refused as refusal:
        refusal.preview = preview
        raise


def _version_before(view: FreshView, extension: ClusterExtension) -> str:
    """Return the installed version if an upgrade from it is failing, and otherwise the one before it."""
    installed, wanted = extension.installed_version, extension.version_range
    if is_newer(installed, wanted):
        return wanted
    if (reading := read_error(extension)) and is_newer(reading.values.get("version", ""), installed):
        return installed
    annotations = Fields(view.document_of(extension)).at("metadata", "annotations")
    earlier, _, later = annotations.text(names.LAST_UPGRADE).partition(" to ")
    if later == installed:
        return earlier
    catalogs = selected_catalogs(view.partial, extension)
    if found := predecessor(ManagedOperator.of_extension(extension), catalogs, view.catalogs):
        return found.version
    raise Refused(f"No version of {extension.package} before {installed} was found.", "Name one with --to.")


def _refuse_blockers(preview: Preview, version: str) -> None:
    for blocker in sorted(preview.blockers, key=lambda blocker: blocker.kind is not BlockerKind.DATA_LOSS):
        result = "would lose data" if blocker.kind is BlockerKind.DATA_LOSS else "is predicted to fail"
        raise Refused(f"Rolling back to {version} {result}. {blocker.message}", blocker.workaround, *blocker.commands)


def _plan(view: FreshView, extension: ClusterExtension, version: str) -> Plan:
    key, installed = extension.key, extension.installed_version
    edges = () if version == installed else (EDGES,)
    step = SetVersion(
        view.document_of(extension),
        version,
        (*edges, PREFLIGHT),
        why="OLM v1 does not downgrade unless its upgrade constraints are turned off.",
    )
    found = losses_of(view, step)
    for loss in found.losses:
        raise Refused(f"Rolling back to {version} would lose data. {loss.cause}", loss.instead, *loss.commands)
    for stranded in found.stranded:
        raise Refused(
            f"Rolling back to {version} would leave resources that the older schema rejects. {stranded}",
            "Change those resources first.",
        )
    skips = (found.preflight_refuses or not view.live) and not extension.skips_crd_preflight
    step = step if skips else structs.replace(step, overrides=edges)
    plan = plan_version(view, extension, step, f"Roll {key} back from {installed} to {version}, and pin it there.")
    question = (
        f"The CRD preflight of OLM v1 would refuse the CRDs of {version}"
        f"{', although no existing resource loses a field' if view.live else ''}. Turn it off for this one change?"
    )
    migrated = (
        f"Version {installed} may have migrated custom resources, workloads or their data. A rollback does not "
        f"revert that, and {version} may not understand the result."
    )
    return structs.replace(
        plan,
        questions=(*plan.questions, *([question] if skips else [])),
        warnings=(*([migrated] if edges else []), *plan.warnings),
        success=f"{key} is rolled back to {version}, and is pinned to that version.",
        stage="",
    )

"""Plans one ClusterExtension. OLM v1 resolves each alone, so none depends on another's plan."""

from collections.abc import Collection

from msgspec import structs

from console.analysis.extensions import extension_state
from console.analysis.operators import Health
from console.analysis.resolver_input import selected_catalogs
from console.desired.plan import Action, OperatorChange
from console.desired.prerequisites import describe_creation
from console.desired.state import DesiredState, WantedOperator
from console.desired.subscriptions import NamespacePlan
from console.engine.documents import combined, named_document
from console.engine.refusal import Refused
from console.engine.version_losses import pick_for
from console.model import kinds
from console.model.errors import Unreadable
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.manifests import InvalidManifest
from console.model.operators import ClusterExtension
from console.model.parsing import key_of
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.operator import Hop, ManagedOperator, RouteEnd, UpgradeRoute
from console.olm.v1.offers import bundle_order, is_named, offers_for
from console.olm.v1.overrides import parse_extension
from console.olm.v1.pins import pinned_route
from console.olm.v1.version_ranges import allows
from console.olm.versions import is_newer
from console.operations.extension.apply import setting_changes
from console.operations.extension.hops import check_command
from console.operations.extension.rollback import plan_extension_rollback
from console.operations.goals import ApplyGoal, Goal, HealthGate, RollbackGoal
from console.session.fresh import FreshView


def plan_extension(
    view: FreshView, desired: DesiredState, wanted: WantedOperator, gate: HealthGate, interrupted: Collection[Key]
) -> NamespacePlan:
    present = view.get(ClusterExtension, wanted.key)
    manifest = wanted.manifest.document if wanted.manifest else None
    change = OperatorChange(key=wanted.key, package=wanted.package or (present.package if present else ""))
    is_unread = present is None and not view.absent(wanted.key)
    if is_unread and view.live:
        unknown = "The ClusterExtensions were not read."
        return NamespacePlan([structs.replace(change, action=Action.BLOCKED, unknown=unknown)], ())
    document = view.document_of(present) if present else manifest or {}
    changes = setting_changes(document, manifest) if present else {}
    future = document | {"spec": combined(Fields(document).at("spec").raw, changes)}
    try:
        _require_same_install(view, wanted, present, future)
        change = _versions(view.assuming({wanted.key: future}), change, wanted, parse_extension(future))
    except Refused as refusal:
        blocker = f"{refusal.cause} {refusal.advice(view.session.snapshot().source)}".strip()
        installed = ManagedOperator.of_extension(present).installed if present else None
        return NamespacePlan(
            [structs.replace(change, action=Action.BLOCKED, installed=installed, blockers=(blocker,))], ()
        )
    except InvalidManifest as error:
        if not view.session.given_catalogs:
            raise
        return NamespacePlan(
            [structs.replace(change, action=Action.BLOCKED, unknown=str(error), version_missing=True)], ()
        )
    if is_unread:
        assumption = "The input may not hold every ClusterExtension. The plan assumes that this one does not exist."
        change = structs.replace(change, warnings=(*change.warnings, assumption))
    created = _namespace(view, desired, parse_extension(future)) if present is None else ()
    settings = [*map(describe_creation, created), *(f"Set spec.{name} as in the manifest" for name in changes)]
    if present and manifest and not change.hops and present.version_range != wanted.version:
        settings.append(f"Set the version to {wanted.version}" if wanted.version else "Remove the version pin")
    if wanted.key in interrupted:
        settings.append("Finish the run that was interrupted")
    elif present and present.overrides:
        settings.append("Restore the safety checks that an earlier run turned off")
    action = Action.CHANGE if change.action is Action.NONE and settings else change.action
    change = structs.replace(change, action=action, settings=tuple(settings))
    goals: list[Goal] = []
    if change.target and action is Action.ROLLBACK:
        goals.append(RollbackGoal(wanted.key, change.target.version))
    if change.target and action is not Action.NONE:
        previewed = tuple(hop.bundle.name for hop in change.hops)
        goals.append(ApplyGoal(wanted.key, change.target.name, previewed, manifest, created, gate))
    return NamespacePlan([change], goals, {wanted.key: future, **{key_of(found): found for found in created}})


def _namespace(view: FreshView, desired: DesiredState, extension: ClusterExtension) -> tuple[Json, ...]:
    key = Key(kinds.NAMESPACE, "", extension.install_namespace)
    if not view.absent(key):
        return ()
    return (desired.namespaces[key.name].document if key.name in desired.namespaces else named_document(key),)


def _require_same_install(
    view: FreshView, wanted: WantedOperator, present: ClusterExtension | None, future: Json
) -> None:
    after = parse_extension(future)
    if present is None:
        if wanted.manifest is None:
            raise Refused(f"{wanted.key} has been deleted.")
        if other := next((found for found in view.all(ClusterExtension) if found.package == after.package), None):
            raise Refused(f"{other.key} already installs {after.package}.", "Use that name in the manifest.")
        if subscription := next((found for found in view.all(Subscription) if found.package == after.package), None):
            raise Refused(
                f"{subscription.key} already installs {after.package} with OLM v0.", "Uninstall that operator first."
            )
    elif present.deleting:
        raise Refused(f"{present.key} is being deleted.", "Wait until it is gone.")
    elif any(
        getattr(present, field) != getattr(after, field)
        for field in ("package", "install_namespace", "service_account")
    ):
        raise Refused(
            f"The package, namespace and service account of {present.key} cannot be changed.",
            "Correct the manifest, or uninstall the extension first.",
        )


def _versions(
    view: FreshView, change: OperatorChange, wanted: WantedOperator, future: ClusterExtension
) -> OperatorChange:
    """Return the change with its target, and the hops that lead there."""
    operator, catalogs = ManagedOperator.of_extension(future), selected_catalogs(view, future)
    installed = operator.installed
    change = structs.replace(change, installed=installed, target=installed)
    if installed and is_named(installed, wanted.version):
        return change
    route = pinned_route(operator, catalogs, view.catalogs)
    if route.end is RouteEnd.UNKNOWN:
        return structs.replace(
            change, action=Action.UPGRADE if installed else Action.INSTALL, target=None, unknown=route.reason
        )
    _require_known_version(view, wanted, future)
    pick = pick_for(view, future, wanted.version)
    if installed is None:
        deprecated = _deprecation_warnings(view, future, pick.bundle)
        return structs.replace(
            change, action=Action.INSTALL, target=pick.bundle, hops=(Hop(pick),), warnings=deprecated
        )
    if (
        is_newer(installed.version, pick.bundle.version)
        and wanted.version
        and not allows(wanted.version, installed.version)
    ):
        return _going_back(view, change, pick.bundle)
    if wanted.manifest and is_newer(pick.bundle.version, installed.version):
        route = pinned_route(operator, catalogs, view.catalogs, pick.bundle.name)
        if not route.place_of(pick.bundle.name):
            raise Refused(route.reason, "Choose another version or channel.")
    elif wanted.manifest:
        return change
    warnings = (
        [f"The extension cannot reach the latest version. {route.reason}"] if route.end is RouteEnd.STRANDED else []
    )
    if not route.hops:
        return structs.replace(change, warnings=tuple(warnings))
    state = extension_state(view, future.key)
    if state and state.health is Health.STUCK:
        raise Refused(
            f"The installed operator is not healthy. {state.reason}", "To find the cause, run:", check_command(future)
        )
    if not wanted.manifest and future.version_range != installed.version:
        warnings.append(
            f"Its version is currently {future.version_range or 'not set'}, and will be pinned to one exact version."
        )
    target = route.hops[-1].bundle
    warnings += _deprecation_warnings(view, future, target)
    return structs.replace(change, action=Action.UPGRADE, target=target, hops=route.hops, warnings=tuple(warnings))


def _deprecation_warnings(view: FreshView, future: ClusterExtension, target: Bundle) -> tuple[str, ...]:
    operator = ManagedOperator.of_extension(future)
    offers = offers_for(operator, selected_catalogs(view, future), view.catalogs)
    packages = () if isinstance(offers, UpgradeRoute) else (o.package for o in offers if target.name in o.channel_of)
    return next((tuple(package.deprecation_warnings(operator.channels, target)) for package in packages), ())


def _require_known_version(view: FreshView, wanted: WantedOperator, future: ClusterExtension) -> None:
    """Raises InvalidManifest if the package is in the catalogs, and none of its channels has the wanted version."""
    in_any_channel = ManagedOperator.of_extension(future)._replace(channels=())
    offers = offers_for(in_any_channel, selected_catalogs(view, future), view.catalogs)
    if not (wanted.manifest and wanted.version) or isinstance(offers, UpgradeRoute):
        return
    bundles = sorted((bundle for offer in offers for bundle in offer.bundles), key=bundle_order, reverse=True)
    if not any(allows(wanted.version, bundle.version) for bundle in bundles):
        problem = f"Package {wanted.package} has no version {wanted.version} in the catalogs."
        hint = f"It has {listing(dict.fromkeys(bundle.title for bundle in bundles), 10)}."
        raise wanted.manifest.error(("spec", "source", "catalog", "version"), problem, hint)


def _going_back(view: FreshView, change: OperatorChange, target: Bundle) -> OperatorChange:
    change = structs.replace(change, action=Action.ROLLBACK, target=target)
    try:
        plan = plan_extension_rollback(change.key, target.version, view.as_collected).plan
    except Unreadable as error:
        return structs.replace(change, warnings=(f"The rollback was not checked. {error.message}",))
    return structs.replace(change, warnings=plan.warnings, questions=plan.questions)

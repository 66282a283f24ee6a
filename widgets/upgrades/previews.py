"""Reads the route and the preview of one operator's upgrade. These calls block."""

from console.analysis.pending import pending_plan
from console.analysis.resolver_input import selected_catalogs
from console.model import kinds
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.olm.operator import ManagedOperator, UpgradeRoute
from console.olm.v1.pins import pinned_route
from console.operations.upgrade.approval import preview_for
from console.operations.upgrade.route import route_for
from console.preview.result import Preview
from console.preview.route import preview_route
from console.session.fresh import FreshView
from console.session.session import Session


def preview_upgrade(session: Session, key: Key) -> Preview:
    view = FreshView(session).as_collected
    if key.kind == kinds.CLUSTER_EXTENSION and (extension := view.get(ClusterExtension, key)):
        route, first_hop = route_to_latest(view, extension), None
    elif key.kind == kinds.SUBSCRIPTION and (subscription := view.get(Subscription, key)):
        plan = pending_plan(view, subscription)
        route = route_for(view, subscription, "", plan)
        first_hop = preview_for(plan, view, subscription) if plan else None
    else:
        raise CannotProceed(f"Cannot preview {key}: it is not a Subscription or a ClusterExtension on this cluster.")
    if not (first_hop or route.hops):
        reason = route.reason or "It has the latest version in its channel."
        raise CannotProceed(f"{key.name} has no upgrade to preview. {reason}")
    return preview_route(view, route.hops, first_hop)


def route_to_latest(view: FreshView, extension: ClusterExtension) -> UpgradeRoute:
    """Return the route that an upgrade would take by moving the extension's pinned version."""
    catalogs = selected_catalogs(view.partial, extension)
    return pinned_route(ManagedOperator.of_extension(extension), catalogs, view.catalogs, "")

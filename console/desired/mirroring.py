"""What a mirror needs for a desired state, and what it lacks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from console.analysis.resolver_input import namespace_state, selected_catalogs
from console.desired.entries import entry_for
from console.desired.plan import Action, ClusterPlan, OperatorChange
from console.desired.state import DesiredState
from console.mirror.image_set import ImageSet, NeededEntry, given_place, needed_entry, smallest_image_set
from console.mirror.images import ImageFault, image_problems, not_checked_notices
from console.model.catalogs import ClusterCatalog
from console.model.images import MirroredImages
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.olm.catalog import VisibleCatalog
from console.olm.followed_channels import is_hop_of, resting_entry
from console.olm.operator import ManagedOperator, Pick
from console.olm.v0.exact_routes import route_to
from console.olm.v0.resolver import NamespaceState
from console.session.catalogs import IMAGE_PREFIX, CatalogArgument
from console.session.fresh import FreshView


class ManifestNeeds(NamedTuple):
    plan: ClusterPlan
    states: Sequence[NamespaceState]  # With the wanted channels and catalogs, and the versions that are installed.
    entries: Sequence[NeededEntry]
    images: Mapping[Key, set[str]]  # From which each catalog's packages are mirrored.


def manifest_needs(
    view: FreshView, desired: DesiredState, plan: ClusterPlan, arguments: Sequence[CatalogArgument]
) -> ManifestNeeds:
    """Raises CannotProceed if a catalog cannot be read, or its image is not known."""
    changes = {change.key: change for change in plan.operators}
    groups = [*_namespaces(view, desired, plan), *_extensions(view, plan)]
    entries, images = [], dict[Key, set[str]]()
    for present, wanted in groups:
        catalogs = {catalog.key: catalog for catalog in wanted.catalogs}
        picks = [
            pick
            for found in wanted.operators
            if found.key in changes
            for hop in changes[found.key].hops
            for pick in hop.picks
        ]
        # OLM resolves a namespace as a whole, so each Subscription there needs its channel, before and after a change.
        targets = {key: change.target for key, change in changes.items() if change.action is Action.ROLLBACK}
        afterwards = (found._replace(installed=targets.get(found.key, found.installed)) for found in wanted.operators)
        idle = [
            found for found in (*present.operators, *afterwards) if not any(is_hop_of(found, pick) for pick in picks)
        ]
        picks += (pick for operator in idle for pick in _resting(view, operator, catalogs))
        for pick in picks:
            catalog = catalogs.get(pick.catalog) or VisibleCatalog(pick.catalog)
            content = view.catalogs(catalog)
            place = given_place(arguments, view.session.given_catalogs, content.packages[pick.bundle.package])
            own = catalog.record.image if catalog.record else ""
            entries.append(
                needed_entry(pick, content, place.removeprefix(IMAGE_PREFIX) if place.startswith(IMAGE_PREFIX) else own)
            )
            images.setdefault(pick.catalog, set()).add(entries[-1].image)
    return ManifestNeeds(plan, [wanted for _, wanted in groups if wanted.name], entries, images)


def _namespaces(
    view: FreshView, desired: DesiredState, plan: ClusterPlan
) -> Iterator[tuple[NamespaceState, NamespaceState]]:
    """Yield each namespace as it is, and with the specs of the manifests."""
    for name in sorted({change.key.namespace for change in plan.operators} - {""}):
        entries = [entry_for(wanted, view) for wanted in desired.within(name).operators]
        catalogs = namespace_state(view.assuming({entry.key: entry.document for entry in entries}), name).catalogs
        present = namespace_state(view, name)._replace(catalogs=catalogs)
        yield present, present.replacing(*(entry.operator for entry in entries))


def _extensions(view: FreshView, plan: ClusterPlan) -> Iterator[tuple[NamespaceState, NamespaceState]]:
    for change in (change for change in plan.operators if change.key.kind == ClusterExtension.KIND):
        if record := view.get(ClusterExtension, change.key):
            operator, catalogs = ManagedOperator.of_extension(record), selected_catalogs(view, record)
        else:
            keys = dict.fromkeys(hop.pick.catalog for hop in change.hops)
            operator = ManagedOperator(change.key, change.package)
            catalogs = tuple(VisibleCatalog(key, view.get(ClusterCatalog, key)) for key in keys)
        state = NamespaceState("", (operator,), (), catalogs)
        yield state, state


def _resting(view: FreshView, operator: ManagedOperator, catalogs: Mapping[Key, VisibleCatalog]) -> list[Pick]:
    for catalog in sorted(catalogs.values(), key=lambda catalog: -catalog.priority):
        if operator.catalog in (None, catalog.key) and (
            package := view.catalogs(catalog).packages.get(operator.package)
        ):
            return list(filter(None, [resting_entry(operator, catalog.key, package)]))
    return []


def image_set_for_manifests(fleet: Sequence[ManifestNeeds]) -> ImageSet:
    """Raises CannotProceed unless the filtered catalogs are valid, and give each operator the same hops."""
    entries = (entry for needs in fleet for entry in needs.entries)
    return smallest_image_set(
        entries, lambda image_set: {name for one in fleet for name in _changed_routes(one, image_set)}
    )


def _changed_routes(needs: ManifestNeeds, image_set: ImageSet) -> Iterator[str]:
    planned = {pick.bundle.name for change in needs.plan.operators for hop in change.hops for pick in hop.picks}
    for wanted in needs.states:
        # One that is not installed yet is subscribed to when its turn comes.
        state = wanted._replace(operators=tuple(operator for operator in wanted.operators if operator.installed))
        for change in (change for change in needs.plan.operators if change.key.namespace == state.name and change.hops):
            target = change.hops[-1].bundle.name
            if change.installed is None:
                state = state.replacing(wanted.operator(change.key)._replace(starting_csv=target))
            route = route_to(
                state,
                lambda catalog: image_set.content(needs.images.get(catalog.key, ())),
                change.key,
                target,
                lambda _, bundle: bundle.name in planned,
            )
            picks = [pick for hop in change.hops for pick in hop.picks]
            if [pick.bundle.name for hop in route.hops for pick in hop.picks] != [pick.bundle.name for pick in picks]:
                yield from (pick.bundle.package for pick in picks)
            state = state.after(picks)


def with_mirror_problems(plan: ClusterPlan, images: MirroredImages) -> ClusterPlan:
    """Block each operator that needs an image that the cluster's mirrors do not serve."""
    bundles = (pick.bundle for change in plan.operators for hop in change.hops for pick in hop.picks)
    problems = list(image_problems(bundles, images))

    def judged(change: OperatorChange) -> OperatorChange:
        csvs = {pick.bundle.name for hop in change.hops for pick in hop.picks}
        found = [one for one in problems if one.csv in csvs and one.fault is not ImageFault.NOT_CHECKED]
        new = [one.message for one in found if not any(one.image in blocker for blocker in change.blockers)]
        return structs.replace(change, action=Action.BLOCKED, blockers=(*change.blockers, *new)) if found else change

    notices = (*plan.notices, *not_checked_notices(problems))
    return structs.replace(plan, operators=tuple(map(judged, plan.operators)), notices=notices)

"""The preview of a whole route, with no change to the cluster. Each hop meets the state that those before it leave."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from msgspec import structs

from console.model import kinds
from console.model.errors import ApiError, CannotProceed
from console.model.fields import Json
from console.model.images import Images
from console.model.kinds import Key
from console.model.masking import masked_text
from console.model.text import listing
from console.olm.operator import Hop, Pick
from console.preview.bundle import UnpackedBundle, fetch_bundle, read_bundle
from console.preview.extension.hop import left_by_extension, preview_extension
from console.preview.extension.install import ExtensionInstall, extension_in, extension_install
from console.preview.images import HopImages
from console.preview.install import Install
from console.preview.preview import installs_of, preview_install
from console.preview.projection import left_by
from console.preview.result import Blocker, HopPreview, OperatorPreview, Outcome, Preview, Risk, Unchecked
from console.session.fresh import FreshView

_AT_ONCE = 4

Fetched = UnpackedBundle | CannotProceed


def preview_route(view: FreshView, hops: Sequence[Hop], planned: Preview | None = None) -> Preview:
    """Previews the route of `upgrade`. `planned` is the preview of the waiting plan, which stands for the first hop."""
    preview = preview_in_turn(view, hops, view.session.images(), planned)[0]
    first, *later = (
        HopPreview((_with(hop.operators[0], _stops_upgrade(hop)), *hop.operators[1:])) for hop in preview.hops
    )
    return structs.replace(preview, operators=first.operators, later_hops=tuple(later))


def _stops_upgrade(hop: HopPreview) -> Iterator[Risk]:
    if neighbours := [operator.new_csv for operator in hop.operators[1:] if operator.subscription]:
        yield Risk(
            f"The InstallPlan for this hop also installs {listing(neighbours)}, because one operator depends on the "
            "other. olmconsole upgrade will stop at this hop. Use olmconsole approve to install them together."
        )


def preview_in_turn(
    view: FreshView, hops: Sequence[Hop], images: Images | None, planned: Preview | None = None
) -> tuple[Preview, FreshView]:
    """Returns the preview of the hops, and the cluster as they will leave it."""
    follows_plan = planned and hops and hops[0].bundle.name == planned.operators[0].new_csv
    remaining = hops[1:] if follows_plan else () if planned else hops
    picks = [pick for hop in remaining for pick in hop.picks]
    walk = _RouteWalk(view, images)
    namespaces = [_namespace_of(view, pick) for pick in picks]
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        fetched = pool.map(partial(_fetch, images), picks, namespaces)
        if planned:
            walk.take_planned(planned)
        for hop in remaining:
            walk.take(hop, [next(fetched) for _ in hop.picks])
    first, *later = walk.with_images_checked(images) if images else walk.hops
    return structs.replace(planned or Preview(None, ()), operators=first.operators, later_hops=tuple(later)), walk.view


def _namespace_of(view: FreshView, pick: Pick) -> str:
    is_extension = pick.operator.kind == kinds.CLUSTER_EXTENSION
    return extension_in(view, pick.operator).install_namespace if is_extension else pick.operator.namespace


def _fetch(images: Images | None, pick: Pick, namespace: str) -> Fetched:
    try:
        return fetch_bundle(pick.bundle, namespace, pick.replaces.name if pick.replaces else "", images)
    except CannotProceed as error:
        return error


class _RouteWalk:
    def __init__(self, view: FreshView, images: Images | None) -> None:
        self.view = view.strict
        self._registries = images
        self._lost_at = ""  # The CSV after which the cluster's state is not known.
        self._images: dict[str, HopImages] = {}
        self.hops: list[HopPreview] = []

    def take_planned(self, planned: Preview) -> None:
        self.hops.append(HopPreview(planned.operators))
        try:
            plan = (planned.plan and self.view.document(planned.plan.key)) or {}
            bundles = [read_bundle(plan, operator.new_csv, self.view.dynamic) for operator in planned.operators]
        except CannotProceed:
            self._lost_at = planned.operators[0].new_csv
        else:
            self._advance(installs_of(self.view, bundles, thorough=True))

    def take(self, hop: Hop, fetched: Sequence[Fetched]) -> None:
        picks = hop.picks
        bundles = [found for found in fetched if isinstance(found, UnpackedBundle)]
        installs = [] if self._lost_at else self._installs(hop, bundles)
        read = {install.csv.name: _preview(install, others_read=len(bundles) == len(picks)) for install in installs}
        operators = [
            read.get(pick.bundle.name) or self._unread(pick, found) for pick, found in zip(picks, fetched, strict=True)
        ]
        self.hops.append(HopPreview(tuple(operators)))
        self._advance(installs)
        if len(installs) < len(picks):
            self._lost_at = self._lost_at or hop.bundle.name

    def _installs(self, hop: Hop, bundles: Sequence[UnpackedBundle]) -> Sequence[Install]:
        if hop.pick.operator.kind == kinds.CLUSTER_EXTENSION:
            return [extension_install(self.view, hop.pick, bundle, self._registries) for bundle in bundles]
        subscribers = {pick.bundle.name: pick.operator for pick in hop.picks if not pick.is_dependency}
        return installs_of(self.view, bundles, thorough=True, subscribers=subscribers)

    def with_images_checked(self, images: Images) -> list[HopPreview]:
        checks = images.check(image for found in self._images.values() for image in (*found.needed, *found.others))

        def checked(operator: OperatorPreview) -> OperatorPreview:
            found = self._images.get(operator.new_csv)
            return _with(operator, found.outcomes(checks)) if found else operator

        return [HopPreview(tuple(map(checked, hop.operators))) for hop in self.hops]

    def _advance(self, installs: Sequence[Install]) -> None:
        try:
            self._images |= {
                install.csv.name: HopImages.of(install.bundle.csv, install.previous) for install in installs
            }
            self.view = self.view.assuming(_left_by(installs))
        except CannotProceed as error:
            if isinstance(error, ApiError) and error.status != 403:
                raise
            self._lost_at = installs[0].csv.name

    def _unread(self, pick: Pick, found: Fetched) -> OperatorPreview:
        bundle, key = pick.bundle, Key(kinds.CSV, _namespace_of(self.view, pick), pick.bundle.name)
        if isinstance(found, UnpackedBundle):
            self._images[bundle.name] = HopImages.of(found.csv, None)
            reason = f"The state of the cluster after {self._lost_at} is not known."
        else:
            self._images[bundle.name] = HopImages(key, frozenset(filter(None, [bundle.image])), frozenset())
            reason = masked_text(found.message)
        return OperatorPreview(
            subscription=None if pick.is_dependency else pick.operator,
            old_csv=pick.replaces.name if pick.replaces else "",
            old_version=pick.replaces.version if pick.replaces else "",
            new_csv=bundle.name,
            new_version=bundle.version,
            bundle_read=False,
            unchecked=(Unchecked(f"The contents of the bundle of {bundle.name}", reason),),
        )


def _preview(install: Install, *, others_read: bool) -> OperatorPreview:
    if isinstance(install, ExtensionInstall):
        return preview_extension(install)
    return preview_install(install, others_read=others_read)


def _left_by(installs: Sequence[Install]) -> dict[Key, Json | None]:
    only = installs[0] if installs else None
    return left_by_extension(only) if isinstance(only, ExtensionInstall) else left_by(installs)


def _with(operator: OperatorPreview, outcomes: Iterable[Outcome]) -> OperatorPreview:
    added = list(outcomes)
    return structs.replace(
        operator,
        blockers=(*operator.blockers, *(found for found in added if isinstance(found, Blocker))),
        risks=(*operator.risks, *(found for found in added if isinstance(found, Risk))),
        unchecked=(*operator.unchecked, *(found for found in added if isinstance(found, Unchecked))),
    )

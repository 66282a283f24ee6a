"""`--openshift`: reads each cluster, and plans it on catalogs that are parsed once for all of them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import click

from console.analysis.openshift import Minor, cluster_version
from console.cli.fleet import fleet_contexts, in_parallel
from console.cli.given_catalogs import catalog_argument, read_catalog_at
from console.cli.options import Options
from console.cli.planning import on_context, print_image_set
from console.cli.terminal import StatusLine, progress, show_lines, terminal_width, warn
from console.cli.wiring import open_images, open_source
from console.cluster_upgrade.catalogs import ReleaseCatalogs
from console.cluster_upgrade.cluster import OpenShiftCluster, read_cluster
from console.cluster_upgrade.mirroring import ClusterNeeds, cluster_needs, image_set_for, with_image_problems
from console.cluster_upgrade.pins import stage_notices, stage_pins
from console.cluster_upgrade.plan import OpenShiftPlan, PlannedCluster
from console.cluster_upgrade.planner import plan_upgrade
from console.desired.lock import Pin
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.model.text import count
from console.olm.catalog import CatalogContent
from console.reports.json_report import dumps
from console.reports.openshift_json import upgrade_json
from console.reports.openshift_plan import upgrade_lines, upgrade_markdown
from console.reports.results import ClusterResult
from console.session.catalogs import IMAGE_PREFIX, CatalogReads
from console.session.session import Session
from console.source import Source


class FleetPlanner:
    """Plans one cluster after another, and holds the catalogs that it has read."""

    def __init__(self, options: Options, *, for_image_set: bool = False, checks_images: bool = False) -> None:
        if "-" in options.catalogs and "-" in options.paths:
            raise click.UsageError("Only one of --catalog and --from can read standard input.")
        self._options, self._for_image_set, self._checks_images = options, for_image_set, checks_images
        self._arguments = [catalog_argument(argument) for argument in options.catalogs]
        self._contents: dict[object, CatalogContent | CannotProceed] = {}
        self.needs: list[ClusterNeeds] = []

    def plan(self, cluster: OpenShiftCluster, source: Source) -> OpenShiftPlan:
        """Raises CannotProceed if a --catalog cannot be read."""
        options = self._options
        # The demo's images are in no real registry.
        options = replace(options, offline=True) if options.demo or options.scenario else options
        images = cache(
            lambda: open_images(
                replace(options, use_pull_secret=options.use_pull_secret and bool(source.cluster)), source.dynamic
            )
        )

        def read(place: str) -> CatalogContent:
            # Through other mirrors, the same name may be another image.
            key = (place, images().mirrors) if place.startswith(IMAGE_PREFIX) else place
            if key not in self._contents:
                try:
                    with StatusLine(f"Reading the catalog {place}"):
                        self._contents[key] = content = read_catalog_at(place, lambda image: images().catalog(image))
                    for notice in content.notices:
                        warn(notice)
                except CannotProceed as error:
                    self._contents[key] = error
            if isinstance(found := self._contents[key], CannotProceed):
                raise CannotProceed(found.message, found.hint)
            return found

        catalogs = ReleaseCatalogs(cluster, self._arguments, read, CatalogReads(source) if source.catalogs else None)
        plan = plan_upgrade(cluster, catalogs.content)
        plan = plan._replace(notices=(*plan.notices, *catalogs.notices))
        if self._for_image_set:
            self.needs.append(cluster_needs(cluster, plan, catalogs))
        if self._checks_images and any(stage.picks for stage in plan.stages) and (self._arguments or images().mirrors):
            return with_image_problems(plan, images())
        return plan


def read_session(session: Session, options: Options, target: Minor) -> OpenShiftCluster:
    snapshot = session.snapshot()
    with session.reading() as view:
        cluster = read_cluster(view, snapshot.source, options.scope or snapshot.source.namespace or None, target)
    return cluster._replace(notices=(*cluster.notices, *snapshot.notices))


def current_stage(session: Session, options: Options, target: Minor) -> tuple[dict[Key, Pin], list[str], int]:
    """Return the pins for `lock`, what to say about them, and the exit status."""
    cluster = read_session(session, options, target)
    plan = FleetPlanner(options).plan(cluster._replace(notices=()), session.source)
    require_complete(results := [PlannedCluster(cluster.source.name, plan)], "the manifests")
    return stage_pins(plan), [*stage_notices(plan), *plan.notices], upgrade_status(results)


def plan_openshift(options: Options, target: Minor, output: str, fail_on: str, parallel: int, timeout: float) -> int:
    """Print the plan, and return the exit status."""
    planner = FleetPlanner(options, for_image_set=output == "imageset", checks_images=output != "imageset")
    results = [
        PlannedCluster(name, None, found) if isinstance(found, str) else PlannedCluster(name, planner.plan(*found))
        for name, found in _clusters(options, target, parallel, timeout)
    ]
    status = upgrade_status(results, fail_on)
    if output == "json":
        click.echo(dumps(upgrade_json(results, target)))
    elif output == "markdown":
        click.echo(upgrade_markdown(results, target), nl=False)
    elif output == "text":
        show_lines(upgrade_lines(results, target, terminal_width()))
    else:
        require_complete(results, "the ImageSetConfiguration")
        plans = [(name, plan) for name, plan, _ in results if plan]
        blocked = (
            f"Blocked on {name}: {found.key.path}: {found.message}" for name, plan in plans for found in plan.obstacles
        )
        notices = (notice for _, plan in plans for notice in plan.notices)
        print_image_set(image_set_for(planner.needs), [*blocked, *dict.fromkeys(notices)])
    return status


def upgrade_status(results: Sequence[PlannedCluster], fail_on: str = "blocked") -> int:
    plans = [plan for _, plan, _ in results if plan]
    if len(plans) < len(results) or any(plan.unplanned for plan in plans):
        return 2
    differs = fail_on == "drift" and any(stage.moves for plan in plans for stage in plan.stages)
    if differs or any(plan.blocked for plan in plans):
        return 1
    return 2 if any(plan.incomplete for plan in plans) else 0


def require_complete(results: Sequence[PlannedCluster], product: str) -> None:
    if gaps := list(dict.fromkeys(_gaps(results))):
        raise CannotProceed(f"The plan is not complete, so {product} would be wrong.", "\n".join(gaps))


def _gaps(results: Sequence[PlannedCluster]) -> Iterator[str]:
    for name, plan, error in results:
        if reason := plan.incomplete if plan else error:
            yield f"{name}: {reason}"
        unknown = plan.unplanned if plan else ()
        yield from (
            f"{found.key.path}: {found.message}" for found in (plan.obstacles if plan else ()) if found.key in unknown
        )


class _OpenCluster(NamedTuple):
    cluster: OpenShiftCluster
    source: Source


def _clusters(
    options: Options, target: Minor, parallel: int, timeout: float
) -> Iterator[tuple[str, _OpenCluster | str]]:
    """Yield each cluster, or why it was not read. A source is open until the next is asked for."""
    if options.is_fleet:
        yield from _contexts(options, target, parallel, timeout)
    elif len(paths := dict.fromkeys(options.paths)) > 1 and "-" not in paths and _are_clusters(options):
        for path in paths:
            try:
                with _loaded(replace(options, paths=(path,))) as session:
                    yield path, _OpenCluster(read_session(session, options, target), session.source)
            except CannotProceed as error:
                yield path, str(error)
    else:
        with _loaded(options) as session:
            cluster = read_session(session, options, target)
            yield cluster.source.name, _OpenCluster(cluster, session.source)


def _are_clusters(options: Options) -> bool:
    """Several --from are the parts of one cluster, unless more than one has a ClusterVersion."""
    versions = 0
    for path in dict.fromkeys(options.paths):
        with suppress(CannotProceed), _loaded(replace(options, paths=(path,))) as session, session.reading() as view:
            versions += bool(cluster_version(view))
        if versions > 1:
            return True
    return False


def _contexts(
    options: Options, target: Minor, parallel: int, timeout: float
) -> Iterator[tuple[str, _OpenCluster | str]]:
    """The catalogs are read afterwards, so that their time does not count against a cluster's timeout."""
    names, clusters = fleet_contexts(options), dict[str, OpenShiftCluster]()

    def read(name: str, cleanup: ExitStack) -> ClusterResult:
        clusters[name] = read_session(cleanup.enter_context(_loaded(on_context(options, name))), options, target)
        return ClusterResult(name, None)

    with StatusLine(f"Reading {count(len(names), 'cluster')}"):
        results = in_parallel(names, read, parallel, timeout)
    for name, _, error in results:
        if error:
            yield name, error
            continue
        with closing(open_source(on_context(options, name), follow=False)) as source:
            yield name, _OpenCluster(clusters[name], source)


@contextmanager
def _loaded(options: Options) -> Iterator[Session]:
    with closing(Session(open_source(options, follow=False), options.scope, diagnoses=False)) as session:
        with progress(session):
            session.load()
        yield session

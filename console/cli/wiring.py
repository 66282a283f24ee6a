"""From options to a source and a session. Only the chosen source is imported."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import fields
from functools import partial
from typing import TYPE_CHECKING

import click

from console.analysis.timeouts import RACE
from console.checks.registry import all_checks
from console.cli.completeness import await_relist, why_incomplete
from console.cli.options import Options
from console.cli.terminal import StatusLine, progress, warn
from console.config.settings import load_settings
from console.graph.snapshot import Snapshot
from console.kube.options import ConnectOptions
from console.model.clock import format_age
from console.model.dynamic import DynamicClient
from console.model.events import Timing
from console.model.silence import Silence
from console.preview.pending import PreviewingSession
from console.reports.results import ClusterResult
from console.session.crash_logs import with_crash_logs
from console.session.session import Session
from console.source import Source

if TYPE_CHECKING:
    from console.registry.cluster_images import ClusterImages
    from console.timeline.chronicle import Chronicle


def open_source(options: Options, *, follow: bool = True) -> Source:
    """Open the source and log in, without reading yet. With `follow` off, a cluster is listed but not watched."""
    if options.is_fleet:
        raise click.UsageError("This command works on one cluster. Give one --context, and no --all-contexts.")
    demo = options.demo or options.scenario is not None
    chosen = {"--from": options.paths, "--demo": demo, "--context": options.contexts}
    if len(given := [name for name, value in chosen.items() if value]) > 1:
        raise click.UsageError(f"{' and '.join(given)} cannot be used together. Choose one source.")
    if options.paths:
        from console.sources.files.source import FileSource

        return FileSource(options.paths)
    if demo:
        from console.demo.source import DemoSource

        return DemoSource(options.scenario, readonly=options.readonly)
    from console.kube.connect import connect
    from console.sources.live.source import LiveSource

    chosen_cluster = ConnectOptions(**{field.name: getattr(options, field.name) for field in fields(ConnectOptions)})
    return LiveSource(connect(chosen_cluster), options.scope, follow=follow)


def silences(options: Options) -> Sequence[Silence]:
    found = load_settings(options.config).silences
    for code in sorted({silence.code for silence in found} - all_checks().keys()):
        warn(f"The config file silences {code}, which is not a finding code. See `olmconsole explain` for the codes.")
    return found


def new_session(
    options: Options, *, follow: bool = True, known_silences: Sequence[Silence] | None = None
) -> PreviewingSession:
    return session_on(open_source(options, follow=follow), options, known_silences)


def session_on(source: Source, options: Options, known_silences: Sequence[Silence] | None = None) -> PreviewingSession:
    session = PreviewingSession(source, options.scope, silences(options) if known_silences is None else known_silences)
    # The demo has a registry of its own, and never asks a real one.
    session.open_images = getattr(source, "open_images", None)
    # A file may be a stranger's, so the hosts that it names are not contacted unless a catalog is given.
    if session.open_images is None and (source.cluster or options.catalogs):
        session.open_images = partial(open_images, options, source.dynamic)
    if options.catalogs:
        from console.cli.given_catalogs import read_given_catalogs

        cluster = source.dynamic if source.cluster else None
        session.given_catalogs = read_given_catalogs(
            options, lambda image: open_images(options, cluster).catalog(image)
        )
    return session


def open_images(options: Options, cluster: DynamicClient | None) -> "ClusterImages":
    from console.registry.cluster_images import ClusterImages

    return ClusterImages(cluster, offline=options.offline, use_pull_secret=options.use_pull_secret)


@contextmanager
def loaded_session(options: Options, *, follow: bool = True) -> Iterator[PreviewingSession]:
    """Yield a loaded session for a command. Show progress while it loads, and close it afterwards."""
    with closing(new_session(options, follow=follow)) as session:
        with progress(session):
            session.load()
        yield session


@contextmanager
def chronicled_session(options: Options) -> Iterator["Chronicle"]:
    """Like `loaded_session`, but collect a chronology from the first event on. The chronicle holds the session."""
    from console.timeline.chronicle import Chronicle

    with closing(new_session(options)) as session:
        chronicle = Chronicle(session)
        with progress(session):
            session.load()
        yield chronicle


def was_watched(snapshot: Snapshot, watch_for: float) -> bool:
    """Return whether changes were seen as they happened, in a recording or in a watch."""
    return snapshot.source.timing is Timing.RECORDED or (snapshot.source.timing is Timing.LIVE and watch_for > 0)


def watch(session: Session, seconds: float) -> None:
    """Watch a live source for that long, and say so."""
    if session.live and seconds > 0:
        text = f"Watching {session.snapshot().source.name} for {format_age(seconds)}"
        with StatusLine(text) as status:
            if not status.visible:
                status.log(text)
            session.watch_for(seconds)


def settled_snapshot(session: Session) -> Snapshot:
    """Return a snapshot after a short wait, because a state that is a second old may be a race between two lists."""
    with StatusLine("Waiting for recent changes to settle"):
        return session.settled_snapshot(RACE + 1)


def examine(session: Session, watch_for: float, *, logs: bool = False) -> ClusterResult:
    """Watch for that long, then return the findings and whether enough was read."""
    watch(session, watch_for)
    if watch_for:
        await_relist(session)
    snapshot = settled_snapshot(session)
    error = why_incomplete(session, snapshot, watched=watch_for > 0)
    return ClusterResult(snapshot.source.name, with_crash_logs(session, snapshot) if logs else snapshot, error)

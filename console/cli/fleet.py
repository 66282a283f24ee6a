"""Checks several clusters side by side. A cluster that is down or slow does not hold up the others."""

import logging
import queue
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

import click

from console.cli.options import Options
from console.cli.terminal import StatusLine
from console.cli.wiring import examine, new_session, silences
from console.model.errors import CannotProceed
from console.model.text import count
from console.preview.pending import PreviewingSession
from console.reports.results import ClusterResult
from console.session.session import Session

# Takes a context's name, and a stack for whatever must be closed if it times out.
ReadCluster = Callable[[str, ExitStack], ClusterResult]


def check_fleet(
    options: Options,
    *,
    watch_for: float,
    parallel: int,
    timeout: float,
    prepare: Callable[[PreviewingSession], None] | None = None,
    also: Callable[[Session, ClusterResult], None] | None = None,
) -> list[ClusterResult]:
    """Check each cluster. `prepare` is called with its session before the check, and `also` after it."""
    if options.catalogs:
        raise click.UsageError("--catalog works with one cluster at a time.")
    names = fleet_contexts(options)
    known = silences(options)

    def read(name: str, cleanup: ExitStack) -> ClusterResult:
        session = new_session(replace(options, contexts=(name,), all_contexts=False), known_silences=known)
        cleanup.enter_context(closing(session)).load()
        if prepare:
            prepare(session)
        result = examine(session, watch_for, logs=True)._replace(name=name)
        if also:
            also(session, result)
        return result

    with StatusLine(f"Reading {count(len(names), 'cluster')}"):
        return in_parallel(names, read, parallel, timeout + watch_for)


def fleet_contexts(options: Options) -> list[str]:
    """Return the names of the contexts, in the order given."""
    from console.kube.kubeconfig import contexts

    if options.paths or options.demo or options.scenario or (options.all_contexts and options.contexts):
        raise click.UsageError(
            "To read several clusters, use either --all-contexts or several --context, without --from or --demo."
        )
    if options.token or options.server:
        raise click.UsageError("--token and --server work with one cluster at a time.")
    names = contexts(options.kubeconfig) if options.all_contexts else list(dict.fromkeys(options.contexts))
    if not names:
        raise CannotProceed("No kubeconfig with a context was found.", "Set KUBECONFIG, or give --kubeconfig.")
    return names


def in_parallel(names: Sequence[str], read: ReadCluster, parallel: int, timeout: float) -> list[ClusterResult]:
    """Return each cluster's result, in order. The threads are daemons, so that Ctrl-C does not wait for a cluster."""
    slots = threading.Semaphore(parallel)
    done: queue.Queue[ClusterResult] = queue.Queue()

    def work(name: str) -> None:
        with slots:
            done.put(_read_with_timeout(name, read, timeout))

    for name in names:
        threading.Thread(target=work, args=(name,), daemon=True).start()
    results = {result.name: result for result in (done.get() for _ in names)}
    return [results[name] for name in names]


def _read_with_timeout(name: str, read: ReadCluster, timeout: float) -> ClusterResult:
    result: queue.Queue[ClusterResult] = queue.Queue()
    cleanup = ExitStack()

    def attempt() -> None:
        with cleanup:
            try:
                result.put(read(name, cleanup))
            except Exception as error:  # Even a bug of ours must not cost the other clusters' results.
                logging.getLogger(__name__).exception("Checking %s failed", name)
                result.put(ClusterResult(name, None, str(error) if isinstance(error, CannotProceed) else repr(error)))

    threading.Thread(target=attempt, daemon=True).start()
    try:
        return result.get(timeout=timeout)
    except queue.Empty:
        threading.Thread(target=cleanup.close, daemon=True).start()
        return ClusterResult(name, None, f"Timed out after {timeout:g}s. To wait longer, use --cluster-timeout.")

"""Checks several clusters side by side. One that is dead or slow costs the others nothing but its turn."""

import logging
import queue
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

import click

from console.cli.options import Options
from console.cli.wiring import examine, new_session, silences
from console.model.errors import CannotProceed
from console.preview.pending import PreviewingSession
from console.reports.results import ClusterResult
from console.session.session import Session

# It is given a context, and a stack for whatever must be closed should it run out of time.
Look = Callable[[str, ExitStack], ClusterResult]


def check_fleet(
    options: Options,
    *,
    watch_for: float,
    parallel: int,
    timeout: float,
    prepare: Callable[[PreviewingSession], None] | None = None,
    also: Callable[[Session, ClusterResult], None] | None = None,
) -> list[ClusterResult]:
    """`prepare` is given each session before it is examined, and `also` reads more from it afterwards."""
    from console.kube.kubeconfig import contexts

    if options.paths or options.demo or options.scenario or (options.all_contexts and options.contexts):
        raise click.UsageError("A fleet is --all-contexts or several --context, with no other source.")
    if options.catalogs:
        raise click.UsageError("--catalog takes one cluster.")
    if options.token or options.server:
        raise click.UsageError("--token and --server are for one cluster, and would be used on all of a fleet.")
    names = contexts(options.kubeconfig) if options.all_contexts else list(dict.fromkeys(options.contexts))
    if not names:
        raise CannotProceed("There is no kubeconfig with a context in it.", "Set KUBECONFIG, or give --kubeconfig.")
    known = silences(options)

    def look(name: str, cleanup: ExitStack) -> ClusterResult:
        session = new_session(replace(options, contexts=(name,), all_contexts=False), known_silences=known)
        cleanup.enter_context(closing(session)).load()
        if prepare:
            prepare(session)
        result = examine(session, watch_for, logs=True)._replace(name=name)
        if also:
            also(session, result)
        return result

    return in_parallel(names, look, parallel, timeout + watch_for)


def in_parallel(names: Sequence[str], look: Look, parallel: int, timeout: float) -> list[ClusterResult]:
    """The threads are daemons, so that Ctrl-C does not wait for a cluster."""
    slots = threading.Semaphore(parallel)
    done: queue.Queue[ClusterResult] = queue.Queue()

    def work(name: str) -> None:
        with slots:
            done.put(_in_time(name, look, timeout))

    for name in names:
        threading.Thread(target=work, args=(name,), daemon=True).start()
    results = {result.name: result for result in (done.get() for _ in names)}
    return [results[name] for name in names]


def _in_time(name: str, look: Look, timeout: float) -> ClusterResult:
    result: queue.Queue[ClusterResult] = queue.Queue()
    cleanup = ExitStack()

    def attempt() -> None:
        with cleanup:
            try:
                result.put(look(name, cleanup))
            except Exception as error:  # Even a bug of ours must not cost the other clusters' results.
                logging.getLogger(__name__).exception("Checking %s failed", name)
                result.put(ClusterResult(name, None, str(error) if isinstance(error, CannotProceed) else repr(error)))

    threading.Thread(target=attempt, daemon=True).start()
    try:
        return result.get(timeout=timeout)
    except queue.Empty:
        threading.Thread(target=cleanup.close, daemon=True).start()
        return ClusterResult(name, None, f"It gave no whole answer in {timeout:g}s. --cluster-timeout allows longer.")

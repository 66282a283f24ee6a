"""Bare `olmconsole`: opens the console."""

import os
import sys
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace

from console.cli.manifests import load_desired_state
from console.cli.options import Options
from console.cli.wiring import new_session, open_source, session_on
from console.config.settings import load_settings
from console.config.theme import remembered_theme
from console.model.errors import CannotProceed
from console.session.session import Session

# The UI thread asks for the interpreter many times between a key and its redraw, and waits this long each time.
_SWITCH_INTERVAL = 0.0005
_EXIT_TIMEOUT = 3.0


def open_console(options: Options, filenames: Sequence[str] = ()) -> None:
    # Manifests may come from standard input, so they are read before the screen takes that for its keys.
    manifests = load_desired_state(filenames, options) if filenames else None
    has_terminal = _claim_terminal(piped="-" in (*options.paths, *filenames))
    # Before the screen starts, as a login plugin may need the terminal.
    session = _first_session(options)
    if not has_terminal:
        with closing(session):
            session.load()  # A cluster or file that cannot be read is the more useful thing to hear of.
        raise CannotProceed(
            "The console needs a terminal.", "Without one, use `olmconsole check` or `olmconsole tree`."
        )
    # A key is answered in two frames, the cursor's and the detail pane's. Textual reads this as it is imported.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    from widgets.app import ConsoleApp, Contexts

    def other_context(name: str) -> Session:
        # A token or an address that was given for the first cluster must not go to another.
        return new_session(replace(options, contexts=(name,), token=None, server=None, insecure=False))

    def names() -> list[str]:
        from console.kube.kubeconfig import contexts

        return contexts(options.kubeconfig)

    on_cluster = not (options.paths or options.demo or options.scenario)
    theme = remembered_theme() or load_settings(options.config).theme
    app = ConsoleApp(
        session,
        Contexts(names, other_context) if on_cluster else None,
        manifests=manifests,
        theme=theme,
        exit_on_failure=True,
    )
    sys.setswitchinterval(_SWITCH_INTERVAL)
    try:
        failure = app.run()
    finally:
        app.workspace.session.close()
    _exit_soon(2 if failure or app.return_code else 0)
    if failure:
        raise failure
    if app.return_code:
        sys.exit(2)


def _exit_soon(status: int) -> None:
    """Limit the time that exiting takes. Python joins every thread pool first, and one may wait for a dead server."""
    timer = threading.Timer(_EXIT_TIMEOUT, os._exit, [status])
    timer.daemon = True
    timer.start()


def _first_session(options: Options) -> Session:
    source = open_source(options)
    if options.paths:
        from console.sources.files.source import FileSource
        from console.timeline.replay import Replay

        if isinstance(source, FileSource) and source.is_recording:
            source = Replay(source, options.scope)
    return session_on(source, options)


def _claim_terminal(*, piped: bool) -> bool:
    if not (sys.stdout.isatty() and sys.stderr.isatty()):
        return False
    if piped:
        # The screen takes its keys from descriptor 0, so the piped input moves to another.
        sys.stdin = os.fdopen(os.dup(0))
        with suppress(OSError), open("/dev/tty", "rb") as keyboard:  # noqa: PTH123
            os.dup2(keyboard.fileno(), 0)
    return os.isatty(0)

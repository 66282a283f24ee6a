"""The options that make a suggested command act on the source that was checked.

A finding has one id on every cluster, so a bare `olmconsole fix ID` would act on whichever context is current.
"""

import re
import shlex
from contextlib import suppress

from console.cli.options import Options
from console.model.errors import CannotProceed
from console.model.masking import masked_text

_SUGGESTION = re.compile(r"olmconsole (?:fix|runs resume|runs undo) [a-z0-9-]+")


def pinned(words: str, source: str) -> str:
    """The text, with the options of `same_source` after each command that it suggests."""
    return _SUGGESTION.sub(lambda command: f"{command[0]} {source}".rstrip(), words)


def same_source(options: Options, cluster: str) -> str:
    """Quoted for a shell. A token is never repeated."""
    pairs: list[tuple[str, str | None]]
    if options.paths:
        pairs = [("--from", path) for path in options.paths]
    elif options.demo or options.scenario:
        return f"--scenario {options.scenario}" if options.scenario else "--demo"
    else:
        pairs = [
            ("--kubeconfig", options.kubeconfig),
            ("--context", cluster if _is_context(options, cluster) else None),
            ("--server", masked_text(options.server or "")),
            ("--as", options.as_user),
            *(("--as-group", group) for group in options.as_groups),
        ]
    words = [f"{flag} {shlex.quote(value)}" for flag, value in (*pairs, ("-n", options.scope)) if value]
    words += ['--token "$TOKEN"'] * bool(options.token) + ["--insecure-skip-tls-verify"] * options.insecure
    return " ".join(words)


def _is_context(options: Options, name: str) -> bool:
    from console.kube.kubeconfig import contexts

    with suppress(CannotProceed):
        return name in options.contexts or name in contexts(options.kubeconfig)
    return False

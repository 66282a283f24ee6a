"""The options that choose a source and a scope. As in kubectl, they work before or after the command."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import click

from console.cli.completion import complete_contexts
from console.demo.names import SCENARIOS

Decorated = TypeVar("Decorated", bound=Callable[..., Any])

_UNITS = {"ms": 0.001, "s": 1.0, "m": 60.0, "h": 3600.0}
_TERM = r"(\d{1,9}(?:\.\d+)?)(ms|s|m|h)"


@dataclass
class Options:
    paths: tuple[str, ...] = ()
    demo: bool = False
    scenario: str | None = None
    namespace: str | None = None
    all_namespaces: bool = False
    kubeconfig: str | None = None
    contexts: tuple[str, ...] = ()
    all_contexts: bool = False
    as_user: str | None = None
    as_groups: tuple[str, ...] = ()
    token: str | None = field(default=None, repr=False)
    server: str | None = None
    insecure: bool = False
    request_timeout: float | None = None
    readonly: bool = False
    config: str | None = None
    catalogs: tuple[str, ...] = ()
    offline: bool = False
    use_pull_secret: bool = False
    dry_run: bool = False
    yes: bool = False
    accept_data_loss: bool = False

    @property
    def is_fleet(self) -> bool:
        return self.all_contexts or len(set(self.contexts)) > 1

    @property
    def context(self) -> str | None:
        return next(iter(self.contexts), None)

    @property
    def scope(self) -> str | None:
        return None if self.all_namespaces else self.namespace or None


class Duration(click.ParamType[float]):
    """Seconds, from Go's notation (`90s`, `1h30m`) or a bare number of them."""

    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip()
        text += "s" if text[-1:].isdigit() and not re.search("[a-z]", text) else ""
        if not re.fullmatch(f"({_TERM})+", text):
            self.fail(f"{value!r} is not a duration such as 30s, 10m or 1h30m.", param, ctx)
        return sum(float(number) * _UNITS[unit] for number, unit in re.findall(_TERM, text))


def _remember(ctx: click.Context, param: click.Parameter, value: object) -> None:
    options, name = ctx.ensure_object(Options), str(param.name)
    if isinstance(value, tuple):
        setattr(options, name, getattr(options, name) + value)
    elif value is not None and value is not False:
        setattr(options, name, value)


def _debug(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted:
        from console.cli.debug import start_debug_log

        click.echo(f"Logging to {start_debug_log()}", err=True)


def _option(*names: str, **settings: Any) -> Callable[[Decorated], Decorated]:
    return click.option(*names, expose_value=False, callback=_remember, **settings)


def _together(*options: Callable[[Any], Any]) -> Callable[[Decorated], Decorated]:
    def add(command: Decorated) -> Decorated:
        for option in reversed(options):
            command = option(command)
        return command

    return add


# The command receives these through `pass_options`.
source_options = _together(
    _option(
        "--from",
        "paths",
        multiple=True,
        type=click.Path(allow_dash=True, readable=False),
        help="A must-gather, kubectl dump or recording; - is standard input. Repeatable.",
    ),
    _option("--demo", is_flag=True, help="Use the built-in simulated cluster."),
    _option(
        "--scenario",
        type=click.Choice(list(SCENARIOS)),
        metavar="NAME",
        help="The demo with one fault: a finding's code, or healthy.",
    ),
    _option("-n", "--namespace", metavar="NAME", help="Report on this namespace only."),
    _option("-A", "--all-namespaces", is_flag=True, help="Report on all namespaces (the default)."),
    _option("--kubeconfig", type=click.Path(readable=False), help="The kubeconfig file to use."),
    _option(
        "--context",
        "contexts",
        multiple=True,
        metavar="NAME",
        help="The kubeconfig context to use. check and list take several.",
        shell_complete=complete_contexts,
    ),
    _option("--all-contexts", is_flag=True, help="For check and list: every context in the kubeconfig."),
    _option("--as", "as_user", metavar="USER", help="Impersonate this user."),
    _option("--as-group", "as_groups", multiple=True, metavar="GROUP", help="Impersonate this group. Repeatable."),
    _option("--token", help="A bearer token for the API server."),
    _option("--server", metavar="URL", help="The API server's address."),
    _option("--insecure-skip-tls-verify", "insecure", is_flag=True, help="Do not check the server's certificate."),
    _option("--request-timeout", type=Duration(), help="How long to wait for one request."),
    _option("--readonly", is_flag=True, help="Let no request that writes be sent."),
    _option("--offline", is_flag=True, help="Contact no image registry."),
    _option("--use-pull-secret", is_flag=True, help="Log in to image registries with the cluster's pull secret."),
    _option("--config", type=click.Path(readable=False), help="The config file, with its silences."),
    click.option(
        "--debug", is_flag=True, expose_value=False, callback=_debug, help="Log requests and errors to a file."
    ),
)
pass_options = click.make_pass_decorator(Options, ensure=True)

consent_options = _together(
    _option("--yes", "-y", is_flag=True, help="Confirm each plan and its questions, except those about losing data."),
    _option("--accept-data-loss", is_flag=True, help="With --yes: also confirm a plan that says it may lose data."),
)


def catalog_option(help: str = "Use this catalog in place of the cluster's.") -> Callable[[Any], Any]:
    return _option(
        "--catalog", "catalogs", multiple=True, metavar="[SOURCE=]PATH|docker://IMAGE", help=f"{help} Repeatable."
    )


def plan_options(dry_run: str = "Print the plan as kubectl commands, and write nothing.") -> Callable[[Any], Any]:
    return _together(
        _option("--dry-run", is_flag=True, help=dry_run),
        catalog_option("With --dry-run: use this catalog in place of the cluster's."),
        consent_options,
    )


gate_options = _together(
    click.option(
        "--stable-for",
        type=Duration(),
        default="30s",
        show_default=True,
        help="How long a new version must stay healthy.",
    ),
    click.option("--ignore-blockers", is_flag=True, help="Approve a plan even if it is predicted to fail."),
)
fleet_options = _together(
    click.option(
        "--parallel", type=click.IntRange(1), default=8, show_default=True, help="In a fleet, clusters to read at once."
    ),
    click.option(
        "--cluster-timeout", type=Duration(), default="45s", show_default=True, help="In a fleet, the time for each."
    ),
)

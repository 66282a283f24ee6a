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
    verbose: bool = False
    dry_run: bool = False
    script: bool = False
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
    """Parses a Go duration (`90s`, `1h30m`), or a plain number, into seconds."""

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


def _script(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted:
        options = ctx.ensure_object(Options)
        options.script = options.dry_run = True


class _GlobalOption(click.Option):
    """An option that every command accepts, and that only the top-level help lists."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        return None if ctx.parent else super().get_help_record(ctx)


def _debug(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted:
        from console.cli.debug import start_debug_log

        click.echo(f"Logging to {start_debug_log()}", err=True)


def _option(*names: str, **settings: Any) -> Callable[[Decorated], Decorated]:
    return click.option(*names, expose_value=False, callback=_remember, **settings)


def _global_option(*names: str, **settings: Any) -> Callable[[Decorated], Decorated]:
    return _option(*names, cls=_GlobalOption, **settings)


def _together(*options: Callable[[Any], Any]) -> Callable[[Decorated], Decorated]:
    def add(command: Decorated) -> Decorated:
        for option in reversed(options):
            command = option(command)
        return command

    return add


# The command receives these through `pass_options`.
source_options = _together(
    _option("-n", "--namespace", metavar="NAME", help="Use only this namespace."),
    _global_option("-A", "--all-namespaces", is_flag=True, help="Use all namespaces. This is the default."),
    _option(
        "--context",
        "contexts",
        multiple=True,
        metavar="NAME",
        help="The kubeconfig context to use.",
        shell_complete=complete_contexts,
    ),
    _global_option("--all-contexts", is_flag=True, help="Use every context in the kubeconfig, with check or list."),
    _option(
        "--from",
        "paths",
        multiple=True,
        type=click.Path(allow_dash=True, readable=False),
        help="Read a must-gather, a kubectl dump or a recording instead of a cluster. Use - for standard input. "
        "Can be repeated.",
    ),
    _global_option("--demo", is_flag=True, help="Use a built-in simulated cluster."),
    _global_option(
        "--scenario",
        type=click.Choice(list(SCENARIOS)),
        metavar="NAME",
        help="Use the simulated cluster with one fault. NAME is a finding code, 'upgrades' or 'healthy'.",
    ),
    _option("-v", "--verbose", is_flag=True, help="Show the details that plans and timelines leave out by default."),
    _global_option("--readonly", is_flag=True, help="Never send a request that changes the cluster."),
    _global_option("--offline", is_flag=True, help="Do not contact any image registry."),
    _global_option(
        "--use-pull-secret", is_flag=True, help="Log in to image registries with the cluster's pull secret."
    ),
    _global_option("--kubeconfig", type=click.Path(readable=False), help="The kubeconfig file to use."),
    _global_option("--as", "as_user", metavar="USER", help="Impersonate this user."),
    _global_option(
        "--as-group", "as_groups", multiple=True, metavar="GROUP", help="Impersonate this group. Can be repeated."
    ),
    _global_option("--token", help="The bearer token for the API server."),
    _global_option("--server", metavar="URL", help="The address of the API server."),
    _global_option(
        "--insecure-skip-tls-verify", "insecure", is_flag=True, help="Do not verify the API server's certificate."
    ),
    _global_option("--request-timeout", type=Duration(), help="How long to wait for one request, such as 30s."),
    _global_option(
        "--config", type=click.Path(readable=False), help="The olmconsole config file, which can silence findings."
    ),
    click.option(
        "--debug",
        cls=_GlobalOption,
        is_flag=True,
        expose_value=False,
        callback=_debug,
        help="Log requests and errors to a file.",
    ),
)
pass_options = click.make_pass_decorator(Options, ensure=True)

consent_options = _together(
    _option(
        "--yes", "-y", is_flag=True, help="Do not ask for confirmation. A plan that may lose data is still refused."
    ),
    _option("--accept-data-loss", is_flag=True, help="With --yes, also run a plan that may lose data."),
)


def output_option(*formats: str, help: str = "The output format.") -> Callable[[Any], Any]:
    """Return the option -o. Its default is text."""
    return click.option("-o", "--output", type=click.Choice(formats), default="text", show_default=True, help=help)


def catalog_option(help: str = "Use this catalog instead of the cluster's.") -> Callable[[Any], Any]:
    return _option(
        "--catalog",
        "catalogs",
        multiple=True,
        metavar="[SOURCE=]CATALOG",
        help=f"{help} CATALOG is a path or docker://IMAGE, and SOURCE is the CatalogSource that it stands in for. "
        "Can be repeated.",
    )


def plan_options(
    dry_run: str = "Show the plan and change nothing. If the output is redirected, this is the same as --script.",
) -> Callable[[Any], Any]:
    return _together(
        _option("--dry-run", is_flag=True, help=dry_run),
        click.option(
            "--script",
            is_flag=True,
            expose_value=False,
            callback=_script,
            help="Print the plan as a shell script of kubectl commands, and change nothing.",
        ),
        catalog_option("With --dry-run, use this catalog instead of the cluster's."),
        consent_options,
    )


preview_options = _together(
    _option("--dry-run", is_flag=True, help="Show the plan and change nothing."),
    catalog_option("With --dry-run, use this catalog instead of the cluster's."),
    consent_options,
)


def check_preview_format(options: Options, output: str) -> None:
    if output != "text" and options.script:
        raise click.UsageError("-o and --script cannot be used together.")
    if output != "text" and not options.dry_run:
        raise click.UsageError("-o sets the format of the preview, so add --dry-run.")


gate_options = _together(
    click.option(
        "--stable-for",
        type=Duration(),
        default="30s",
        show_default=True,
        help="How long a new version must stay healthy before it counts as working.",
    ),
    click.option("--ignore-blockers", is_flag=True, help="Approve an InstallPlan even if it is predicted to fail."),
)
batch_options = _together(
    click.option(
        "--parallel",
        type=click.IntRange(1),
        metavar="N",
        default=4,
        show_default=True,
        help="With several operators, how many independent namespaces to change at once.",
    ),
    click.option(
        "--rollback-on-failure",
        is_flag=True,
        help="With several operators, roll back one whose new version fails, without asking.",
    ),
)
fleet_options = _together(
    click.option(
        "--parallel",
        type=click.IntRange(1),
        metavar="N",
        default=8,
        show_default=True,
        help="With several clusters, how many to read at once.",
    ),
    click.option(
        "--cluster-timeout",
        type=Duration(),
        default="45s",
        show_default=True,
        help="With several clusters, how long to wait for each one.",
    ),
)

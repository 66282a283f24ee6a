import click

from console.cli.options import Options, pass_options, source_options


def _address(ctx: click.Context, param: click.Parameter, value: str) -> tuple[str, int]:
    host, _, port = value.rpartition(":")
    if not (port.isdecimal() and len(port) < 6 and int(port) < 2**16):
        raise click.BadParameter(f"{value!r} is not HOST:PORT, such as 0.0.0.0:9464.")
    return host.strip("[]") or "127.0.0.1", int(port)


@click.command()
@click.option(
    "--listen",
    default="127.0.0.1:9464",
    show_default=True,
    metavar="HOST:PORT",
    callback=_address,
    help="The address to serve metrics on. The default host is 127.0.0.1.",
)
@source_options
@pass_options
def export(options: Options, listen: tuple[str, int]) -> None:
    """Serve the findings as Prometheus metrics.

    This watches the cluster until it is stopped, and never changes it.
    """
    from contextlib import closing
    from dataclasses import replace

    from prometheus_client import start_http_server

    from console.cli.terminal import until_stopped
    from console.cli.wiring import new_session
    from console.model.errors import CannotProceed
    from console.model.text import one_line
    from console.reports.change_log import change_log
    from console.reports.prometheus_report import Metrics
    from console.reports.results import ClusterResult

    with until_stopped(), closing(new_session(replace(options, readonly=True, offline=True))) as session:
        metrics = Metrics(lambda: [ClusterResult((snapshot := session.snapshot()).source.name, snapshot)])
        host, port = listen
        try:
            server, _ = start_http_server(port, host, metrics.registry)
        except (OSError, UnicodeError) as error:
            raise CannotProceed(
                f"Cannot listen on {host}:{port}: {error}.", "Choose another address with --listen."
            ) from None
        with server:
            click.echo(f"Serving http://{f'[{host}]' if ':' in host else host}:{server.server_port}/metrics", err=True)
            try:
                session.load()
                for line in change_log(session.snapshots()):
                    click.echo(one_line(line), err=True)
            finally:
                server.shutdown()

import click

from console.cli.manifests import filename_option, load_desired_state
from console.cli.options import Options, catalog_option, fleet_options, output_option, pass_options, source_options


@click.command()
@filename_option()
@output_option("text", "json", "markdown")
@click.option(
    "--fail-on",
    type=click.Choice(["blocked", "drift"]),
    default="blocked",
    show_default=True,
    help="Exit with 1 if apply could not get there, or if anything differs from the manifests.",
)
@catalog_option()
@fleet_options
@source_options
@pass_options
def plan(
    options: Options, filenames: tuple[str, ...], output: str, fail_on: str, parallel: int, cluster_timeout: float
) -> None:
    """Show what it takes to bring the operators to the versions in your manifests.

    The manifests are Namespaces, OperatorGroups, Subscriptions and ClusterExtensions. A Subscription's startingCSV is
    the version that you want. Without one, it is the head of the channel. This command changes nothing.

    \b
    Examples:
      olmconsole plan -f operators/
      kustomize build overlays/prod | olmconsole plan -f - -o markdown
    """
    from console.cli.planning import plan_each, plan_status, print_plans
    from console.operations.goals import HealthGate

    results = plan_each(options, load_desired_state(filenames, options), HealthGate(), parallel, cluster_timeout)
    print_plans(results, output, verbose=options.verbose)
    raise SystemExit(plan_status(results, fail_on))

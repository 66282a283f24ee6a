from typing import TYPE_CHECKING

import click

from console.cli.manifests import filename_option, load_desired_state
from console.cli.options import Options, catalog_option, fleet_options, output_option, pass_options, source_options
from console.cli.release_option import openshift_option

if TYPE_CHECKING:
    from console.analysis.openshift import Minor


@click.command()
@filename_option(required=False)
@openshift_option("Plan for an upgrade of the cluster to this release of OpenShift, instead of for manifests.")
@output_option(
    "text", "json", "markdown", "imageset", help="The output format. imageset is a configuration for oc-mirror v2."
)
@click.option(
    "--fail-on",
    type=click.Choice(["blocked", "drift"]),
    default="blocked",
    show_default=True,
    help="When to exit with 1: if apply could not reach the manifests (blocked), or if anything differs from them "
    "(drift).",
)
@catalog_option("Use this catalog instead of the cluster's. With --openshift, {release} in it stands for each release.")
@fleet_options
@source_options
@pass_options
def plan(
    options: Options,
    filenames: tuple[str, ...],
    release: "Minor | None",
    output: str,
    fail_on: str,
    parallel: int,
    cluster_timeout: float,
) -> None:
    """Show what your manifests or a cluster upgrade need.

    The manifests are Namespaces, OperatorGroups, Subscriptions and ClusterExtensions. A Subscription's startingCSV is
    the version that you want. Without one, it is the head of the channel. This command changes nothing.

    With --openshift, it lists the operators that must move on each release up to that one. Several --context, or
    several --from that each have a ClusterVersion, are planned as a fleet.

    \b
    Examples:
      olmconsole plan -f operators/
      kustomize build overlays/prod | olmconsole plan -f - -o markdown
      olmconsole plan --openshift 4.18
      olmconsole plan --openshift 4.18 -o imageset > imageset.yaml
    """
    if bool(filenames) == bool(release):
        raise click.UsageError("Give either -f PATH or --openshift RELEASE.")
    if release:
        from console.cli.openshift import plan_openshift

        raise SystemExit(plan_openshift(options, release, output, fail_on, parallel, cluster_timeout))
    from console.cli.plan_manifests import plan_manifests

    desired = load_desired_state(filenames, options)
    raise SystemExit(plan_manifests(options, desired, output, fail_on, parallel, cluster_timeout))

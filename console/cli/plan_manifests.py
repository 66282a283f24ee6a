"""`plan -f`: the plan for some manifests, held against a mirror or written as a mirror's configuration."""

from console.cli.given_catalogs import catalog_argument
from console.cli.options import Options
from console.cli.planning import plan_each, plan_one, plan_status, print_image_set, print_plans
from console.cli.wiring import open_images
from console.desired.mirroring import ManifestNeeds, image_set_for_manifests, manifest_needs, with_mirror_problems
from console.desired.plan import ClusterPlan
from console.desired.state import DesiredState
from console.model.errors import CannotProceed
from console.model.text import listing
from console.operations.goals import HealthGate
from console.operations.operations import Operations
from console.session.fresh import FreshView


def plan_manifests(
    options: Options, desired: DesiredState, output: str, fail_on: str, parallel: int, timeout: float
) -> int:
    """Print the plan, and return the exit status."""
    if output == "imageset":
        return _plan_mirror(options, desired, fail_on, parallel, timeout)
    results = plan_each(options, desired, HealthGate(), parallel, timeout, _plan_and_check_mirror)
    changes = [change for result in results if result.plan for change in result.plan.operators]
    if missing := [change.unknown for change in changes if change.version_missing]:
        # There is no plan for such manifests, but the error has all else that a mirror lacks.
        blockers = (f"{change.key.path}: {blocker}" for change in changes for blocker in change.blockers)
        raise CannotProceed("\n".join(dict.fromkeys((*missing, *blockers))))
    print_plans(results, output, verbose=options.verbose)
    return plan_status(results, fail_on)


def _plan_and_check_mirror(
    operations: Operations, desired: DesiredState, options: Options, gate: HealthGate
) -> ClusterPlan:
    plan = plan_one(operations, desired, options, gate)
    if not options.catalogs or options.demo or options.scenario:
        return plan
    return with_mirror_problems(plan, open_images(options, operations.session.source.dynamic))


def _plan_mirror(options: Options, desired: DesiredState, fail_on: str, parallel: int, timeout: float) -> int:
    fleet, arguments = list[ManifestNeeds](), [catalog_argument(argument) for argument in options.catalogs]

    def plan_needs(operations: Operations, desired: DesiredState, options: Options, gate: HealthGate) -> ClusterPlan:
        operations.session.open_images = None  # The images are not in the mirror yet.
        plan = plan_one(operations, desired, options, gate)
        if unknown := dict.fromkeys(
            f"{change.key.path}: {change.unknown}" for change in plan.operators if change.unknown
        ):
            raise CannotProceed(
                "The plan is not complete, so the ImageSetConfiguration would be wrong.", "\n".join(unknown)
            )
        fleet.append(manifest_needs(FreshView(operations.session).partial, desired, plan, arguments))
        return plan

    results = plan_each(options, desired, HealthGate(), parallel, timeout, plan_needs)
    if errors := [f"{name}: {error}" for name, _, error in results if error]:
        raise CannotProceed(
            "Not every cluster was planned, so the ImageSetConfiguration would be wrong.", "\n".join(errors)
        )
    changes = [change for needs in fleet for change in needs.plan.operators]
    notices = [f"Blocked: {change.key.path}: {blocker}" for change in changes for blocker in change.blockers]
    mirrored = {entry.package.name for needs in fleet for entry in needs.entries}
    if left_out := sorted({found.package for needs in fleet for found in needs.plan.unlisted} - mirrored):
        notices.append(
            f"These packages are installed, but are not in the manifests or the mirror: {listing(left_out, 20)}."
        )
    print_image_set(image_set_for_manifests(fleet), list(dict.fromkeys(notices)))
    return plan_status(results, fail_on)

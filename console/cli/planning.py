"""Makes and prints the plan for a desired state, on one cluster or on each cluster of a fleet."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

import click

from console.cli.fleet import fleet_contexts, in_parallel
from console.cli.options import Options
from console.cli.terminal import StatusLine, show_lines, warn
from console.cli.wiring import loaded_session, new_session
from console.desired.plan import Action, ClusterPlan
from console.desired.planner import plan_cluster
from console.desired.state import DesiredState
from console.engine.documents import to_yaml
from console.mirror.image_set import ImageSet
from console.model.errors import CannotProceed
from console.model.manifests import InvalidManifest
from console.model.text import count
from console.operations.goals import HealthGate
from console.operations.operations import Operations
from console.reports.desired_documents import PlanResult, plans_json, plans_markdown, plans_text
from console.reports.json_report import dumps
from console.reports.results import ClusterResult

PlanWith = Callable[[Operations, DesiredState, Options, HealthGate], ClusterPlan]


def plan_one(operations: Operations, desired: DesiredState, options: Options, gate: HealthGate) -> ClusterPlan:
    for notice in operations.session.snapshot().notices:
        warn(notice)
    with StatusLine("Planning") as status:
        return plan_cluster(operations, desired, gate, status.update, scope=options.scope)


def plan_each(
    options: Options,
    desired: DesiredState,
    gate: HealthGate,
    parallel: int,
    timeout: float,
    plan_with: PlanWith = plan_one,
) -> list[PlanResult]:
    """Raises InvalidManifest if a cluster's catalog lacks a version. Any other failure is that cluster's result."""
    if not options.is_fleet:
        with loaded_session(options, follow=False) as session:
            plan = plan_with(Operations(session), desired, options, gate)
        return [PlanResult(plan.source.name, plan)]
    names, plans, invalid = fleet_contexts(options), dict[str, ClusterPlan](), dict[str, InvalidManifest]()

    def read(name: str, cleanup: ExitStack) -> ClusterResult:
        session = cleanup.enter_context(closing(new_session(on_context(options, name), follow=False)))
        session.load()
        try:
            plans[name] = plan_with(Operations(session), desired, options, gate)
        except InvalidManifest as error:
            invalid[name] = InvalidManifest(f"{error.message} (On cluster {name}.)", error.hint)
        return ClusterResult(name, None)

    with StatusLine(f"Planning for {count(len(names), 'cluster')}"):
        results = in_parallel(names, read, parallel, timeout)
    if errors := [invalid[name] for name in names if name in invalid]:
        raise errors[0]
    return [PlanResult(name, None if error else plans[name], error) for name, _, error in results]


def on_context(options: Options, name: str) -> Options:
    return replace(options, contexts=(name,), all_contexts=False)


def print_plans(results: Sequence[PlanResult], output: str, *, verbose: bool) -> None:
    if output == "json":
        click.echo(dumps(plans_json(results)))
    elif output == "markdown":
        click.echo(plans_markdown(results), nl=False)
    else:
        show_lines(plans_text(results, verbose=verbose))


def print_image_set(image_set: ImageSet, notices: Sequence[str]) -> None:
    if not image_set.filters:
        raise CannotProceed("The plan has no operator to mirror.", "\n".join(notices))
    for notice in notices:
        warn(notice)
    click.echo(to_yaml(image_set.document()), nl=False)


def plan_status(results: Sequence[PlanResult], fail_on: str = "blocked") -> int:
    """Returns 1 if an operator is blocked, or differs with `drift`. Otherwise 2 if a plan is not complete."""
    changes = [change for result in results if result.plan for change in result.plan.operators]
    known = [change for change in changes if not change.unknown]
    if any(change.action is Action.BLOCKED for change in known):
        return 1
    if fail_on == "drift" and any(change.action not in (Action.NONE, Action.BLOCKED) for change in changes):
        return 1
    return 2 if len(known) < len(changes) or any(result.plan is None for result in results) else 0

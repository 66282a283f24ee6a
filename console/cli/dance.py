import click

from console.cli.options import Options, pass_options, source_options


@click.command()
@click.argument("subscription")
@click.option("--dry-run", is_flag=True, help="Print the plan as kubectl commands, and write nothing.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing: say yes to the plan and to its questions.")
@source_options
@pass_options
def dance(options: Options, subscription: str, dry_run: bool, yes: bool) -> None:
    """Reinstall an operator at its version, keeping its pods, rights and webhooks. Needs -n."""
    from console.analysis.timeouts import RACE
    from console.cli.repairing import carry_out, repair_session
    from console.model import kinds
    from console.model.errors import CannotProceed
    from console.model.subscription import Subscription
    from console.model.text import listing
    from console.remedies.engine.repairs import Repairs

    if not options.scope:
        raise click.UsageError("Give the Subscription's namespace with -n.")
    key = kinds.Key(kinds.SUBSCRIPTION, options.scope, subscription)
    with repair_session(options, dry_run=dry_run) as session:
        session.settled_snapshot(RACE + 1)
        with session.reading() as view:
            present = [each.name for each in view.all(Subscription, key.namespace)]
        repairs = Repairs(session)
        if subscription not in present:
            resumable = (each.id for each in repairs.unfinished() if each.plan.subject == key)
            run = next(resumable, "")
            hint = f"Run {run} on it is unfinished: olmconsole runs resume {run}" if run else ""
            raise CannotProceed(f"There is no {key}.", hint or f"{key.namespace} has {listing(present) or 'none'}.")
        raise SystemExit(carry_out(repairs.propose_dance(key), repairs, options, dry_run=dry_run, yes=yes))

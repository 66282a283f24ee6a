"""The sentences about a preview that every format shares."""

from itertools import takewhile

from console.engine.proposal import Proposal
from console.model.text import count, listing, one_line
from console.preview.result import Blocker, Difference, HopPreview, OperatorPreview, Preview, Unchecked


def subject(preview: Preview) -> str:
    if preview.plan and not preview.later_hops:
        return str(preview.plan.key)
    return f"the upgrade of {preview.operators[0].subscription}"


def hop_label(preview: Preview, number: int) -> str:
    return f"Hop {number} of {len(preview.hops)}: " if preview.later_hops else ""


def hop_symbol(hop: HopPreview) -> str:
    if hop.blockers:
        return "✖"
    return "?" if not hop.was_read else "▲" if any(operator.risks for operator in hop.operators) else "✔"


def numbered_blockers(preview: Preview) -> list[tuple[int, Blocker]]:
    return [(number, blocker) for number, hop in enumerate(preview.hops, 1) for blocker in hop.blockers]


def title(operator: OperatorPreview) -> str:
    new = operator.new_version or operator.new_csv
    if not operator.old_csv:
        return f"{operator.new_csv}: first install" + (", as a dependency" if operator.subscription is None else "")
    name = operator.subscription.name if operator.subscription else operator.new_csv
    return f"{name}: {operator.old_version or operator.old_csv} → {new}"


def shared_plan_note(preview: Preview) -> str:
    others = [operator.new_csv for operator in preview.operators[1:]]
    if held := [operator.new_csv for operator in preview.held_back]:
        return f"OLM's InstallPlan also installs {listing(held, most=20)}. This upgrade removes that from the plan."
    return f"Approving this InstallPlan also installs {listing(others, most=20)}." if others and preview.plan else ""


def unchecked(preview: Preview) -> list[Unchecked]:
    items = [item for hop in preview.hops for operator in hop.operators for item in operator.unchecked]
    rest = Unchecked(f"Every hop after {preview.hops[-1].operators[0].new_csv}", preview.rest_unknown)
    return [rest, *items] if preview.rest_unknown else items


def not_checked(preview: Preview) -> list[str]:
    """Return a line for each reason, with all that was not checked for that reason."""
    subjects: dict[str, dict[str, None]] = {}
    for item in unchecked(preview):
        subjects.setdefault(item.reason, {})[item.subject] = None
    return [f"{'; '.join(named)}. {reason}" for reason, named in subjects.items()]


def verdict(preview: Preview) -> str:
    total = len(preview.hops)
    if preview.fails:
        failing = [str(number) for number, hop in enumerate(preview.hops, 1) if hop.blockers]
        which = (
            f"Hop {listing(failing)} of {total} is" if len(failing) == 1 else f"Hops {listing(failing)} of {total} are"
        )
        alone = "This plan is" if preview.plan else "This hop is"
        return (
            f"✖ {which if preview.later_hops else alone} predicted to fail: {count(len(preview.blockers), 'blocker')}."
        )
    if not preview.hops[0].was_read:
        return "? The result cannot be predicted, because the bundle could not be read."
    if not preview.bundles_read:
        last = list(takewhile(lambda hop: hop.was_read, preview.hops))[-1].operators[0].new_csv
        return f"? No failure is predicted up to {last}. The hops after it could not be previewed."
    hops = f", on a route of {total} hops" if total > 1 else ""
    return f"✔ No failure is predicted in what could be checked{hops}."


def run_verdict(proposal: Proposal) -> str:
    """Say what the same command would do without --dry-run. It follows a preview, so it repeats no blocker."""
    blockers = proposal.preview.blockers if proposal.preview else []
    if proposal.no_install_plan:
        return f"The run could not begin yet: {proposal.refusal}"
    if proposal.refused:
        refusal = proposal.refusal
        for blocker in blockers:
            commands = "; or: ".join(command.render(proposal.source) for command in blocker.commands)
            for shown in filter(None, (blocker.message, blocker.workaround, commands)):
                refusal = refusal.replace(f" {shown}", "")
        return f"The run would be refused: {refusal}"
    avoided = sum(blocker.automatic is not None for blocker in blockers)
    workaround = f", with the workaround for {count(avoided, 'blocker')}" if avoided else ""
    questions = f" It would first ask: {' '.join(proposal.questions)}" if proposal.questions else ""
    return f"The run would go ahead{workaround}.{questions}"


def diff_line(difference: Difference) -> str:
    return f"{difference.sign} {one_line(difference.text)}"

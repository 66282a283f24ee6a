"""A preview as JSON, for scripts, and as Markdown, for a change request. In the JSON: add, never rename."""

from collections.abc import Iterator
from itertools import groupby

from console.engine.proposal import Proposal
from console.model.events import SourceInfo
from console.model.fields import Json
from console.model.kinds import Key
from console.model.masking import masked_text
from console.preview.result import HopPreview, OperatorPreview, Preview
from console.reports.json_report import SCHEMA_VERSION
from console.reports.markdown import bullets, escaped, fenced
from console.reports.preview_text import diff_line, hop_label, not_checked, shared_plan_note, subject, title, verdict

_OF_A_HOP = ("changes", "blockers", "risks", "notChecked")
_CHANGES = {"+": "added", "-": "removed", "~": "changed", "!": "overwritten"}


def preview_json(proposal: Proposal | None, source: SourceInfo) -> Json:
    """Return the preview's JSON. `proposal` is None for an operator that has nothing to upgrade to."""
    preview = proposal.preview if proposal else None
    operators = (*preview.operators, *preview.held_back) if preview else ()
    plan = preview.plan if preview else None
    known = preview is None or preview.fails or preview.bundles_read
    return {
        "schemaVersion": SCHEMA_VERSION,
        "source": {"type": source.type, "name": source.name},
        "plan": plan and _object(plan.key) | {"uid": plan.uid or None},
        "predictsFailure": bool(preview and preview.fails) if known else None,
        "operators": [
            _operator(operator, source) | {"heldBack": bool(preview and operator in preview.held_back)}
            for operator in operators
        ],
        "hops": [hop_json(hop, source) for hop in preview.hops] if preview else [],
        "laterHopsUnknown": (preview and preview.rest_unknown) or None,
        "run": proposal and _run(proposal),
    }


def hop_json(hop: HopPreview, source: SourceInfo) -> Json:
    """Return a hop's JSON, including the changes, blockers and risks of its dependencies."""
    own, *others = (_operator(operator, source) for operator in hop.operators)
    lists = {name: [item for part in (own, *others) for item in part[name]] for name in _OF_A_HOP}
    return {
        "from": own["from"],
        "to": own["to"],
        "alsoInstalls": [other["to"] for other in others],
        "previewed": hop.was_read,
    } | lists


def _run(proposal: Proposal) -> Json:
    steps = proposal.plan.steps if proposal.plan and not proposal.refused else ()
    return {
        "refusal": masked_text(proposal.refusal) or None,
        "questions": proposal.questions,
        "steps": [step.headline() for step in steps],
    }


def _object(key: Key) -> Json:
    return {"kind": key.kind, "namespace": key.namespace or None, "name": key.name}


def _operator(operator: OperatorPreview, source: SourceInfo) -> Json:
    return {
        "subscription": operator.subscription.name if operator.subscription else None,
        "from": {"csv": operator.old_csv, "version": operator.old_version or None} if operator.old_csv else None,
        "to": {"csv": operator.new_csv, "version": operator.new_version or None},
        "bundleRead": operator.bundle_read,
        "changes": [
            {"section": difference.section.value, "change": _CHANGES[difference.sign], "text": difference.text}
            for difference in operator.differences
        ],
        "blockers": [
            {
                "kind": blocker.kind.value,
                "object": _object(blocker.object),
                "message": blocker.message,
                "workaround": blocker.workaround,
                "commands": [command.render(source) for command in blocker.commands],
                "automatic": blocker.automatic is not None,
            }
            for blocker in operator.blockers
        ],
        "risks": [risk.message for risk in operator.risks],
        "notChecked": [{"subject": item.subject, "reason": item.reason} for item in operator.unchecked],
    }


def preview_markdown(preview: Preview, source: SourceInfo) -> str:
    return "\n\n".join(filter(None, _blocks(preview, source))) + "\n"


def _blocks(preview: Preview, source: SourceInfo) -> Iterator[str]:
    yield f"# {escaped(f'Preview of {subject(preview)} on {source.name}')}"
    yield f"**{escaped(verdict(preview))}**"
    yield escaped(shared_plan_note(preview))
    for number, operator in ((n, operator) for n, hop in enumerate(preview.hops, 1) for operator in hop.operators):
        yield f"## {escaped(hop_label(preview, number) + title(operator))}"
        for blocker in operator.blockers:
            yield f"### Blocker: {blocker.kind}"
            yield from (escaped(blocker.message), escaped(blocker.workaround))
            if blocker.commands:
                yield fenced((command.render(source) for command in blocker.commands), "sh")
        if operator.risks:
            yield from ("### Risks", bullets(risk.message for risk in operator.risks))
        for section, differences in groupby(operator.differences, lambda difference: difference.section):
            yield from (f"### {section}", fenced(map(diff_line, differences), "diff"))
    yield from ("## Not checked", bullets(not_checked(preview)))

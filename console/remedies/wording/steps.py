"""A step's headline and diff, and what undo cannot give back. All of it is safe to print."""

from collections import Counter
from difflib import unified_diff

from console.model.fields import Json
from console.model.text import count, listing, one_line
from console.remedies.documents import to_yaml
from console.remedies.plan import Plan
from console.remedies.steps import (
    Adopt,
    Approve,
    Bulk,
    Create,
    Delete,
    Patch,
    Restart,
    SetEnv,
    Step,
    Subscribe,
    Wait,
    singles,
)
from console.remedies.wording.conditions import describe

_SHOWN = 40  # Of a bulk step's objects, or a wait's conditions.


def headline(step: Step) -> str:
    size = f" ({count(len(step.steps), 'object')})" if step.title and isinstance(step, Bulk) else ""
    return one_line(step.title + size or _headline(step))


def _headline(step: Step) -> str:
    match step:
        case Create():
            return f"Create {step.target.key}" + (" if it is absent" if step.if_absent or step.unless else "")
        case Patch():
            return f"Patch {'the status of ' if step.status else ''}{step.target.key}"
        case SetEnv():
            return f"Set {step.name} in {step.target.key}"
        case Delete():
            return f"Delete {step.target.key}" + (", keeping what it owns" if step.orphan else "")
        case Restart():
            return f"Restart the pods of {step.owner.key}"
        case Wait():
            return f"Wait for {step.why}"
        case Adopt():
            return f"Make {step.owner.get('name')} the owner of {step.target.key}"
        case Subscribe():
            pin = step.pin["spec"]["startingCSV"]
            if step.theirs_only:
                return f"Pin {step.target.key} to {pin} if it has been re-created"
            return f"Create {step.target.key}, pinned to {pin}"
        case Approve():
            return f"Approve the plan that reinstalls {listing(step.csvs.values())}"
        case Bulk(steps=(only,)):
            return _headline(only)
        case Bulk():
            verbs = Counter(type(each).__name__.lower() for each in step.steps)
            return listing(f"{verb} {count(number, 'object')}" for verb, number in verbs.items()).capitalize()


def diff(step: Step) -> list[str]:
    """Lines that begin with "+", "-" or a space."""
    match step:
        case Subscribe(theirs_only=True):
            return _changed({}, step.pin)
        case Create() | Subscribe():
            return _changed({}, step.document)
        case Patch():
            return _changed(_shown(step.before or {}), _shown(step.changes, keep_nulls=step.before is None))
        case SetEnv():
            before, after = (
                {name: {step.name: value} for name, value in values.items()} for values in (step.before, step.values)
            )
            return _changed({"containers": before}, {"containers": after})
        case Delete():
            uid = f", UID {step.target.uid}" if step.target.uid else ""
            return [one_line(f"-{step.target.key}{uid}")]
        case Restart():
            return [one_line(f"-Pods with {step.selector}")]
        case Adopt():
            return _changed({}, {"ownerReferences": [step.owner | {"uid": "(the live one)"}]})
        case Approve():
            return _changed({"spec": {"approved": False}}, {"spec": {"approved": True}})
        case Wait():
            return [f" {one_line(describe(each))}" for each in step.until[:_SHOWN]] + _more(len(step.until))
        case Bulk():
            shown = (line for each in step.steps[:_SHOWN] for line in (f" # {headline(each)}", *diff(each)))
            return [*shown, *_more(len(step.steps))]


def _more(total: int) -> list[str]:
    return [f" and {total - _SHOWN:,} more"] if total > _SHOWN else []


def _shown(changes: Json, *, keep_nulls: bool = False) -> Json:
    """An empty value stays, as it is what a component label has."""
    values = (
        (name, _shown(value, keep_nulls=keep_nulls) if isinstance(value, dict) else value)
        for name, value in changes.items()
    )
    return {name: value for name, value in values if keep_nulls or value not in (None, {})}


def _changed(before: Json, after: Json) -> list[str]:
    old, new = (to_yaml(each).splitlines() if each else [] for each in (before, after))
    return list(unified_diff(old, new, n=len(old), lineterm=""))[3:]


def irreversible(plan: Plan) -> list[str]:
    steps = [step for _, step in singles(plan.steps)]
    deleted = [step for step in steps if isinstance(step, Delete) and step.target.uid]
    lost = (
        ("The pods of {}, once restarted.", [step.owner for step in steps if isinstance(step, Restart)]),
        ("The pods of {}, which roll.", [step.target for step in steps if isinstance(step, SetEnv)]),
        ("The UID of {}.", [step.target for step in deleted if step.restorable]),
        ("{}, which only the backup keeps.", [step.target for step in deleted if not step.restorable]),
    )
    told = (words.format(listing(str(ref.key) for ref in refs)) for words, refs in lost if refs)
    return [one_line(line) for line in (*told, *plan.irreversible)]

"""The lines to change in Git after a run has changed an object that Argo CD, Flux or Helm applies from there."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from console.engine.documents import diff_lines, without_nulls
from console.engine.journal import Journal
from console.engine.steps import Create, Delete, Patch, Step, Subscribe
from console.engine.steps.delete_extension import DeleteExtension
from console.engine.steps.set_version import SetVersion
from console.model import kinds
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.managers import describe_managers, managers_of
from console.model.masking import masked
from console.session.session import Session


@dataclass
class _SpecChange:
    before: Json = field(default_factory=dict)
    after: Json = field(default_factory=dict)
    deleted: Json | None = None  # The object as it was, if the run has deleted it.
    is_gone: bool = False


def git_changes(journal: Journal, session: Session) -> Iterator[str]:
    """Yields a sentence and a diff for each object. They come from the journal, as GitOps may have reverted them."""
    if journal.unfinished or Fields(journal.plan.goal).at("manifest"):
        return  # What `apply` writes is in Git already.
    changes: dict[Key, _SpecChange] = defaultdict(_SpecChange)
    for _, step in (written for attempt in journal.attempts for written in attempt.written()):
        if (target := step.subject()) and target.key.kind in (kinds.SUBSCRIPTION, kinds.CLUSTER_EXTENSION):
            _note(changes[target.key], step)
    for key in (key for attempt in journal.forward for key in attempt.plan.operators if key.kind == kinds.SUBSCRIPTION):
        present, first = Fields(session.stored(key)), journal.plan.installed.get(key.path)
        if first and (installed := present.at("status").text("installedCSV")) not in ("", first):
            changes[key].before.setdefault("startingCSV", present.at("spec").text("startingCSV"))
            changes[key].after["startingCSV"] = installed
    for key, change in changes.items():
        document = change.deleted or session.stored(key) or {}
        if managers := describe_managers(manager for manager in managers_of(document) if manager.from_git):
            yield from _lines(key, managers, change)


def _note(change: _SpecChange, step: Step) -> None:
    step = step.lasting_patch if isinstance(step, SetVersion) else step
    if isinstance(step, Patch):
        change.before = Fields(step.before).at("spec").raw | change.before
        change.after |= Fields(step.changes).at("spec").raw
    elif isinstance(step, Delete | DeleteExtension):
        change.before = Fields(step.document).at("spec").raw | change.before
        change.deleted, change.is_gone = change.deleted or step.document, True
    elif isinstance(step, Create | Subscribe):
        change.after |= Fields(step.document).at("spec").raw
        change.is_gone = False


def _lines(key: Key, managers: str, change: _SpecChange) -> Iterator[str]:
    if change.is_gone:
        yield f"{key} is managed by {managers}. Remove its manifest from Git, or it will be created again."
        return
    before, after = without_nulls(change.before), without_nulls(change.after)
    if names := sorted(name for name in change.after if before.get(name) != after.get(name)):
        old, new = (masked({"spec": {name: spec[name] for name in names if name in spec}}) for spec in (before, after))
        yield f"{key} is managed by {managers}. Make this change to its spec in Git:"
        # A line's leading spaces would be lost in print, so one that is unchanged begins with a dot.
        yield from (f".{line[1:]}" if line[0] == " " else line for line in diff_lines(old, new) if line[1:2] == " ")

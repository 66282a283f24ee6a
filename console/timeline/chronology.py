"""A chronology for a post-mortem: this user's runs, other people's edits, OLM's installs, and the findings."""

import re
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from msgspec import structs

from console.engine.journal import Journal
from console.model import codes, kinds
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.model.masking import masked_text
from console.model.subscription import Subscription
from console.model.text import elided, listing
from console.operations.operations import Operations
from console.timeline.chronicle import MOST_MILESTONES, Chronicle
from console.timeline.installs import merge_quick_installs
from console.timeline.milestone import Milestone, fold_repeats
from console.timeline.runs import explains, run_milestones, run_objects, run_period

_LOOK_BACK = 3600.0
_LONGEST_TEXT = 400
_DIGEST = re.compile(r"(sha256:[0-9a-f]{12})[0-9a-f]{52}")


class Chronology(NamedTuple):
    start: float  # Of the recording or the watch. Without one it equals `end`.
    end: float
    milestones: Sequence[Milestone]
    hidden: int  # How many minor milestones were left out.
    notes: Sequence[str]  # What it could not know.


def chronology(
    chronicle: Chronicle, *, watched: bool, operator: str = "", look_back: float | None = None, verbose: bool = False
) -> Chronology:
    """Assemble what the chronicle has collected.

    `look_back` limits what is shown from before the first view. By default that is an hour, without the routine
    entries, or unlimited if nothing was watched. A finding's onset is shown however old it is.
    """
    session = chronicle.session
    snapshot = session.snapshot()
    with session.reading():
        chronicle.findings.update(session.diagnosis, snapshot.time)
        observed, findings = list(chronicle.milestones), list(chronicle.findings.milestones(chronicle.start))
        in_scope = _scope(chronicle, snapshot.namespace, operator)
    start = chronicle.start if watched else snapshot.time
    earliest = start - (look_back if look_back is not None else _LOOK_BACK if watched else inf)
    journals, notes = _journals(chronicle)
    journals = [run for run in journals if run.started <= snapshot.time and run_period(run)[1] >= earliest]
    routine_from = start if watched and look_back is None else -inf
    observed = [
        structs.replace(found, minor=True) if found.routine and found.time < routine_from else found
        for found in merge_quick_installs(observed)
        if found.time >= earliest and not (found.type == "edit" and any(explains(run, found) for run in journals))
    ]
    runs = (found for journal in reversed(journals) for found in run_milestones(journal))
    relevant = [found for found in (*runs, *observed, *findings) if in_scope(found)]
    major = [found for found in relevant if verbose or not found.minor]
    shown = [_shortened(found, verbose=verbose) for found in fold_repeats(major)]
    hidden = len(fold_repeats(found for found in relevant if found.minor and not verbose))
    return Chronology(start, snapshot.time, shown, hidden, [*_limits(chronicle), *notes])


def _shortened(milestone: Milestone, *, verbose: bool) -> Milestone:
    text = masked_text(milestone.text)
    return structs.replace(milestone, text=text if verbose else elided(_DIGEST.sub(r"\1…", text), _LONGEST_TEXT))


def _journals(chronicle: Chronicle) -> tuple[list[Journal], list[str]]:
    """Return this cluster's runs, and a note for each journal that cannot be read."""
    operations = Operations(chronicle.session)
    archive = operations.archive
    journals = archive.journals()
    notes = [f"Run {id} is left out, because its journal cannot be read." for id in archive.unreadable]
    if chronicle.session.source.cluster:
        return operations.journals(), notes
    # A context's name proves nothing. A user who may not list namespaces has only the UIDs of the operators' objects.
    uids = chronicle.uids - {""}
    ours = (run for run in journals if not uids.isdisjoint((run.opened.identity.uid, *run_objects(run).values())))
    return list(ours), notes


def _scope(chronicle: Chronicle, namespace: str | None, name: str) -> Callable[[Milestone], bool]:
    """Return a test for whether a milestone concerns the namespace or, with a `name`, that operator."""
    keys = _operator_keys(chronicle, namespace, name)
    namespaces = {key.namespace for key in keys if key.kind == kinds.SUBSCRIPTION} | {namespace}

    def concerns(key: Key) -> bool:
        if key.kind == kinds.NAMESPACE:
            return key.name in namespaces
        return key in keys or (key.namespace in namespaces and (not name or key.kind == kinds.OPERATOR_GROUP))

    def in_scope(milestone: Milestone) -> bool:
        if milestone.key is None or milestone.code == codes.OLM_STALLED:
            return True
        # Edits to a namespace without operators are of no interest.
        if namespace or name or (milestone.type == "edit" and milestone.key.kind == kinds.NAMESPACE):
            return any(map(concerns, (milestone.key, *milestone.related)))
        return True

    return in_scope


def _operator_keys(chronicle: Chronicle, namespace: str | None, name: str) -> set[Key]:
    """Return every object of the operators in scope, with their catalogs."""
    operators = [
        found
        for found in chronicle.operators.values()
        if namespace in (None, found.namespace if isinstance(found, Subscription) else found.install_namespace)
    ]
    if name:
        known = listing((found.key.path for found in operators), 10)
        operators = [found for found in operators if found.name == name] or [
            found for found in operators if found.package == name
        ]
        if not operators:
            raise CannotProceed(
                f"No Subscription, package or ClusterExtension named {name} was found.",
                known and f"These were found: {known}.",
            )
    catalogs = {found.catalog for found in operators if isinstance(found, Subscription)}
    return chronicle.relations.with_descendants([found.key for found in operators]) | catalogs


def _limits(chronicle: Chronicle) -> Iterator[str]:
    if not chronicle.has_field_managers:
        yield "The objects have no managedFields, so they do not say who made each edit."
    if len(chronicle.milestones) == MOST_MILESTONES:
        yield f"Only the last {MOST_MILESTONES:,} changes were kept."

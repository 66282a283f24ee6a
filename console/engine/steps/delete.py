from collections.abc import Iterable, Iterator
from typing import Self

from msgspec import structs

from console.engine import shell
from console.engine.conditions import Exists, Owned
from console.engine.dependents import FINALIZED, generated_by, generated_kinds, made_by_olm_for, owner_selector
from console.engine.documents import absence, is_deleting, owners_of, ref_of, restorable
from console.engine.permissions import access, accesses
from console.engine.secrets import may_hold_bundle
from console.engine.steps.context import Changed, StepContext, retry_on_conflict
from console.engine.steps.create import Create
from console.engine.steps.step import Applied, Irreversible, Step, StepType
from console.model import kinds, names
from console.model.cluster import Access, Cluster
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key
from console.model.operators import OperatorCondition
from console.model.parsing import key_of, parse_record
from console.model.record import Ref
from console.model.text import count, listing, one_line
from console.session.fresh import FreshView


class Delete(StepType, frozen=True):
    """Delete an object without cascade, and then its listed dependents by name. It returns once they are gone.

    The object's spec must be as planned, since undo restores that.
    """

    DELETES = True
    document: Json
    orphan: bool = False  # Keep even its ReplicaSets, pods and EndpointSlices.
    dependents: tuple[Ref, ...] = ()  # Each is deleted unless it has another owner by then.
    if_present: bool = False  # Otherwise a successor under the same name stops the run.
    restorable: bool = True  # False for what undo should leave to OLM, such as a Job or a failed plan.

    def with_dependents(self, view: FreshView, *others: Ref) -> Self:
        """With the objects that OLM made for it."""
        made = (record.ref for record in made_by_olm_for(self.target, view))
        return structs.replace(self, dependents=tuple(dict.fromkeys((*made, *others))))

    def with_condition(self, view: FreshView) -> Self:
        """For a CSV whose objects are kept. OLM does not let its OperatorCondition be orphaned, so that still goes."""
        conditions = view.as_collected.owned_by(OperatorCondition, self.target.key)
        made = (record.ref for found in conditions for record in (found, *made_by_olm_for(found.ref, view)))
        return structs.replace(self, dependents=tuple(made))

    @property
    def target(self) -> Ref:
        return ref_of(self.document)

    @property
    def deletes_original_csv(self) -> bool:
        return isinstance(csv := parse_record(self.document), Csv) and not csv.is_copy

    def subject(self) -> Ref:
        return self.target

    def required(self) -> Ref | None:
        return self.target if self.target.uid and not self.if_present else None

    def apply(self, context: StepContext) -> None:
        target = context.resolve(self.target)

        def attempt() -> None:
            document = context.cluster.get(target.key)
            if document is None or (ref_of(document) != target and (self.if_present or context.resumed)):
                return
            if ref_of(document) != target or not is_deleting(document):
                if fault := absence(target, document) or self.edited(document):
                    raise Changed(fault)
                if not self.orphan:
                    context.note_dependents(target, generated_by(target, context.cluster))
                if self.deletes_original_csv:
                    _orphan_when_olm_deletes(target.key, self.dependents, context)
                context.delete(target, document["metadata"]["resourceVersion"] if self.restorable else "")

        retry_on_conflict(target.key, attempt)
        context.wait_until_gone(target)
        for dependent in (*context.dependents.get(target.uid, ()), *self.dependents):
            _delete_orphan(dependent, {target.uid, *(listed.uid for listed in self.dependents)}, context)

    def edited(self, document: Json) -> str:
        planned, present = (
            Fields(version).at("metadata").number("generation") for version in (self.document, document)
        )
        return f"{self.target.key} was edited" if self.restorable and planned and planned != present else ""

    def dry_run(self, cluster: Cluster) -> bool:
        if self.target.uid:
            cluster.delete(self.target.key, uid=self.target.uid, propagation="Orphan", dry_run=True)
        return bool(self.target.uid)

    def inverse(self, applied: Applied) -> Iterator[Step]:
        if not Exists(self.target).unmet(applied.cluster):
            return
        if self.restorable:
            yield Create(restorable(self.document), if_absent=True, why="The run deleted this object.")
            return
        for dependent in applied.dependents:
            if (left := applied.cluster.get(dependent.key)) and not absence(dependent, left) and not owners_of(left):
                yield Delete(left, if_present=True, restorable=False, why=f"It belonged to {self.target.key}.")

    @property
    def deleted(self) -> list[Key]:
        return [self.target.key, *(dependent.key for dependent in self.dependents)]

    def overwrites(self) -> Iterable[Key]:
        unpacked_bundle = self.target.key.kind == kinds.CONFIG_MAP and may_hold_bundle(self.document)
        return self.deleted[1:] if unpacked_bundle else self.deleted

    def irreversible(self) -> Irreversible | None:
        if self.target.key not in self.overwrites():
            return None
        lost = (
            "{} is deleted if unused, and can then be restored only from the backup file."
            if self.unless
            else "{} can be restored only from the backup file."
        )
        words = "If restored, {} will have a new UID." if self.restorable else lost
        return Irreversible(words, self.target.key) if self.target.uid else None

    def forbidden(self) -> str:
        holds_data = any(key.kind in (kinds.CRD, kinds.NAMESPACE) or key.kind not in KINDS for key in self.deleted)
        return "deletes a CRD, a custom resource, a namespace or a volume" if holds_data else ""

    def permissions(self) -> Iterator[Access]:
        for key in self.deleted:
            yield from accesses(key, "get", "delete")
        for kind in self._generated_kinds():
            yield from accesses(Key(kind, self.target.key.namespace, ""), "get", "list", "delete")
        if self.deletes_original_csv:
            yield from (access("list", Key(kind, "", "")) for kind in FINALIZED)
            yield from (access("patch", key) for key in self.deleted if key.kind == kinds.OPERATOR_CONDITION)

    def _generated_kinds(self) -> list[str]:
        owners = () if self.orphan else self.deleted
        return list(dict.fromkeys(kind for owner in owners for kind in generated_kinds(owner.kind)))

    def describe(self) -> str:
        if self.orphan:
            return f"Delete {self.target.key}, but keep the objects that it owns"
        if self.dependents:
            return f"Delete {self.target.key} and {count(len(self.dependents), 'object')} that OLM created for it"
        generated = listing(f"{kind}s" for kind in self._generated_kinds())
        return f"Delete {self.target.key}" + (f" and its {generated}" if generated else "")

    def reason(self) -> str:
        named = listing((f"{key.kind} {key.name}" for key in self.deleted[1:]), len(self.dependents))
        return one_line(f"Also deletes {named}. {self.why}" if self.dependents else self.why)

    def diff(self) -> list[str]:
        lines = [f"-{ref.key}" + (f", UID {ref.uid}" if ref.uid else "") for ref in (self.target, *self.dependents)]
        if generated := self._generated_kinds():
            lines.append(f"-Their {listing(f'{kind}s' for kind in generated)}")
        if kinds.POD in generated:
            lines.append("-Objects that those Pods own, such as a leader lock")
        return [*map(one_line, lines), " Any other object that it owns is kept, without that owner reference"]

    def kubectl(self) -> str:
        key = self.target.key
        lines = [shell.orphan_when_deleted(FINALIZED, owner_selector(key))] if self.deletes_original_csv else []
        lines.append(shell.delete(key, [] if self.orphan else generated_kinds(key.kind)))
        for dependent in self.dependents:
            unowned = f"{Exists(dependent).kubectl()} && ! {Owned(dependent.key).kubectl()}"
            lines.append(shell.only_if(unowned, shell.delete(dependent.key, generated_kinds(dependent.key.kind))))
        commands = "\n".join(lines)
        return (
            shell.only_if(Exists(self.target).kubectl(), commands) if self.if_present and self.target.uid else commands
        )


def _delete_orphan(orphan: Ref, deleted: set[str], context: StepContext) -> None:
    """Delete a dependent, unless it has an owner outside `deleted`: it was shared, or has been adopted since."""

    def attempt() -> None:
        document = context.cluster.get(orphan.key)
        if (
            document
            and not absence(orphan, document)
            and {owner.get("uid") for owner in owners_of(document)} <= deleted
        ):
            context.note_dependents(orphan, generated_by(orphan, context.cluster))
            context.delete(ref_of(document), document["metadata"]["resourceVersion"])

    retry_on_conflict(orphan.key, attempt)
    if orphan.key.kind != kinds.POD and is_deleting(context.cluster.get(orphan.key) or {}):
        context.wait_until_gone(orphan)
    for dependent in context.dependents.get(orphan.uid, ()):
        _delete_orphan(dependent, deleted, context)


def _orphan_when_olm_deletes(csv: Key, dependents: Iterable[Ref], context: StepContext) -> None:
    """A CSV's cluster-scoped objects and its OperatorCondition go with cascade, unless they have this finalizer."""

    def changes_for(document: Json | None) -> Json | None:
        finalizers = Fields(document).at("metadata").texts("finalizers")
        if document is None or is_deleting(document) or names.ORPHAN_FINALIZER in finalizers:
            return None
        return {"metadata": {"finalizers": [*finalizers, names.ORPHAN_FINALIZER]}}

    for kind in FINALIZED:
        for document in context.cluster.list(kind, None, owner_selector(csv)):
            context.patch(key_of(document), changes_for)
    for condition in (dependent for dependent in dependents if dependent.key.kind == kinds.OPERATOR_CONDITION):
        context.patch(condition.key, changes_for)

"""What every step type implements. A step is safe to apply twice, which is what lets a run resume.

A target without a UID is the object that an earlier step of the same run created.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import ClassVar, NamedTuple

from msgspec import Struct

from console.engine import shell
from console.engine.conditions import PlanCondition, all_hold
from console.engine.documents import absence
from console.engine.steps.context import StepContext
from console.model.cluster import Access, Cluster
from console.model.fields import Json
from console.model.kinds import Key
from console.model.record import Ref
from console.model.text import one_line
from console.session.fresh import FreshView


class Applied(NamedTuple):
    """A step that may have written, as its inverse sees it."""

    cluster: Cluster
    view: FreshView
    run: str
    uid: str  # Of the object that it wrote to. Empty if the run died before it could record that.
    dependents: tuple[Ref, ...]  # Those that the run had listed, to delete them after their owners.


class Irreversible(NamedTuple):
    """What undo cannot restore. `{}` stands for the objects, so that many steps make one sentence."""

    words: str
    key: Key


class Step:
    __slots__ = ()
    WRITES: ClassVar[bool] = True
    DELETES: ClassVar[bool] = False  # The user confirms by typing the name.

    why: str
    title: str
    unless: tuple[PlanCondition, ...]

    @abstractmethod
    def apply(self, context: StepContext) -> None: ...

    @abstractmethod
    def dry_run(self, cluster: Cluster) -> bool:
        """Send its write as a server-side dry run. False if the object that it is for does not exist yet."""

    @abstractmethod
    def inverse(self, applied: Applied) -> Iterable["Step | Irreversible"]:
        """Return the steps that revert this one, from the cluster's current state."""

    @abstractmethod
    def permissions(self) -> Iterable[Access]: ...

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def diff(self) -> list[str]:
        """Lines that begin with "+", "-" or a space, and are safe to print."""

    @abstractmethod
    def kubectl(self) -> str: ...

    def subject(self) -> Ref | None:
        """The one object that it writes to, if the plan can name it."""
        return None

    def required(self) -> Ref | None:
        """The object that must still be the one that was planned on."""
        return None

    def drift(self, cluster: Cluster) -> str:
        """Why it no longer fits the cluster. Empty if it does."""
        if not (target := self.required()):
            return ""
        document = cluster.get(target.key)
        return absence(target, document) or self.edited(document or {})

    def edited(self, document: Json) -> str:
        """How the required object's content differs from what the step rests on."""
        return ""

    def overwrites(self) -> Iterable[Key]:
        """What to back up."""
        return ()

    def irreversible(self) -> Irreversible | None:
        return None

    def forbidden(self) -> str:
        """The safety rule that it would break, to complete "olmconsole never"."""
        return ""

    def repeats(self, remaining: Callable[[], list["Step"]]) -> bool:
        """Whether a resumed run takes it again, though it has finished."""
        return False

    def conditions(self) -> tuple[PlanCondition, ...]:
        return self.unless

    def needs(self) -> list[Access]:
        reads = (condition.permission() for condition in self.conditions())
        return [*filter(None, reads), *self.permissions()]

    def headline(self) -> str:
        return one_line(self.title or self.describe())

    def reason(self) -> str:
        """What the headline leaves unsaid."""
        return one_line(self.why)

    def commands(self) -> str:
        return shell.only_if(f"! {{ {all_hold(self.unless)}; }}", self.kubectl()) if self.unless else self.kubectl()


class StepType(Struct, Step, frozen=True, kw_only=True, tag_field="do", tag=str.lower, omit_defaults=True):
    """The base of every step type. A journal stores it under its class's name."""

    why: str
    title: str = ""  # Where the verb and the object would not say what the step is for.
    unless: tuple[PlanCondition, ...] = ()  # A fallback: it is skipped if all of these hold when its turn comes.

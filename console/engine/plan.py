"""A plan: what the screen shows, `--dry-run` prints, the executor runs and the journal keeps."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, reduce
from operator import or_
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from console.engine import conditions, steps
from console.engine.conditions import ConditionType, PlanCondition, first_unmet
from console.engine.steps.bulk import sampled, singles
from console.engine.steps.step import Irreversible, Step, StepType
from console.model.cluster import Cluster
from console.model.discovery import declared_in
from console.model.fields import Json
from console.model.kinds import Key
from console.model.parsing import key_of
from console.model.text import listing, one_line

NOWHERE = Key("", "", "")


class Promise(Struct, frozen=True):
    """What must still hold when the run is verified."""

    condition: PlanCondition
    broken: str  # What to say if it does not.


class Plan(Struct, frozen=True, kw_only=True, omit_defaults=True):
    summary: str  # What will happen, and why that fixes it.
    steps: tuple[Step, ...]
    premises: tuple[PlanCondition, ...] = ()  # Checked in pre-flight, and again just before the first write.
    checked: tuple[str, ...] = ()  # The remedy's own conditions that were found to hold.
    warnings: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()  # Each needs a yes.
    risks: tuple[str, ...] = ()  # Questions about data that may be lost. --yes does not answer these.
    accepted: tuple[str, ...] = ()  # The objections to an approval that those two ask about.
    irreversible: tuple[str, ...] = ()  # Beyond what the steps themselves tell.
    keep: tuple[Json, ...] = ()  # To back up besides what the steps patch or delete.
    healthy: tuple[Key, ...] = ()  # These must exist and work afterwards, and a CSV must not have been replaced.
    promises: tuple[Promise, ...] = ()
    lasting_fix: str = field(default="", name="lasting_cure")  # Said if the finding comes back.
    verify_timeout: float = field(default=120, name="patience")  # For the finding to clear after the last step.
    success: str = ""  # What to say once it is verified, where "done" would say too little.
    notice: str = ""  # A lasting side effect, to repeat however the run ends.
    # Its place in a run of several plans. The user is not asked about a resync.
    stage: Literal["", "preparation", "pin", "hop", "resync"] = ""
    upgraded: tuple[Key, ...] = ()  # The Subscriptions to offer a rollback of, if it fails.
    hold: float = 0  # How long all must stay well, where that is longer than usual.
    # The ids of the findings that must go, and stay gone. The engine adds the one that the remedy was asked about.
    fixes: tuple[str, ...] = field(default=(), name="cures")
    marker: Key | None = None  # The Role that tells other machines of the run, and gets its heartbeat.

    lease_namespace: str = ""  # For a cluster-scoped subject. Otherwise the subject's own namespace is used.
    # The engine fills these in.
    remedy: str = ""
    goal: Json | None = None  # As the driver stores it. A remedy's small plan has none.
    subject: Key = NOWHERE  # Unless the remedy has. Its namespace is where the Lease is held.
    checks: dict[str, tuple[str, ...]] = {}  # The codes of `fixes`, each with the kinds that it was found without.
    operators: tuple[Key, ...] = ()  # The Subscriptions and CSVs that it touches, which must work afterwards.
    installed: dict[str, str] = {}  # Their CSVs beforehand, by the Subscription's path.
    undoing: bool = False
    not_reverted: tuple[str, ...] = field(default=(), name="stays")  # For an undo: the changes that it cannot revert.

    @property
    def title(self) -> str:
        return f"{'undo ' if self.undoing else ''}{self.remedy} {self.subject}"

    @property
    def namespace(self) -> str:
        """The namespace that the plan works in, and whose Lease its run holds."""
        return self.lease_namespace or self.subject.namespace

    @property
    def name_to_type(self) -> str:
        """Empty for a plan that deletes nothing, where a yes is enough."""
        return self.subject.name if any(step.DELETES for _, step in singles(self.steps)) else ""

    @property
    def losses(self) -> list[str]:
        """All that is irreversible. For an undo, that of the run that it undoes."""
        of_steps = () if self.undoing else filter(None, (step.irreversible() for _, step in singles(self.steps)))
        return [*sentences(of_steps), *map(one_line, (*self.not_reverted, *self.irreversible))]

    @property
    def at_risk(self) -> list[Key]:
        overwritten = (key for _, step in singles(self.steps) for key in step.overwrites())
        return list(dict.fromkeys((*overwritten, *map(key_of, self.keep))))

    def drift(self, cluster: Cluster) -> str:
        """Why it no longer fits the cluster. Only an object's first step can tell, as the others come after it."""
        seen: set[Key] = set()
        for step in sampled(self.steps):
            if (target := step.subject()) and target.key not in seen:
                seen.add(target.key)
                if fault := step.drift(cluster):
                    return fault
        return first_unmet(cluster, self.premises)


def sentences(losses: Iterable[Irreversible]) -> list[str]:
    objects = defaultdict(list)
    for words, key in dict.fromkeys(losses):
        objects[words].append(str(key))
    return [one_line(words.format(listing(keys))) for words, keys in objects.items()]


@cache
def _union(base: type) -> Any:
    """A condition that only one step needs may be declared in that step's file."""
    declared = (found for found in (*vars(conditions).values(), *declared_in(type, steps)) if isinstance(found, type))
    types = {found for found in declared if issubclass(found, base)} - {Step, StepType, PlanCondition, ConditionType}
    return reduce(or_, types)


def decode_hook(base: type, value: object) -> Any:
    """For msgspec, which meets a Step or a PlanCondition and must learn from its tag which type it is."""
    return msgspec.convert(value, _union(base), dec_hook=decode_hook)

"""A plan: what the screen shows, `--dry-run` prints, the runner runs and the journal keeps."""

from msgspec import Struct, field

from console.model.fields import Json
from console.model.kinds import Key
from console.remedies.conditions import Condition
from console.remedies.steps import Delete, Restart, Step, singles

NOWHERE = Key("", "", "")


class Plan(Struct, frozen=True, kw_only=True, omit_defaults=True):
    summary: str  # What will happen, and why that cures it.
    steps: tuple[Step, ...]
    premises: tuple[Condition, ...] = ()  # Checked in pre-flight, and again just before the first write.
    checked: tuple[str, ...] = ()  # The remedy's own conditions that were found to hold.
    warnings: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()  # What could not be checked. Each needs a yes.
    irreversible: tuple[str, ...] = ()  # What undo cannot give back, beyond what the steps themselves tell.
    keep: tuple[Json, ...] = ()  # To back up besides what the steps patch or delete.
    healthy: tuple[Key, ...] = ()  # No error may be left on these, whatever its code.
    lasting_fix: str = field(default="", name="lasting_cure")  # Said if the finding comes back.
    verify_timeout: float = field(default=120, name="patience")  # For the finding to clear after the last step.

    # The engine fills these in, unless the remedy has.
    remedy: str = ""
    subject: Key = NOWHERE  # Its namespace is where the Lease is held.
    fixes: tuple[str, ...] = field(default=(), name="cures")  # The ids of the findings that must go, and stay gone.

    undoing: bool = False

    @property
    def title(self) -> str:
        return f"{'undo ' if self.undoing else ''}{self.remedy} {self.subject}"

    @property
    def name_to_type(self) -> str:
        """Empty for a plan that deletes nothing, where a yes is enough."""
        deletes = any(isinstance(step, Delete | Restart) for _, step in singles(self.steps))
        return self.subject.name if deletes else ""

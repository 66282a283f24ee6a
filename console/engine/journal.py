"""The record of one run, as JSON Lines: its plan, and each step before and after it was taken."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from console.engine.migration import migrate
from console.engine.plan import Plan, decode_hook
from console.engine.steps.bulk import singles
from console.engine.steps.step import Step
from console.engine.updates import DependentsListed, Ending, Moment
from console.model.errors import CannotProceed
from console.model.record import Ref

VERSION = 4
JOURNAL_FILE = "journal.jsonl"
BACKUP_FILE = "backup.yaml"


class Identity(Struct, frozen=True):
    """A cluster, by the UID of a namespace. With no namespace, `uid` is the server's address."""

    namespace: str
    uid: str


class _Entry(Struct, frozen=True, tag_field="entry", tag=str.lower):
    time: Moment


class RunOpened(_Entry, frozen=True, tag="opened"):
    version: int
    cluster: str
    identity: Identity
    user: str


class Planned(_Entry, frozen=True):
    """The first plan, the next one towards the goal, or an undo. The entries that follow are about this plan."""

    plan: Plan


class Started(_Entry, frozen=True):
    step: str


class Declined(_Entry, frozen=True):
    """The step ended without a write: its object had changed, or the server refused."""

    step: str


class Finished(_Entry, frozen=True):
    step: str
    wrote: bool
    uid: str = ""  # Of the object that the step created, or found in its place.
    damage: str = ""  # What the step found to have been lost. The run goes on to its end, and has then failed.


class Verified(_Entry, frozen=True):
    """The plan has worked. The run may have another to come."""


class Ended(_Entry, frozen=True):
    ending: Ending
    message: str


Entry = RunOpened | Planned | Started | DependentsListed | Declined | Finished | Verified | Ended


class DoneStep(NamedTuple):
    time: float
    number: str
    step: Step


@dataclass
class Attempt:
    """One plan, and how far it got."""

    plan: Plan
    started: set[str] = field(default_factory=set)
    finished: dict[str, Finished] = field(default_factory=dict)
    dependents: dict[str, tuple[Ref, ...]] = field(default_factory=dict)  # By the UID of their deleted owner.
    verified: bool = False
    ended: Ended | None = None

    def remaining(self) -> list[Step]:
        return [step for number, step in singles(self.plan.steps) if number not in self.finished]

    @property
    def writes_left(self) -> list[Step]:
        return [step for number, step in singles(self.plan.steps) if step.WRITES and number not in self.started]

    def written(self) -> list[tuple[str, Step]]:
        """The steps that wrote, or may have."""
        unwritten = {number for number, finished in self.finished.items() if not finished.wrote}
        begun = ((number, step) for number, step in singles(self.plan.steps) if number in self.started)
        return [(number, step) for number, step in begun if step.WRITES and number not in unwritten]


class Journal:
    def __init__(self, folder: Path, opened: RunOpened, plan: Plan) -> None:
        self.folder = folder
        self.id = folder.name
        self.backup = folder / BACKUP_FILE
        self.opened = opened
        self.cluster = opened.cluster
        self.started = opened.time
        self.plan = plan
        self.attempts = [Attempt(plan)]
        self.entries = 0
        self.running = False  # A process had the journal open when it was read.

    @property
    def attempt(self) -> Attempt:
        return self.attempts[-1]

    def apply(self, entry: Entry) -> None:
        self.entries += 1
        match entry:
            case Planned():
                self.attempts.append(Attempt(entry.plan))
            case Started():
                self.attempt.started.add(entry.step)
                self.attempt.ended = None
            case DependentsListed():
                self.attempt.dependents[entry.owner] = entry.dependents
            case Declined():
                self.attempt.started.discard(entry.step)
            case Finished():
                self.attempt.finished[entry.step] = entry
            case Verified():
                self.attempt.verified, self.attempt.ended = True, None
            case Ended():
                self.attempt.ended = entry

    @property
    def status(self) -> str:
        if self.running:
            return "running"
        return self.attempt.ended.ending.value if self.attempt.ended else "unfinished"

    @property
    def label(self) -> str:
        return self.attempt.ended.ending.label if self.attempt.ended and not self.running else self.status

    @property
    def unfinished(self) -> bool:
        """It was stopped or killed, and can be resumed."""
        return self.status in ("unfinished", Ending.STOPPED)

    @property
    def forward(self) -> list[Attempt]:
        """Those that are no undo."""
        return [attempt for attempt in self.attempts if not attempt.plan.undoing]

    @property
    def verified_plans(self) -> list[Plan]:
        return [attempt.plan for attempt in self.forward if attempt.verified]

    @property
    def done_steps(self) -> list[DoneStep]:
        """Those that changed something, an undo's too."""
        return [
            DoneStep(done.time, number, step)
            for attempt in self.attempts
            for number, step in singles(attempt.plan.steps)
            if (done := attempt.finished.get(number)) and done.wrote
        ]


class _Versioned(Struct):
    version: int


def read_journal(folder: Path) -> Journal:
    path = folder / JOURNAL_FILE
    try:
        # What follows the last line feed was cut off by a kill or a full disk, and so was never acted on.
        lines = path.read_bytes().split(b"\n")[:-1]
        if lines and (version := msgspec.json.decode(lines[0], type=_Versioned).version) not in range(1, VERSION + 1):
            raise CannotProceed(
                f"{path} has format version {version}, but this olmconsole reads only versions up to {VERSION}. "
                "Upgrade olmconsole to open it."
            )
        entries: list[Entry] = [*map(msgspec.json.Decoder(Entry, dec_hook=decode_hook).decode, lines)]
    except (OSError, ValueError, RecursionError) as error:
        raise CannotProceed(f"Cannot read the journal {path}: {error}") from error
    match entries:
        case [RunOpened() as opened, Planned(plan=plan), *rest]:
            journal = Journal(folder, opened, plan if opened.version >= 3 else migrate(plan))
            for entry in rest:
                journal.apply(entry)
            return journal
    raise CannotProceed(f"The journal {path} is damaged: it does not start with a plan.")

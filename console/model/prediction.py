"""What a preview found in a plan that waits. No cluster holds this record: the session makes it."""

from msgspec import Struct

from console.model.commands import Command
from console.model.kinds import Key
from console.model.record import Record


class PredictedFailure(Struct, frozen=True):
    subscription: Key | None
    csv: str
    causes: tuple[str, ...]
    workaround: str  # For the first cause.
    commands: tuple[Command, ...]


class Prediction(Record, frozen=True):
    """It has its plan's namespace, name and UID."""

    KIND = "Prediction"
    failures: tuple[PredictedFailure, ...]

    @classmethod
    def key_for(cls, plan: Key) -> Key:
        return plan._replace(kind=cls.KIND)

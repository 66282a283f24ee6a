"""The named faulty variants of the simulated controllers. Each is enabled for one namespace."""

from enum import Enum, auto


class Variant(Enum):
    KEEPS_OWNER_UID = auto()  # Against rule 1: a parent operator looks its Subscription up once.
    INJECTS_UNOWNED = auto()  # Against rule 2: every OperatorCondition writes its own name.
    DROPS_CONDITION_NAME = auto()  # Against rule 2: nothing writes it.
    WALKS_FOR_EVER = auto()  # Against rule 3: no visited set.
    COPIES_LABELS = auto()  # Against rule 4: a new copy keeps the component label.
    MISSES_NAMESPACES = auto()  # Against rule 5: a new namespace does not resync the group.
    KEEPS_COPIES = auto()  # Against rule 5: copies are never removed.
    COLLECTOR_DOWN = auto()  # The in-memory garbage collector deletes nothing.

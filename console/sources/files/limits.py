"""The limits on input, all far above real use, and the errors of a reader."""

KIB, MIB, GIB = 2**10, 2**20, 2**30

DUMP_BYTES = 2 * GIB  # A recording streams, and has no such limit.
OBJECT_BYTES = 64 * MIB  # etcd stores no object over 1.5 MiB.
NESTING = 200
ALIAS_BYTES_AN_OBJECT = 16 * MIB
ALIAS_BYTES_A_FILE = 512 * MIB
EXPANSION = 500
EXPANSION_FLOOR = 512 * MIB
ARCHIVE_FILES = 2_000_000


class Unreadable(Exception):
    """Why one file cannot be read. The caller knows its name."""


class Malformed(Unreadable):
    """Bad syntax, as against a limit that was passed."""


class TooDeep(Unreadable):
    def __init__(self) -> None:
        super().__init__(f"it is nested deeper than the limit of {NESTING} levels")


class OverExpanded(Unreadable):
    def __init__(self) -> None:
        super().__init__(
            f"it decompresses past the limit of {EXPANSION} times its size, or {size(EXPANSION_FLOOR)} if that is more"
        )


def expanded_limit(compressed: int) -> int:
    return max(EXPANSION_FLOOR, EXPANSION * compressed)


def size(limit: int) -> str:
    return f"{limit // GIB} GiB" if limit >= GIB else f"{limit // MIB} MiB"

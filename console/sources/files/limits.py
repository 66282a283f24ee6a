"""The limits on input, all far above real use, and the errors of a reader."""

KIB, MIB, GIB = 2**10, 2**20, 2**30

DUMP_BYTES = 2 * GIB  # A recording streams, and has no such limit.
OBJECT_BYTES = 64 * MIB  # etcd stores no object over 1.5 MiB.
NESTING = 200
ALIAS_BYTES_AN_OBJECT = 16 * MIB
ALIAS_BYTES_A_FILE = 512 * MIB
EXPANSION = 500
READ_FLOOR = 512 * MIB
SKIPPED_FLOOR = 8 * GIB  # Logs can compress very well, and cost little to pass over.
ARCHIVE_FILES = 2_000_000


class UnreadableFile(Exception):
    """Why one file cannot be read. The caller knows its name."""


class Malformed(UnreadableFile):
    """Bad syntax, as against a limit that was passed."""


class TooDeep(UnreadableFile):
    def __init__(self) -> None:
        super().__init__(f"it is nested deeper than the limit of {NESTING} levels")


class OverExpanded(Exception):
    """It ends the reading of a whole archive, and not of one file in it."""

    def __init__(self, floor: int) -> None:
        super().__init__(
            f"it decompresses past the limit of {EXPANSION} times its size, or {size(floor)} if that is more"
        )


def check_expansion(expanded: int, compressed: int, floor: int) -> None:
    if expanded > max(floor, EXPANSION * compressed):
        raise OverExpanded(floor)


def size(limit: int) -> str:
    return f"{limit // GIB} GiB" if limit >= GIB else f"{limit // MIB} MiB"

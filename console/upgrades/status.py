"""An operator's upgrade status, and how much attention it needs."""

from enum import StrEnum
from typing import Literal

# "attention" and "blocking" are for what a person must deal with. A newer version or a pending approval is neither.
Level = Literal["plain", "attention", "blocking", "unknown"]


class UpgradeStatus(StrEnum):
    """Scripts read these in the JSON and the CSV."""

    UP_TO_DATE = "up-to-date"
    AWAITING_APPROVAL = "awaiting-approval"
    INSTALLING = "installing"
    UPGRADING = "upgrading"
    BEHIND = "behind"
    AHEAD = "ahead"
    BLOCKED = "blocked"
    UNHEALTHY = "unhealthy"
    UNMANAGED = "unmanaged"
    UNKNOWN = "unknown"

    @property
    def words(self) -> str:
        return self.replace("-", " ")

    @property
    def level(self) -> Level:
        if self in (UpgradeStatus.BLOCKED, UpgradeStatus.UNHEALTHY):
            return "blocking"
        return "unknown" if self is UpgradeStatus.UNKNOWN else "plain"

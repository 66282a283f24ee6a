"""Where an operator stands."""

from enum import StrEnum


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

"""Where the resolver would take an operator. No cluster holds this record: the session makes it."""

from console.model.kinds import Key
from console.model.record import Record
from console.olm.operator import ManagedOperator, UpgradeRoute


class Forecast(Record, frozen=True):
    """It has the namespace and the name of its Subscription or ClusterExtension."""

    KIND = "Forecast"
    operator: ManagedOperator  # As it was when this was made.
    route: UpgradeRoute
    # For a ClusterExtension whose version range does not resolve: the pins that lead there, one hop at a time.
    pins: UpgradeRoute | None = None

    @classmethod
    def key_for(cls, operator: Key) -> Key:
        return operator._replace(kind=cls.KIND)

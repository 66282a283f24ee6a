"""From a finding to the fresh objects that it is about."""

from typing import TypeVar

from console.analysis.targets import Targets, targets_of
from console.engine.refusal import Refused
from console.model.commands import olmconsole
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.record import Record
from console.model.subscription import Subscription
from console.session.fresh import FreshView

R = TypeVar("R", bound=Record)

CHECK_AGAIN = ("To see the current state, run:", olmconsole("check"))


def existing(view: FreshView, type: type[R], key: Key | None) -> R:
    if key is None:
        raise Refused(f"Cannot determine which {type.KIND} is affected.", *CHECK_AGAIN)
    record = view.get(type, key)
    if record is None and not view.absent(key):
        raise Refused(
            f"Could not read {key}.", "Add that object to the input, or run this command against the cluster."
        )
    if record is None or record.deleting:
        raise Refused(f"{key} {'is being deleted' if record else 'no longer exists'}.", *CHECK_AGAIN)
    return record


def subscription_of(view: FreshView, csv: Csv) -> Subscription | None:
    return next((claim for claim in view.all(Subscription, csv.namespace) if csv.key in claim.csv_keys), None)


def csvs_of(view: FreshView, subscription: Subscription) -> list[Csv]:
    """Return the Subscription's CSVs that exist: the installed one and, during an upgrade, the next one."""
    return [csv for csv in view.all(Csv, subscription.namespace) if csv.key in subscription.csv_keys]


def fresh_targets(view: FreshView, csv: Csv) -> Targets:
    targets = targets_of(view.partial, csv)
    if targets is None:
        raise Refused(
            f"Namespace {csv.namespace} does not have exactly one OperatorGroup.",
            "Create or delete OperatorGroups until it has one, then try again.",
        )
    return targets

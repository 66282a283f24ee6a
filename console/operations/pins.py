"""Making OLM plan one exact version, where it would prefer a successor that is nearer the channel's head.

A pin is a second, temporary Subscription to the package, with that version as its startingCSV. A namespace can hold
only one version of a package, so the resolver must choose that version for both Subscriptions. It is then an ordinary
upgrade, which OLM makes only along an edge that the catalog declares. The real Subscription is not changed, so GitOps
has nothing to revert.
"""

from collections.abc import Iterable

from console.engine.conditions import Exists, PlanCondition
from console.engine.documents import named_document, with_metadata
from console.engine.steps import Create, Delete, Step
from console.model import names
from console.model.subscription import Subscription
from console.session.fresh import FreshView


def pins_in(view: FreshView, namespace: str) -> list[Subscription]:
    return [found for found in view.all(Subscription, namespace) if found.is_pin and not found.deleting]


def without_pins(view: FreshView, namespace: str) -> FreshView:
    pins = [found.key for found in view.all(Subscription, namespace) if found.is_pin]
    return view.assuming(dict.fromkeys(pins)) if pins else view


def pinning(view: FreshView, subscription: Subscription, csv: str) -> Step:
    """The pin repeats spec.config, because OLM may take the Deployment's settings from either Subscription."""
    key = subscription.key._replace(name=f"{subscription.name[:238]}-olmconsole-pin")
    spec = view.document_of(subscription)["spec"] | {"startingCSV": csv, "installPlanApproval": "Manual"}
    return Create(
        with_metadata(named_document(key), labels={names.PIN: "true"}) | {"spec": spec},
        title=f"Create the temporary {key}, which asks for {csv}",
        why="Otherwise OLM would skip that version.",
    )


def unpinning(view: FreshView, pins: Iterable[Subscription]) -> list[Step]:
    why = "This Subscription was needed only to make OLM plan that version."
    return [
        Delete(view.document_of(pin), orphan=True, if_present=True, restorable=False, why=why, title=title)
        for pin in pins
        for title in [f"Delete the temporary {pin.key}"]
    ]


def pinned_subscriptions(view: FreshView, namespace: str, packages: Iterable[str]) -> tuple[PlanCondition, ...]:
    """Returns the premise that these packages' Subscriptions still exist, which the guards need beside a pin."""
    wanted = set(packages)
    return tuple(Exists(found.ref) for found in view.all(Subscription, namespace) if found.package in wanted)

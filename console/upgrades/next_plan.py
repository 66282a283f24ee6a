"""Waiting for OLM's next plan. It needs a moment after a change, and longer for a bundle that it has yet to unpack."""

from console.analysis.pending import pending_plan
from console.model.commands import olmconsole
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.remedies.engine.pacing import Controls, Pacer
from console.remedies.engine.updates import OnUpdate
from console.remedies.remedy import Refused
from console.session.session import Session

_RESOLVING, _UNPACKING = 90.0, 600.0  # OLM gives a bundle ten minutes to unpack.


def wait_for_plan(session: Session, key: Key, on_update: OnUpdate) -> None:
    """Returns without one if OLM finds no upgrade, and refuses if OLM says why it cannot plan."""

    def raised(*types: str) -> str:
        with session.reading() as view:
            subscription = view.get(Subscription, key)
        conditions = filter(None, map(subscription.raised, types)) if subscription else ()
        return next((f"{condition.type}: {condition.message or condition.reason}" for condition in conditions), "")

    def failure() -> str:
        return raised("ResolutionFailed", "BundleUnpackFailed")

    def no_plan() -> str:
        with session.reading() as view:
            subscription = view.get(Subscription, key)
            plan = pending_plan(view, subscription) if subscription else None
        return "" if plan and plan.phase else raised("BundleUnpacking") or "there is none yet"

    def wait(timeout: float) -> bool:
        pacer = Pacer(Controls(), session.source.clock, on_update)
        return pacer.wait(f"OLM's next plan for {key.name}", no_plan, timeout, optional=True, failure=failure)

    if not session.live or wait(_RESOLVING) or (raised("BundleUnpacking") and not failure() and wait(_UNPACKING)):
        return
    if cause := failure() or raised("BundleUnpacking"):
        raise Refused(f"OLM has made no plan for {key}. {cause}", "See why:", olmconsole("check", "-n", key.namespace))

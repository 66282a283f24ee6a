"""An upgrade, hop by hop. Each hop is a run of its own, since OLM shows the next plan only after the last."""

from msgspec import structs

from console.analysis.operators import Health, operator_state
from console.analysis.pending import pending_plan, unapproved_plan
from console.model.catalogs import Channel, PackageManifest
from console.model.commands import Command, olmconsole
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.remedies.engine.proposal import Proposal
from console.remedies.engine.repairs import Repairs
from console.remedies.engine.updates import OnUpdate
from console.remedies.parts.lookups import existing
from console.remedies.parts.resync import resync
from console.remedies.plan import Plan
from console.remedies.remedy import Refused
from console.session.fresh import FreshView
from console.session.session import Session
from console.upgrades.approval import Approval, HealthGate
from console.upgrades.next_plan import NextPlan, needs_resync
from console.upgrades.settings import NothingToDo, SubscriptionChange, channel_in, plan_settings, visible_manifest
from console.upgrades.target import target_version
from console.upgrades.versions import is_newer, version_in


class Upgrade:
    """Call `propose`, run that, and call `verified`, until `propose` raises NothingToDo."""

    def __init__(self, session: Session, key: Key, gate: HealthGate, *, to: str = "", channel: str = "") -> None:
        self._session = session
        self._repairs = Repairs(session)
        self._key = key
        self._gate = gate
        self._to = to
        self._channel = channel
        self._target = ""
        self._manifest: PackageManifest | None = None
        self._first_csv = ""
        self._begun = False
        self._made_manual = False
        self._resyncing = self._resynced = False  # Whether the run that is proposed, and the last one, is a resync.
        self.goes_on = False  # Whether another run follows the one that was last proposed.

    def verified(self) -> None:
        self._begun, self._resynced = True, self._resyncing

    def propose(self, on_update: OnUpdate = lambda update: None) -> Proposal:
        approval = Approval(self._session, self._gate)

        def make(view: FreshView) -> Plan:
            next_plan, self._resyncing = NextPlan(self._session, self._key, on_update), False
            try:
                if preparation := self._prepare(view):
                    return preparation
            except NothingToDo:
                # The neighbours that were held back get their new plan only once the namespace resolves.
                if self._begun:
                    next_plan.wait_for_last_hop()
                    if last_resync := self._resync(FreshView(self._session)):
                        return last_resync
                raise
            next_plan.wait(resynced=self._resynced)
            view = FreshView(self._session)
            return self._resync(view) or self._hop(view, approval)

        return structs.replace(self._repairs.propose_plan("upgrade", self._key, make), preview=approval.preview)

    def _prepare(self, view: FreshView) -> Plan | None:
        """Checks the target, and gives the change that must come before the first hop, if any."""
        subscription = existing(view, Subscription, self._key)
        installed = self._installed(view, subscription)
        self._first_csv = self._first_csv or installed.name
        self._manifest = visible_manifest(view, subscription, subscription.catalog)
        channel = channel_in(self._manifest, self._channel or subscription.channel)
        self._target = self._to and target_version(self._to, self._key, installed, self._manifest, channel)
        at_head = channel is not None and channel.head == installed.name and not pending_plan(view, subscription)
        arrived = self._target == installed.version if self._to else at_head or installed.name != self._first_csv
        moves = self._channel not in ("", subscription.channel)
        if arrived and not moves:
            self._require_working(view)
            raise NothingToDo(self._arrival(installed, channel))
        needs_approval = any(other.manual for other in view.all(Subscription, self._key.namespace))
        if needs_approval and not moves:
            waiting = unapproved_plan(view, subscription)
            self._require_working(view, *([self._command("approve", waiting.name)] if waiting else []))
            return None
        if self._begun:
            cause = f"Something has put the channel or the approval of {self._key} back, so OLM may upgrade it unasked."
            raise Refused(cause, "Make that change wherever the Subscription is applied from.")
        self._made_manual, self.goes_on = not needs_approval, True
        plan = plan_settings(view, self._key, SubscriptionChange(self._channel, manual=self._made_manual or None))
        return structs.replace(plan, summary=f"Before the first hop: {plan.summary}")

    def _resync(self, view: FreshView) -> Plan | None:
        subscription = existing(view, Subscription, self._key)
        if self._resynced or pending_plan(view, subscription) or not needs_resync(view, subscription):
            return None
        self._resyncing = self.goes_on = True
        summary = "OLM last tried to resolve while an old CSV was there, and failed. Have it try again."
        step = resync(view, subscription, "Any write puts it on OLM's queue.")
        return Plan(summary=summary, steps=(step,), success="OLM has been asked to resolve the namespace again.")

    def _installed(self, view: FreshView, subscription: Subscription) -> Csv:
        if present := [csv for key in subscription.csv_keys if (csv := view.get(Csv, key))]:
            return present[-1]
        if plan := unapproved_plan(view, subscription):
            approve = self._command("approve", plan.name)
            raise Refused(f"{self._key} has no CSV to upgrade.", "A plan for one waits for approval:", approve)
        raise Refused(f"{self._key} has no CSV to upgrade.", "See why:", self._command("check"))

    def _require_working(self, view: FreshView, *or_else: Command) -> None:
        """So that a second `upgrade` neither goes past the bad hop that stopped the first, nor calls it arrived."""
        state = operator_state(view.partial, self._key)
        if state and state.health is not Health.WORKING:
            instead = "Fix that first or, if this upgrade is the fix, approve it:" if or_else else "See why:"
            cause = f"Its present version does not work{' yet' * (state.health is Health.PROGRESSING)}. {state.reason}"
            raise Refused(cause, instead, self._command("check"), *or_else)

    def _arrival(self, installed: Csv, channel: Channel | None) -> str:
        words = f"{self._key} is at {installed.version or installed.name}"
        if channel and channel.head == installed.name:
            words += f", the head of channel {channel.name}"
        elif channel:
            words += f", and channel {channel.name} goes on to {channel.head_version or channel.head}"
        if not self._made_manual:
            return f"{words}."
        automatic = self._command("set", self._key.name, "--approval", "Automatic").render(self._repairs.source)
        return f"{words}. Its approval was Automatic, and stays Manual until: {automatic}"

    def _hop(self, view: FreshView, approval: Approval) -> Plan:
        subscription = existing(view, Subscription, self._key)
        if not (plan := pending_plan(view, subscription)):
            cause = f"OLM has made no plan for {self._key}: it finds no upgrade from {subscription.installed_csv}."
            reinstall = self._command("upgrade", self._key.name, "--to", self._to, "--reinstall")
            instead = "See why, or skip the missing edge:" if self._to else "See why:"
            raise Refused(cause, instead, self._command("list"), *([reinstall] if self._to else []))
        if not unapproved_plan(view, subscription):
            cause = f"{plan.key} is {plan.phase}, and does not wait for approval."
            raise Refused(cause, "See how it stands:", self._command("check"))
        hop, csv = approval.plan(view, plan, subscription), subscription.current_csv
        version = (approval.preview and approval.preview.operators[0].new_version) or version_in(csv, self._manifest)
        self.goes_on = is_newer(self._target, version)
        if self._target not in ("", version) and not self.goes_on:
            raise Refused(
                f"OLM's next hop is {csv}, which skips {self._target}.",
                "OLM always takes the successor nearest the head. Choose a --channel that ends sooner, or go there:",
                self._command("upgrade", self._key.name, "--to", csv),
            )
        return structs.replace(hop, summary=hop.summary + f" It is a hop on the way to {self._target}." * self.goes_on)

    def _command(self, *arguments: str) -> Command:
        return olmconsole(*arguments, "-n", self._key.namespace)

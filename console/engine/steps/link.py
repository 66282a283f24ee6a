from collections.abc import Iterable, Iterator

from msgspec import field

from console.engine import shell
from console.engine.conditions import Equals, all_hold
from console.engine.documents import absence, agrees, diff_lines
from console.engine.permissions import access
from console.engine.steps.context import Changed, StepContext
from console.engine.steps.patch import Patch
from console.engine.steps.step import Applied, Irreversible, Step, StepType
from console.model import kinds
from console.model.clock import format_time
from console.model.cluster import Access, Cluster
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import listing

_POLL = 0.05  # The gap between one sync's write and the next one's read is short.
_UNANSWERED = 30.0  # Links that have held this long stand, even if OLM has not looked at them.
_FIELDS = ("installedCSV", "currentCSV")


class Relink(StepType, frozen=True, tag="link"):
    """Write each Subscription's CSV into its status, again and again, until OLM has taken up all of them.

    While a namespace fails to resolve, each sync ends by overwriting every status there with what it read at its
    start, and so starts the next. Syncs of one namespace never overlap. So a link is safe once a sync has read it,
    which OLM shows by filling in the `state` that the link leaves empty.
    """

    namespace: str
    csvs: dict[str, str]  # By the name of the Subscription.
    uids: dict[str, str] = field(default_factory=dict)  # Likewise. Without one, any of that name will do.
    timeout: float = 180

    def links(self) -> list[tuple[Ref, str]]:
        keys = ((Key(kinds.SUBSCRIPTION, self.namespace, name), csv) for name, csv in self.csvs.items())
        return [(Ref(key, self.uids.get(key.name, "")), csv) for key, csv in keys]

    def apply(self, context: StepContext) -> None:
        clock = context.pacer.clock
        last_write = clock.now()

        def not_yet() -> str:
            nonlocal last_write
            problems = []
            for target, csv in self.links():
                document = context.cluster.get(target.key)
                subscription = parse_record(document)
                if (fault := absence(target, document)) or not isinstance(subscription, Subscription):
                    raise Changed(fault)
                if not self.holds(subscription, csv, context.cluster):
                    self._write(subscription, csv, context)
                    last_write = clock.now()
                    problems.append(f"the status of {subscription.name} has to be written again")
                elif not subscription.state and clock.now() < last_write + _UNANSWERED:
                    problems.append(f"OLM has not read the status of {subscription.name} yet")
            return next(iter(problems), "")

        context.pacer.wait("OLM to accept the new Subscription status", not_yet, self.timeout, hold=1, poll=_POLL)

    def holds(self, subscription: Subscription, csv: str, cluster: Cluster) -> bool:
        """One that OLM has moved on to another CSV is never taken back."""
        installed = subscription.installed_csv
        return installed == csv or bool(installed and cluster.get(Key(kinds.CSV, self.namespace, installed)))

    def status(self, csv: str, now: str) -> Json:
        """OLM's schema refuses a status without `lastUpdated`, which a new Subscription does not have yet."""
        forgotten = dict.fromkeys(("state", "installPlanRef", "installplan"))
        return {"status": {**dict.fromkeys(_FIELDS, csv), **forgotten, "lastUpdated": now}}

    def _write(self, subscription: Subscription, csv: str, context: StepContext) -> None:
        def changes_for(document: Json | None) -> Json | None:
            present = parse_record(document)
            same = isinstance(present, Subscription) and present.uid == subscription.uid
            unlinked = Fields(document).at("status").text("installedCSV") == subscription.installed_csv
            return self.status(csv, format_time(context.pacer.clock.now())) if same and unlinked else None

        context.patch(subscription.key, changes_for, status=True)

    def dry_run(self, cluster: Cluster) -> bool:
        present = [(target.key, csv) for target, csv in self.links() if cluster.get(target.key)]
        for key, csv in present:
            cluster.patch(key, self.status(csv, format_time(0)), status=True, dry_run=True)
        return bool(present)

    def inverse(self, applied: Applied) -> Iterator[Step | Irreversible]:
        for target, csv in self.links():
            present = applied.cluster.get(target.key)
            if present is None or absence(target, present):
                yield Irreversible("{} was deleted or replaced after the run.", target.key)
            elif agrees(present, {"status": dict.fromkeys(_FIELDS, csv)}):
                yield Patch.of(
                    present,
                    {"status": dict.fromkeys(_FIELDS)},
                    "The Subscription was not linked to a CSV before the run.",
                )
            elif Fields(present).at("status").text("installedCSV"):
                yield Irreversible("{} stays linked, because OLM has since installed another version.", target.key)

    def overwrites(self) -> Iterable[Key]:
        return (target.key for target, _ in self.links())

    def subject(self) -> Ref:
        return self.links()[0][0]

    def permissions(self) -> Iterator[Access]:
        yield access("get", Key(kinds.CSV, self.namespace, ""))
        for target, _ in self.links():
            yield from (access("get", target.key), access("patch", target.key, "status"))

    def describe(self) -> str:
        return f"Link {listing(f'Subscription {name} to {csv}' for name, csv in self.csvs.items())}"

    def diff(self) -> list[str]:
        return diff_lines({}, {name: {"status": dict.fromkeys(_FIELDS, csv)} for name, csv in self.csvs.items()})

    def kubectl(self) -> str:
        lines, accepted = [], []
        for target, csv in self.links():
            unlinked = Equals(target, ("status", "installedCSV"), ("",))
            start = shell.as_json(self.status(csv, "")).removesuffix('"}}')
            changes = shell.word(start) + '"$(date -u +%Y-%m-%dT%H:%M:%SZ)"' + shell.word('"}}')
            patch = shell.kubectl("patch", target.key, "--subresource=status", "--type=merge", "-p")
            lines.append(shell.only_if(unlinked.kubectl(), f"{patch} {changes}"))
            accepted += [Equals(target, ("status", name), ("",), True) for name in ("installedCSV", "state")]
        return "\n".join((f"until {all_hold(accepted)}; do", *lines, "done"))

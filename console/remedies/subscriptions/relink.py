from collections import Counter

from msgspec import structs

from console.analysis.packages import relink_obstacle
from console.engine.conditions import Equals, Raised, in_phase
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Relink, Step, Wait
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.subscription import Subscription
from console.model.text import listing
from console.operations.lookups import existing
from console.operations.resync import resync
from console.remedies.annotations import remove_blocking_annotations
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

# In a normal install, OLM names the CSV within seconds. Until this has passed it may be about to.
UNLINKED_FOR = 30.0
_FIELDS = ("installedCSV", "currentCSV")


@remedy(
    "relink",
    title="Link the Subscription to the CSV that is already installed",
    changes="Sets `installedCSV` and `currentCSV` in the status of each Subscription in the namespace that was "
    "re-created while its CSV was still installed, until OLM accepts them all. Also removes any annotation "
    "that would stop OLM from resolving the namespace. Nothing is deleted or restarted.",
    fixes=(codes.CSV_UNREFERENCED,),
    permissions=(
        requires("patch", kinds.SUBSCRIPTION),
        requires("patch", kinds.SUBSCRIPTION, status=True),
        requires("patch", kinds.OPERATOR_GROUP, note="if it has an annotation that blocks OLM"),
    ),
)
def relink(case: Case) -> Plan:
    view, facts = case.view, case.finding.facts
    subscription = existing(view, Subscription, facts.subscription)
    csv = existing(view, Csv, facts.csv)
    namespace = subscription.namespace
    subscriptions, csvs = view.as_collected.all(Subscription, namespace), view.as_collected.all(Csv, namespace)
    if obstacle := relink_obstacle(subscription, csv, subscriptions, csvs):
        raise Refused(
            f"It is not safe to relink the Subscription: {obstacle}.",
            "Reinstall the operator with olmconsole dance instead.",
        )
    # While one is unlinked the namespace fails to resolve, and OLM then overwrites the status of all.
    links = [(subscription, csv), *_other_links(subscription, subscriptions, csvs)]

    steps: list[Step] = []
    youngest = max(unlinked.meta.created or 0 for unlinked, _ in links)
    if view.live and (early := youngest + UNLINKED_FOR - view.now) > 0:
        empty = tuple(Equals(unlinked.ref, ("status", field), ("",)) for unlinked, _ in links for field in _FIELDS)
        steps.append(
            Wait(empty, timeout=0, hold=early, why="30 seconds, in case OLM links the new Subscription by itself")
        )
    resolved = tuple(Raised(unlinked.ref, "ResolutionFailed", negated=True) for unlinked, _ in links)
    steps += (
        *remove_blocking_annotations(view.partial, namespace),
        Relink(
            namespace,
            {unlinked.name: installed.name for unlinked, installed in links},
            {unlinked.name: unlinked.uid for unlinked, _ in links},
            why="With these fields set, OLM recognizes that each CSV belongs to its Subscription.",
        ),
        Wait(resolved, 5, optional=True, why="OLM to resolve the namespace again"),
        structs.replace(
            resync(
                view, subscription, "Runs only if OLM has not resolved again. A status change alone may not trigger it."
            ),
            unless=resolved,
        ),
        Wait(resolved, 20, optional=True, why="OLM to clear the ResolutionFailed condition"),
    )
    automatic = not any(neighbour.manual for neighbour in subscriptions)
    versions = listing(installed.version for _, installed in links)
    upgrade = f"Approval is Automatic. If the channel has a version newer than {versions}, OLM will upgrade to it next."
    linked = {unlinked.key for unlinked, _ in links}
    return Plan(
        summary=f"Link {listing(f'Subscription {unlinked.name} to {installed.name}' for unlinked, installed in links)}"
        ". Nothing is deleted, and no pod restarts.",
        steps=tuple(steps),
        premises=tuple(in_phase(installed.ref, "Succeeded") for _, installed in links),
        checked=tuple(
            (
                f"{installed.name} belongs to package {unlinked.package}, is in phase Succeeded, is not a copy, and "
                "has no other Subscription."
            )
            for unlinked, installed in links
        ),
        warnings=(upgrade,) if automatic else (),
        irreversible=("Undo does not revert an upgrade that OLM installs once the Subscription is linked.",)
        if automatic
        else (),
        fixes=tuple(
            finding.id
            for finding in case.snapshot.findings
            if finding.active and finding.code == codes.CSV_UNREFERENCED and finding.facts.subscription in linked
        ),
    )


def _other_links(
    first: Subscription, subscriptions: list[Subscription], csvs: list[Csv]
) -> list[tuple[Subscription, Csv]]:
    """Return the other pairs to link, only where exactly one Subscription and one CSV match."""
    pairs = [
        (other, csv)
        for other in subscriptions
        for csv in csvs
        if other.package != first.package
        and not other.deleting
        and not relink_obstacle(other, csv, subscriptions, csvs)
    ]
    packages = Counter(other.package for other, _ in pairs)
    return [(other, csv) for other, csv in pairs if packages[other.package] == 1]

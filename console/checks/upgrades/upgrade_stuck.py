from collections.abc import Iterator

from console.analysis import phases, timeouts
from console.analysis.namespaces import OperatorNamespace, operator_namespaces
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.wording import lines
from console.checks.causes import OLM_OPERATOR_DOWN, PLAN_FAULTS, of_csv
from console.checks.check import Cause, Symptom, check
from console.model import kinds
from console.model.csv import Csv
from console.reconcile.replacement import chain
from console.state.view import View


@check(
    "upgrade-stuck",
    title="An upgrade has stopped half-way",
    meaning="The old CSV stays Replacing until the new one succeeds. Meanwhile the resolver sees two versions of one "
    "package, says that the old CSV is not referenced by a subscription, and resolves nothing in the namespace. "
    "This is nearly always a consequence.",
    not_when="It began less than five minutes ago, which is OLM's install timeout, and nothing has failed.",
    cure="Cure the cause that the finding points at. A dance helps only if the new CSV lacks things that its own "
    "bundle brings.",
    needs=(kinds.CSV,),
)
def upgrade_stuck(view: View) -> Iterator[Symptom]:
    for home in operator_namespaces(view):
        complaints = [each for each in resolutions_in(home) if each.has_two_versions]
        for csv in home.csvs.values():
            if csv.name in home.successors or csv.phase in ("Succeeded", "Deleting"):
                continue
            older = chain(csv, home.csvs)[1:]
            if older or csv.phase == "Replacing":
                yield _by_the_chain(view, home, csv, older, complaints)
        for resolution in complaints:
            yield from _by_the_resolver(view, resolution)


def _by_the_chain(
    view: View, home: OperatorNamespace, csv: Csv, older: list[Csv], complaints: list[Resolution]
) -> Symptom:
    claim = next(filter(None, (home.claims.get(each.name) for each in (csv, *older))), None)
    members = {each.name for each in (csv, *older)}
    complaint = next((each for each in complaints if members.intersection(each.complaint.installed)), None)
    if csv.phase == "Replacing":
        message = f"{csv.name} is still Replacing, and the CSV that was to replace it is not there to be seen."
    else:
        message = f"The upgrade from {older[-1].name} to {csv.name} is stuck: the new CSV is {csv.phase or 'unserved'}."
    curable = claim and csv.phase == "Pending" and csv.reason.startswith("Requirements")
    return Symptom(
        csv.ref,
        message,
        evidence=lines(
            *map(phases.standing, (csv, *older)),
            complaint and 'The resolver\'s "not referenced by a subscription" follows from this, and is not the cause.',
        ),
        related=tuple(each.ref for each in (*older, claim) if each),
        remedies=("dance",) if curable else (),
        original=complaint.message if complaint else "",
        badge="stuck",
        since=timeouts.known_or_now(view, phases.unsettled_since(csv)),
        grace=timeouts.INSTALL_TIMEOUT,
        causes=(
            *of_csv(csv),
            Cause(csv.key, PLAN_FAULTS, related=True),
            Cause(csv.key, ("unexplained-failure",)),
            *(Cause(each.key, ("replaces-cycle", "requirements-not-met")) for each in older),
            OLM_OPERATOR_DOWN,
        ),
    )


def _by_the_resolver(view: View, resolution: Resolution) -> Iterator[Symptom]:
    """Where the CSVs were not read."""
    home, complaint = resolution.home, resolution.complaint
    old = complaint.unreferenced[0]
    new = next(name for name in complaint.installed if name != old)
    refs = home.ref(kinds.CSV, new), home.ref(kinds.CSV, old)
    if new in home.csvs or any(view.absent(ref.key) for ref in refs):
        return
    yield Symptom(
        refs[0],
        f"The upgrade from {old} to {new} has not finished: the resolver finds both CSVs installed.",
        evidence=lines(*complaint.plain(), "The new CSV was not read, so why it has not succeeded is not known."),
        related=(refs[1], resolution.suspects[0]),
        advice=f"Look at the phase of {new} and at its pods. Do not dance before you know the cause.",
        original=resolution.message,
        since=resolution.since,
        grace=timeouts.when_watching(view, timeouts.INSTALL_TIMEOUT),
        causes=(Cause(refs[0].key, (*PLAN_FAULTS, "deployment-not-ready"), related=True),),
    )

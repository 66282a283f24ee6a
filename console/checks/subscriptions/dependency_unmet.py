from collections.abc import Iterator

from console.analysis.resolutions import Resolution, resolutions
from console.analysis.wording import lines
from console.checks.check import Cause, Symptom, check
from console.model import kinds
from console.model.record import Ref
from console.model.text import listing
from console.state.view import View


@check(
    "dependency-unmet",
    title="An operator depends on a package or API that nothing provides",
    meaning="A bundle requires another package, or an API, and no catalog that the namespace sees offers it in a "
    "version that fits with what is installed. A mirrored catalog that left the dependency out is the usual cause.",
    not_when="The Subscription only carries a neighbour's failure.",
    cure="Add a catalog that has the dependency, move the Subscription that holds it at another version, or choose "
    "a version that does not need it.",
    needs=(kinds.SUBSCRIPTION,),
)
def dependency_unmet(view: View) -> Iterator[Symptom]:
    for resolution in resolutions(view):
        complaint = resolution.complaint
        if not complaint.needs:
            continue
        subject = _dependent(resolution)
        contested = complaint.contested_packages or complaint.contested_apis or complaint.withdrawn
        others = [ref for ref in resolution.suspects if ref != subject and complaint.subscriptions]
        needs = listing(dict.fromkeys(each.what for each in complaint.needs), most=3)
        why = "conflicts with what else is wanted here" if contested else "no catalog that it can see provides"
        yield Symptom(
            subject,
            f"{_needy(resolution)} needs {needs}, which {why}.",
            evidence=lines(*complaint.plain()),
            related=tuple(others),
            advice="Move one side to a channel whose version fits the other."
            if contested
            else "Add a catalog that offers it, in this namespace or OLM's global one, or mirror it into this catalog.",
            original=resolution.message,
            badge="dependency",
            since=resolution.since,
            # Mid-upgrade, both versions of the dependency are installed.
            causes=tuple(
                Cause(resolution.home.ref(kinds.CSV, name).key, ("upgrade-stuck",), related=True)
                for name in complaint.unreferenced
                if resolution.has_two_versions
            ),
        )


def _needy(resolution: Resolution) -> str:
    """Every version in a channel may have the same need, and one stands for them."""
    needy = [need.bundle for need in resolution.complaint.needs]
    wished = {wish.bundle for wish in resolution.complaint.wishes}
    return next((bundle for bundle in needy if bundle in wished), needy[0])


def _dependent(resolution: Resolution) -> Ref:
    """The Subscription that asks for the needy bundle, or the CSV itself if none does."""
    home, complaint = resolution.home, resolution.complaint
    needy = {need.bundle for need in complaint.needs}
    if wish := next((each for each in complaint.wishes if each.bundle in needy), None):
        return home.ref(kinds.SUBSCRIPTION, wish.subscription)
    orphan = next((name for name in complaint.unreferenced if name in needy), None)
    return home.ref(kinds.CSV, orphan) if orphan else resolution.suspects[0]

from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.wording import lines
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.record import Ref
from console.model.text import listing
from console.state.view import View


@check(
    codes.DEPENDENCY_UNMET,
    title="An operator depends on a package or API that nothing provides",
    meaning="A bundle requires another package, or an API, and no catalog that the namespace sees offers it in a "
    "version that fits with what is installed. A mirrored catalog that left the dependency out is the usual cause.",
    not_when="The Subscription only carries a neighbour's failure.",
    fix="Add a catalog that has the dependency, move the Subscription that holds it at another version, or choose "
    "a version that does not need it.",
    needs=(kinds.SUBSCRIPTION,),
    scope=NAMESPACES,
    stops_operator=True,
)
def dependency_unmet(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for resolution in resolutions_in(view, namespace):
        error = resolution.error
        if not error.requirements:
            continue
        subject = _dependent(resolution)
        contested = error.contested_packages or error.contested_apis or error.withdrawn
        others = [ref for ref in resolution.suspects if ref != subject and error.subscriptions]
        needs = listing(dict.fromkeys(requirement.what for requirement in error.requirements), most=3)
        why = "conflicts with what else is wanted here" if contested else "no catalog that it can see provides"
        yield Symptom(
            subject,
            f"{_requiring_bundle(resolution)} needs {needs}, which {why}.",
            evidence=lines(*error.plain()),
            related=tuple(others),
            advice="Move one side to a channel whose version fits the other."
            if contested
            else "Add a catalog that offers it, in this namespace or OLM's global one, or mirror it into this catalog.",
            original=resolution.message,
            badge="dependency",
            since=resolution.since,
            # Mid-upgrade, both versions of the dependency are installed.
            causes=tuple(
                Cause(resolution.namespace.ref(kinds.CSV, name).key, (codes.UPGRADE_STUCK,), related=True)
                for name in error.unreferenced
                if resolution.has_two_versions
            ),
        )


def _requiring_bundle(resolution: Resolution) -> str:
    """Every version in a channel may have the same need, and one stands for them."""
    requiring = [need.bundle for need in resolution.error.requirements]
    requested = {request.bundle for request in resolution.error.requests}
    return next((bundle for bundle in requiring if bundle in requested), requiring[0])


def _dependent(resolution: Resolution) -> Ref:
    """The Subscription that asks for the requiring bundle, or the CSV itself if none does."""
    namespace, error = resolution.namespace, resolution.error
    requiring = {need.bundle for need in error.requirements}
    if request := next((request for request in error.requests if request.bundle in requiring), None):
        return namespace.ref(kinds.SUBSCRIPTION, request.subscription)
    orphan = next((name for name in error.unreferenced if name in requiring), None)
    return namespace.ref(kinds.CSV, orphan) if orphan else resolution.suspects[0]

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
    title="An operator depends on a package or API that is not available",
    meaning="A bundle requires another package or an API, and no catalog that the namespace can use offers it in a "
    "version that fits the installed operators. A common cause is a mirrored catalog that leaves the dependency out.",
    not_when="The Subscription only repeats the failure of another Subscription in the namespace.",
    fix="Add a catalog that has the dependency, change the channel of the Subscription that keeps the dependency at "
    "another version, or choose a version that does not need it.",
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
        why = (
            "conflicts with the other Subscriptions or operators in the namespace"
            if contested
            else "no catalog available to the namespace provides"
        )
        yield Symptom(
            subject,
            f"{_requiring_bundle(resolution)} needs {needs}, which {why}.",
            evidence=lines(*error.plain()),
            related=tuple(others),
            advice="Change the channel of this Subscription or of the dependency's, so that their versions "
            "fit each other."
            if contested
            else "Add a catalog that has the dependency to this namespace or to OLM's global catalog namespace, "
            "or mirror the dependency into the catalog in use.",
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

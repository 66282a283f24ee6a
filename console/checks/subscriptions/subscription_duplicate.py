from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.wording import lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.clock import latest
from console.model.facts import Facts
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.view import View

_LONGEST_HOP = 900  # `apply` keeps its temporary Subscription while OLM unpacks one bundle.


@check(
    codes.SUBSCRIPTION_DUPLICATE,
    title="Two Subscriptions in a namespace are for the same package",
    meaning="A namespace can hold one version of a package, so the resolver fails for all its Subscriptions as soon "
    "as the two disagree. The second often comes from GitOps, beside one made by hand or by OLM for a dependency.",
    not_when="They are in different namespaces, one is being deleted, or one is the temporary Subscription "
    "of a running apply.",
    fix="Delete the one that you do not want (delete-subscription). That leaves the CSV and the operator running.",
    needs=(kinds.SUBSCRIPTION,),
    scope=NAMESPACES,
)
def subscription_duplicate(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    resolutions = resolutions_in(view, namespace)
    for package, subscriptions in namespace.by_package.items():
        found = [each for each in subscriptions if not (each.is_pin and view.within(each.meta.created, _LONGEST_HOP))]
        if package and len(found) > 1:
            spare_first = sorted(
                found,
                key=lambda subscription: (bool(subscription.installed_csv), -(subscription.meta.created or 0)),
            )
            names = {subscription.name for subscription in found}
            error = next(
                (resolution for resolution in resolutions if names <= set(resolution.error.subscriptions)), None
            )
            yield _symptom(package, [subscription.ref for subscription in spare_first], found, error)
    for resolution in filter(_names_an_unread_twin, resolutions):
        yield _symptom(resolution.error.contested_packages[0], resolution.suspects, [], resolution)


def _names_an_unread_twin(resolution: Resolution) -> bool:
    error = resolution.error
    twins = len(error.subscriptions) > 1 and len(error.contested_packages) == 1
    unread = any(name not in resolution.namespace.subscriptions for name in error.subscriptions)
    return twins and unread and not error.requirements and not error.unreferenced


def _symptom(package: str, refs: list[Ref], read: list[Subscription], resolution: Resolution | None) -> Symptom:
    return Symptom(
        refs[0],
        f"Subscriptions {listing(ref.key.name for ref in refs)} are for the same package, {package}, "
        "which a namespace can hold only once.",
        evidence=lines(*map(_described, read), *(resolution.error.plain() if resolution else ())),
        related=tuple(refs[1:]),
        facts=Facts(subscription=refs[0].key),
        remedies=("delete-subscription",),
        original=resolution.message if resolution else "",
        badge="duplicate",
        since=latest(*(subscription.meta.created for subscription in read)),
    )


def _described(subscription: Subscription) -> str:
    made = ", and OLM made it for a dependency" if subscription.generated_by else ""
    return (
        f"{subscription.name} follows channel {subscription.channel or '(default)'} of {subscription.catalog.path}; "
        f"its installedCSV is {subscription.installed_csv or 'empty'}{made}."
    )

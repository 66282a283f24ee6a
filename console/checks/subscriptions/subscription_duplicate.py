from collections.abc import Iterator

from console.analysis.namespaces import operator_namespaces
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.wording import lines
from console.checks.check import Symptom, check
from console.model import kinds
from console.model.clock import latest
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.view import View


@check(
    "subscription-duplicate",
    title="Two Subscriptions in a namespace are for the same package",
    meaning="A namespace can hold one version of a package, so the resolver fails for all its Subscriptions as soon "
    "as the two disagree. The second often comes from GitOps, beside one made by hand or by OLM for a dependency.",
    not_when="They are in different namespaces, or one is being deleted.",
    cure="Delete the one that you do not want (delete-subscription). That leaves the CSV and the operator running.",
    needs=(kinds.SUBSCRIPTION,),
)
def subscription_duplicate(view: View) -> Iterator[Symptom]:
    for home in operator_namespaces(view):
        resolutions = list(resolutions_in(home))
        for package, found in home.by_package.items():
            if package and len(found) > 1:
                spare_first = sorted(found, key=lambda each: (bool(each.installed_csv), -(each.meta.created or 0)))
                names = {each.name for each in found}
                complaint = next((each for each in resolutions if names <= set(each.complaint.subscriptions)), None)
                yield _symptom(package, [each.ref for each in spare_first], found, complaint)
        for resolution in filter(_names_an_unread_twin, resolutions):
            yield _symptom(resolution.complaint.contested_packages[0], resolution.suspects, [], resolution)


def _names_an_unread_twin(resolution: Resolution) -> bool:
    complaint = resolution.complaint
    twins = len(complaint.subscriptions) > 1 and len(complaint.contested_packages) == 1
    unread = any(name not in resolution.home.subscriptions for name in complaint.subscriptions)
    return twins and unread and not complaint.needs and not complaint.unreferenced


def _symptom(package: str, refs: list[Ref], read: list[Subscription], resolution: Resolution | None) -> Symptom:
    return Symptom(
        refs[0],
        f"Subscriptions {listing(ref.key.name for ref in refs)} are for the same package, {package}, "
        "which a namespace can hold only once.",
        evidence=lines(*map(_described, read), *(resolution.complaint.plain() if resolution else ())),
        related=tuple(refs[1:]),
        remedies=("delete-subscription",),
        original=resolution.message if resolution else "",
        badge="duplicate",
        since=latest(*(each.meta.created for each in read)),
    )


def _described(subscription: Subscription) -> str:
    made = ", and OLM made it for a dependency" if subscription.generated_by else ""
    return (
        f"{subscription.name} follows channel {subscription.channel or '(default)'} of {subscription.catalog.path}; "
        f"it has installed {subscription.installed_csv or 'nothing'}{made}."
    )

from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.wording import lines, remove_at_source
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.clock import latest
from console.model.facts import Facts
from console.model.managers import describe_managers, without_olm
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.view import View

_LONGEST_HOP = 900  # `apply` keeps its temporary Subscription while OLM unpacks one bundle.


@check(
    codes.SUBSCRIPTION_DUPLICATE,
    title="Two Subscriptions in a namespace are for the same package",
    meaning="A namespace can have only one version of a package. As soon as the two Subscriptions want different "
    "versions, OLM stops installing and upgrading in the whole namespace. Often one comes from GitOps, and the other "
    "was created by hand, or by OLM for a dependency.",
    not_when="The Subscriptions are in different namespaces, one is being deleted, or one is the temporary "
    "Subscription of a running `olmconsole apply`.",
    fix="Delete one of them (delete-subscription). The CSV stays, and the operator keeps running. Keep the one that "
    "GitOps or an operator manages, because it would be created again.",
    needs=(kinds.SUBSCRIPTION,),
    scope=NAMESPACES,
)
def subscription_duplicate(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    resolutions = resolutions_in(view, namespace)
    for package, subscriptions in namespace.by_package.items():
        found = [each for each in subscriptions if not (each.is_pin and view.within(each.meta.created, _LONGEST_HOP))]
        if package and len(found) > 1:
            ordered = sorted(found, key=_reasons_to_keep)
            names = {subscription.name for subscription in found}
            error = next(
                (resolution for resolution in resolutions if names <= set(resolution.error.subscriptions)), None
            )
            yield _symptom(package, [subscription.ref for subscription in ordered], ordered, error)
    for resolution in filter(_names_unread_duplicate, resolutions):
        yield _symptom(resolution.error.contested_packages[0], resolution.suspects, [], resolution)


def _reasons_to_keep(subscription: Subscription) -> tuple[bool, bool, float]:
    managed = bool(without_olm(subscription.meta.managers))
    return managed, bool(subscription.installed_csv), -(subscription.meta.created or 0)


def _advice(ordered: list[Subscription]) -> str:
    *spare, kept = ordered
    if removal := remove_at_source(*spare):
        return f"Keep only one of them. {removal}"
    if not (managers := without_olm(kept.meta.managers)):
        return ""
    return (
        f"Delete Subscription {listing(other.name for other in spare)}. Keep {kept.name}, because "
        f"{describe_managers(managers)} would create it again."
    )


def _names_unread_duplicate(resolution: Resolution) -> bool:
    error = resolution.error
    duplicates = len(error.subscriptions) > 1 and len(error.contested_packages) == 1
    unread = any(name not in resolution.namespace.subscriptions for name in error.subscriptions)
    return duplicates and unread and not error.requirements and not error.unreferenced


def _symptom(package: str, refs: list[Ref], read: list[Subscription], resolution: Resolution | None) -> Symptom:
    return Symptom(
        refs[0],
        f"Subscriptions {listing(ref.key.name for ref in refs)} are for the same package, {package}, "
        "but a namespace can have only one Subscription to a package.",
        evidence=lines(*map(_described, read), *(resolution.error.plain() if resolution else ())),
        related=tuple(refs[1:]),
        facts=Facts(subscription=refs[0].key),
        remedies=() if remove_at_source(*read[:-1]) else ("delete-subscription",),
        advice=_advice(read) if read else "",
        original=resolution.message if resolution else "",
        badge="duplicate",
        since=latest(*(subscription.meta.created for subscription in read)),
    )


def _described(subscription: Subscription) -> str:
    made = " OLM created it for a dependency." if subscription.generated_by else ""
    return (
        f"{subscription.name} follows channel {subscription.channel or '(default)'} of {subscription.catalog.path}, "
        f"and its installedCSV is {subscription.installed_csv or 'empty'}.{made}"
    )

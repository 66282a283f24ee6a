from collections.abc import Iterator

from console.analysis.deprecation import deprecation_notices
from console.analysis.namespaces import OperatorNamespace
from console.analysis.wording import because, excerpt
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.findings import Severity
from console.model.text import listing
from console.state.view import View


@check(
    codes.DEPRECATED,
    severity=Severity.WARNING,
    title="The catalog has deprecated this package, channel or version",
    meaning="The operator works, but its author has marked it as no longer supported. It may get no more fixes, and "
    "may be gone from the next catalog.",
    not_when="The Subscription's deprecation conditions are False.",
    fix="Follow the notice, which usually names a channel or package to move to.",
    needs=(kinds.SUBSCRIPTION,),
    scope=NAMESPACES,
)
def deprecated(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for subscription in namespace.subscriptions.values():
        if notices := deprecation_notices(subscription):
            parts = listing(notice.part for notice in notices)
            yield Symptom(
                subscription.ref,
                f"The catalog has deprecated the {parts} of Subscription {subscription.name}{because(notices[0].text)}",
                evidence=tuple(
                    f"The notice on its {notice.part}: {excerpt(notice.text, 1000) or 'none given'}."
                    for notice in notices
                ),
                original="\n".join(notice.text for notice in notices),
                badge="deprecated",
                since=notices[0].since,
            )

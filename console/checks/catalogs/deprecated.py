from collections.abc import Iterator

from console.analysis.deprecation import deprecation_notices
from console.analysis.wording import because, excerpt
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.findings import Severity
from console.model.operators import ClusterExtension
from console.model.record import Conditioned
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.view import View


@check(
    codes.DEPRECATED,
    severity=Severity.WARNING,
    title="The catalog has deprecated this package, channel or version",
    meaning="The operator works, but its author has marked it as no longer supported. It may get no more fixes, and it "
    "may be removed from a later catalog.",
    not_when="The deprecation conditions of the Subscription or ClusterExtension are False.",
    fix="Follow the notice, which usually names a channel or package to move to.",
    needs=(kinds.SUBSCRIPTION,),
    scope=each(Subscription, ClusterExtension),
)
def deprecated(view: View, subject: Conditioned) -> Iterator[Symptom]:
    if subject.deleting or not (notices := deprecation_notices(subject)):
        return
    parts = listing(notice.part for notice in notices)
    yield Symptom(
        subject.ref,
        f"The catalog has deprecated the {parts} of {subject.key.kind} {subject.name}{because(notices[0].text)}",
        evidence=tuple(
            f"The notice on its {notice.part}: {excerpt(notice.text, 1000) or 'none given'}." for notice in notices
        ),
        original="\n".join(notice.text for notice in notices),
        badge="deprecated",
        since=notices[0].since,
    )

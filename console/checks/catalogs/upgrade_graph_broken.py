from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import resolutions_in
from console.analysis.wording import excerpt, lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.record import Ref
from console.olm.messages import Origin, read_message
from console.state.view import View


@check(
    codes.UPGRADE_GRAPH_BROKEN,
    title="A channel's upgrade graph is broken in the catalog",
    meaning="A channel must have one newest version, from which `replaces` leads to all the others. If it has several, "
    "none or a cycle, OLM resolves nothing in the whole namespace. This is common in catalogs that were mirrored with "
    "some versions filtered out.",
    not_when="The Subscription only repeats the failure of another Subscription in its namespace.",
    fix="Whoever builds the catalog must repair the channel. Until then, use another channel or an earlier catalog "
    "image.",
    needs=(kinds.SUBSCRIPTION,),
    scope=NAMESPACES,
    stops_operator=True,
)
def upgrade_graph_broken(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for resolution in resolutions_in(view, namespace):
        graph, reading = resolution.error.broken_graph, read_message(resolution.message, Origin.RESOLVER)
        if graph is None or reading is None:
            continue
        subject = resolution.suspects[0]
        subscription = resolution.namespace.subscriptions.get(subject.key.name)
        own = subscription if subscription and subscription.package == graph.package else None
        yield Symptom(
            subject,
            reading.explanation,
            evidence=lines(
                own and f"The package comes from catalog {own.catalog.path}.",
                f"OLM says: {excerpt(resolution.message, 600)}.",
                not own
                and f"The channel may belong to a dependency or to another Subscription, not to {subject.key.name}.",
            ),
            related=(Ref(own.catalog),) if own else (),
            advice=reading.advice,
            original=resolution.message,
            badge="broken channel",
            since=resolution.since,
        )

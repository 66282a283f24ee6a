from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import resolutions_in
from console.analysis.wording import excerpt, lines
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.record import Ref
from console.state.view import View


@check(
    codes.UPGRADE_GRAPH_BROKEN,
    title="A channel's upgrade graph is broken in the catalog",
    meaning="A channel must have one newest version, from which `replaces` leads to all the others. With several "
    "heads, none or a cycle, the resolver gives up for the whole namespace. It is common in catalogs that were "
    "mirrored with some versions filtered out.",
    not_when="The Subscription only carries a neighbour's failure.",
    fix="The catalog's author must repair the channel. Until then, use another channel or an earlier catalog image.",
    needs=(kinds.SUBSCRIPTION,),
    scope=NAMESPACES,
    stops_operator=True,
)
def upgrade_graph_broken(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for resolution in resolutions_in(view, namespace):
        if (graph := resolution.error.broken_graph) is None:
            continue
        subject = resolution.suspects[0]
        subscription = resolution.namespace.subscriptions.get(subject.key.name)
        own = subscription if subscription and subscription.package == graph.package else None
        channel = f"Channel {graph.channel} of package {graph.package}" if graph.package else "A channel"
        yield Symptom(
            subject,
            f"{channel}{f' in catalog {own.catalog.path}' if own else ''} {graph.flaw}.",
            evidence=lines(
                f"OLM says: {excerpt(resolution.message, 600)}.",
                not own and f"It may be a dependency's or a neighbour's channel, and not {subject.key.name}'s own.",
            ),
            related=(Ref(own.catalog),) if own else (),
            advice="Nothing on the cluster fixes this. Have the catalog rebuilt so that `opm validate` passes, or "
            "move to another channel or an earlier catalog image.",
            original=resolution.message,
            badge="broken channel",
            since=resolution.since,
        )

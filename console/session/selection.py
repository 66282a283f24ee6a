"""Which findings and trees are reported, and in what order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import structs

from console.graph.nodes import Forest, Node
from console.model import codes
from console.model.findings import Finding
from console.model.silence import Silence


def select_findings(
    findings: Iterable[Finding], namespace: str | None, silences: Sequence[Silence], cluster: str
) -> tuple[Finding, ...]:
    by_id = {finding.id: finding for finding in findings}
    wanted = {id for id, finding in by_id.items() if _concerns(finding, namespace)}
    # Return whether to report the finding. A cause is reported even if it is in another namespace.
    causes = wanted
    while causes := {cause for id in causes if (cause := by_id[id].via) and cause in by_id} - wanted:
        wanted |= causes
    families: dict[str, list[Finding]] = defaultdict(list)
    for id in wanted:
        finding = by_id[id]
        root = by_id.get(finding.caused_by or "")
        if finding.caused_by and (
            root is None or root.caused_by or root.id not in wanted or finding.active > root.active
        ):
            finding, root = structs.replace(finding, caused_by=None, via=None), None
        reasons = (
            silence.reason for silence in silences for own in (finding, root) if own and silence.covers(own, cluster)
        )
        families[finding.caused_by or id].append(structs.replace(finding, silenced=next(reasons, "")))
    for family in families.values():
        family.sort(
            key=lambda found: (
                found.caused_by is not None,
                not found.active,
                found.via != found.caused_by,
                _harm([found]),
            )
        )
    return tuple(member for family in sorted(families.values(), key=_harm) for member in family)


def _harm(family: list[Finding]) -> tuple[bool, bool, bool, int, int, str, str, str]:
    """Lower is worse. A root cause is as harmful as its worst consequence."""
    root, key = family[0], family[0].object.key
    counted = [finding for finding in family if finding.counts] or [root]
    return (
        not root.active,
        not any(finding.counts for finding in family),
        not any(finding.operator_down for finding in counted),
        min(finding.severity.rank for finding in counted),
        -len({finding.object.key for finding in counted}),
        key.path,
        root.code,
        key.kind,
    )


def _concerns(finding: Finding, namespace: str | None) -> bool:
    keys = (ref.key for ref in (finding.object, *finding.related))
    everywhere = finding.code == codes.OLM_STALLED  # No namespace is served while OLM is down.
    return (
        namespace is None
        or everywhere
        or any(namespace == (key.name if key.kind == "Namespace" else key.namespace) for key in keys)
    )


def select_trees(forest: Forest, namespace: str | None) -> Forest:
    """The trees in the namespace, those with a copy there, and those that hold a reported finding."""
    if namespace is None:
        return forest

    def reaches(node: Node) -> bool:
        copied = node.copies and any(copy.namespace == namespace for copy in node.copies.records)
        return node.is_in(namespace) or bool(node.findings or copied)

    parts = (forest.roots, forest.catalogs, forest.groups)
    return Forest(*(tuple(root for root in part if any(map(reaches, root.walk()))) for part in parts))

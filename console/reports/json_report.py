"""The JSON of `check` and `tree`. Scripts rely on every field here: add, never rename."""

import json
from collections.abc import Sequence

from console.graph.links import Link, Match
from console.graph.nodes import Node
from console.graph.snapshot import Snapshot
from console.model.clock import format_time
from console.model.events import Covered, Read
from console.model.fields import Json
from console.model.findings import Finding
from console.model.managers import Manager
from console.model.record import Ref
from console.reports.results import CheckReport, ClusterResult
from console.reports.summary import advised_commands

SCHEMA_VERSION = 1


def render(report: CheckReport) -> str:
    return dumps(check_document(*report.single) if report.single else fleet_document(report.clusters)) + "\n"


def dumps(document: object) -> str:
    # ASCII only, so that no control character from a cluster reaches a terminal.
    return json.dumps(document, indent=2)


def check_document(snapshot: Snapshot, error: str = "") -> Json:
    return envelope(
        snapshot,
        error=error or None,
        findings=[_finding(snapshot, finding) for finding in snapshot.findings],
        pending=[{"code": pending.code, "object": object_document(Ref(pending.key))} for pending in snapshot.pending],
        limitedChecks=[{"code": check.code, "unread": list(check.unread)} for check in snapshot.limited],
    )


def fleet_document(fleet: Sequence[ClusterResult]) -> Json:
    clusters = [
        {"context": name, "error": error or None} | (check_document(snapshot, error) if snapshot else {})
        for name, snapshot, error in fleet
    ]
    return {"schemaVersion": SCHEMA_VERSION, "clusters": clusters}


def tree_document(snapshot: Snapshot) -> Json:
    forest = snapshot.forest
    return envelope(
        snapshot,
        roots=[_node(node) for node in forest.roots],
        catalogs=[_node(node) for node in forest.catalogs],
        operatorGroups=[_node(node) for node in forest.groups],
    )


def envelope(snapshot: Snapshot, **content: object) -> Json:
    return {
        "schemaVersion": SCHEMA_VERSION,
        "source": {"type": snapshot.source.type, "name": snapshot.source.name, "time": _time(snapshot.time)},
        **content,
        "coverage": [_coverage(entry) for entry in snapshot.coverage],
        "notices": list(snapshot.notices),
    }


def _time(seconds: float | None) -> str | None:
    return format_time(seconds) if seconds else None


def object_document(ref: Ref) -> Json:
    kind, namespace, name = ref.key
    return {"kind": kind, "namespace": namespace or None, "name": name, "uid": ref.uid or None}


def _finding(snapshot: Snapshot, finding: Finding) -> Json:
    commands = advised_commands(snapshot, finding)
    return {
        "id": finding.id,
        "code": finding.code,
        "severity": finding.severity.value,
        "state": "active" if finding.active else "resolved",
        "since": _time(finding.since),
        "resolvedAt": _time(finding.resolved),
        "operatorDown": finding.operator_down,
        "object": object_document(finding.object),
        "message": finding.message,
        "evidence": list(finding.evidence),
        "related": [object_document(ref) for ref in finding.related],
        "managedBy": [_manager(manager) for manager in finding.managers],
        "causedBy": finding.caused_by,
        "directCause": finding.via,
        "remedies": list(finding.remedies),
        "advice": "\n".join((finding.advice, *commands)).strip() or None,
        "commands": commands,
        "original": finding.original or None,
        "silenced": finding.silenced or None,
    }


def _manager(manager: Manager) -> Json:
    source = {"kind": manager.kind, "namespace": manager.namespace, "name": manager.name}
    tool = manager.tool.name.lower().replace("_", "-")
    return {"tool": tool, **{field: value or None for field, value in source.items()}, "certain": manager.certain}


def _coverage(entry: Covered) -> Json:
    status = Read.PARTIAL if entry.status is Read.STALE else entry.status
    detail = entry.detail or ("its watch is down" if entry.status is Read.STALE else "")
    fields = {"kind": entry.kind, "namespace": entry.namespace, "status": status.value}
    return fields | ({"detail": detail} if detail else {})


def _node(node: Node) -> Json:
    copies = node.copies.nodes() if node.copies else []
    return object_document(Ref(node.key, node.uid)) | {
        "status": node.status,
        "link": _link(node.link) if node.link else None,
        "findings": [finding.id for finding in node.findings],
        "children": [_node(child) for child in (*node.children, *copies)],
    }


def _link(link: Link) -> Json:
    fields: Json = {"via": link.via, "match": link.match.value}
    if link.match is Match.STALE:
        fields |= {"expectedUid": link.live_uid, "recordedUid": link.recorded_uid}
    return fields

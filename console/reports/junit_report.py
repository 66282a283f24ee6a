"""`check` for a CI gate. A suite for each cluster; a case for each finding, and each check with none."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from console.checks.registry import all_checks
from console.graph.snapshot import Snapshot
from console.model.clock import format_time
from console.model.findings import Finding, Severity
from console.model.text import listing, one_line
from console.reports.results import CheckReport
from console.reports.summary import advised_commands


def render(report: CheckReport) -> str:
    """Return the XML. A case fails exactly when its finding sets the exit status."""
    suites = Element("testsuites", name="olmconsole")
    for name, snapshot, error in report.clusters:
        suite = SubElement(suites, "testsuite", name=one_line(name))
        if snapshot:
            _fill(suite, snapshot, report.threshold)
        if error:
            SubElement(_case(suite, "cluster", "can be read"), "error", message=one_line(error))
    for parent in (suites, *suites):
        tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
        parent.attrib |= {total: str(sum(1 for _ in parent.iter(tag))) for total, tag in tags.items()}
    indent(suites)
    # In ASCII, the declaration is true whatever the terminal's encoding.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, "us-ascii").decode()}\n'


def _fill(suite: Element, snapshot: Snapshot, threshold: Severity | None) -> None:
    if snapshot.time:
        suite.set("timestamp", format_time(snapshot.time).removesuffix("Z"))
    for finding in snapshot.findings:
        case = _case(suite, finding.code, str(finding.object.key))
        if finding.counts and threshold and finding.severity.rank <= threshold.rank:
            outcome = SubElement(case, "failure", type=finding.code, message=one_line(finding.message))
        else:
            if finding.active and finding.silenced:
                SubElement(case, "skipped", message=one_line(f"Silenced: {finding.silenced}"))
            outcome = SubElement(case, "system-out")
        outcome.text = _details(snapshot, finding)
    doubts = {check.code: f"Not read: {listing(check.unread, 20)}" for check in snapshot.limited}
    doubts |= {pending.code: f"Too recent to judge: {pending.key}" for pending in snapshot.pending}
    for code in sorted(set(all_checks()) - {finding.code for finding in snapshot.findings}):
        case = _case(suite, code, "no finding")
        if code in doubts:
            SubElement(case, "skipped", message=one_line(doubts[code]))
    if snapshot.notices:
        SubElement(suite, "system-err").text = "\n".join(map(one_line, snapshot.notices))


def _case(suite: Element, group: str, name: str) -> Element:
    return SubElement(suite, "testcase", classname=f"olmconsole.{group}", name=one_line(name))


def _details(snapshot: Snapshot, finding: Finding) -> str:
    root = snapshot.finding(finding.caused_by) if finding.caused_by else None
    lines = (
        f"{finding.severity.value if finding.active else 'resolved'} {finding.id}: {finding.message}",
        *finding.evidence,
        f"Caused by {root.code} on {root.object.key}." if root else "",
        finding.advice,
        *advised_commands(snapshot, finding),
    )
    return "\n".join(map(one_line, filter(None, lines)))

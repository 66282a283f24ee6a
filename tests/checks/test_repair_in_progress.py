"""A run that still writes its heartbeat has not stopped."""

import json

from console.model import kinds, names
from tests.builders import HOME, ago, csv, merged, obj, subscription
from tests.checks import faults as t
from tests.observed import Observed, dumped

TARGET = {"subscription": subscription(), "csv": t.OLD, "removed": [t.NEW], "spec_changes": {}, "parent": False}
INTENT = json.dumps({"version": 1, "action": "rollback", "user": "sre", "targets": [TARGET]})
WITHOUT_CSV = t.subscribed(installed=t.OLD)


def marker(silent_for):
    annotations = {names.INTENT: INTENT, names.HEARTBEAT: ago(silent_for)}
    return obj(kinds.ROLE, "marker", age=300, labels={names.BRIDGE: HOME, names.RUN: "41ab"}, annotations=annotations)


def roots(seen):
    return {finding.code for finding in seen.active() if not finding.caused_by}


def test_a_late_heartbeat_is_only_a_note_and_what_the_run_causes_is_not_reported():
    seen = Observed(marker(40), WITHOUT_CSV, read=[kinds.CSV])
    assert [finding.code for finding in seen.active()] == ["repair-in-progress"]


def test_it_is_unfinished_once_the_heartbeat_stops_and_no_longer_once_it_returns():
    seen = Observed(marker(0), WITHOUT_CSV, read=[kinds.CSV]).wait(100)
    assert roots(seen) == {"dance-unfinished"}
    assert [finding.code for finding in seen.modify(marker(-100)).wait(1).active()] == ["repair-in-progress"]


def test_a_dump_cannot_show_that_it_went_on_so_the_missing_csv_is_listed_under_the_note():
    seen = dumped(marker(5), WITHOUT_CSV, read=[kinds.CSV])
    assert roots(seen) == {"repair-in-progress"} and seen.active("subscription-stalled")


def test_a_run_does_not_explain_an_image_that_cannot_be_pulled():
    labels = {"metadata": {"labels": {names.OWNER: t.OLD, names.OWNER_NAMESPACE: HOME}}}
    broken = (t.waiting_csv(), merged(t.unavailable(csv()), labels), t.pod("ImagePullBackOff"))
    assert roots(Observed(marker(5), *broken)) == {"repair-in-progress", "deployment-not-ready"}
    assert roots(Observed(marker(500), *broken)) == {"dance-unfinished", "deployment-not-ready"}

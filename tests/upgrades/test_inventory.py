import pytest

from console.model import kinds
from console.model.findings import Finding, Severity
from console.model.kinds import Key
from console.model.record import Ref
from console.upgrades.inventory import inventory
from tests.builders import HOME, condition, copy_of, csv
from tests.checks import faults as t
from tests.checks.cases import RETRYING
from tests.checks.faults import NEW, OLD
from tests.observed import dumped


def rows(*documents, namespace=None, **options):
    view = dumped(*documents, **options).pipeline.view()
    return {row.key.name: row for row in inventory(view, namespace).operators}


def texts(row):
    return [cell.text for cell in row[2:-1]]


def test_an_operator_with_everything_to_tell():
    notice = condition("ChannelDeprecated", message="olm.channel/stable: Move to fast.")
    row = rows(
        t.subscribed("etcd", HOME, notice, installed=OLD, current=NEW, plan="install-a"),
        t.subscribed("vault", spec={"installPlanApproval": "Manual"}),
        t.install_plan("RequiresApproval", NEW),
        t.capped('"4.18"'),
        t.manifest(),
        t.openshift("4.18.3"),
    )["etcd"]
    assert texts(row) == ["1.0.0", "stable", "1.1.0", "Manual (inherited)", "awaits approval", "channel", "blocks 4.19"]
    assert (row.cluster_upgrade.level, row.deprecation.detail) == ("blocking", "Move to fast.")


def test_an_operator_at_the_head_of_its_channel_hears_of_a_newer_default():
    row = rows(t.subscribed(installed=OLD), csv(), t.manifest(fast=[NEW], stable=[OLD]), t.openshift("4.18.3"))["etcd"]
    assert texts(row) == ["1.0.0", "stable", "up to date (fast: 1.1.0)", "Automatic", "none", "none", "no limit"]


def test_a_version_that_waits_is_shown_and_needs_no_attention():
    waiting = t.subscribed("etcd", HOME, installed=OLD, current=NEW, plan="install-a")
    manual = t.subscribed("vault", spec={"installPlanApproval": "Manual"})
    row = rows(waiting, manual, t.install_plan("RequiresApproval", NEW), csv(), t.manifest())["etcd"]
    assert (row.status.text, row.waiting.text) == ("awaiting approval", "1.1.0")
    assert {cell.level for cell in (row.status, row.waiting, row.available, row.approval, row.pending)} == {"plain"}


@pytest.mark.parametrize(
    ("severity", "level"), [(Severity.INFO, "plain"), (Severity.WARNING, "attention"), (Severity.ERROR, "blocking")]
)
def test_the_status_asks_for_attention_as_the_worst_finding_does(severity, level):
    view = dumped(t.subscribed(installed=OLD), csv(), t.manifest(stable=[OLD])).pipeline.view()
    finding = Finding(Ref(Key(kinds.CSV, HOME, OLD)), "It is wrong.", code="some-code", severity=severity)
    (row,) = inventory(view, None, [finding]).operators
    assert (row.status.level, row.status.detail) == (level, "" if level == "plain" else "It is wrong.")


def test_what_was_not_read_is_never_called_fine():
    row = rows(t.subscribed(installed=OLD), unread=[kinds.SUBSCRIPTION])["etcd"]
    assert {cell.level for cell in (row.installed, row.available, row.approval, row.cluster_upgrade)} == {"unknown"}
    assert rows(t.capped("4.18"))[OLD].cluster_upgrade[:2] == ("up to 4.18", "unknown")


def test_a_channel_that_the_catalog_has_dropped_and_a_failed_plan_block():
    row = rows(*t.failed_plan("denied"), t.manifest(fast=[NEW]))["etcd"]
    assert (row.available[:2], row.pending[:2]) == (("channel gone", "blocking"), ("failed", "blocking"))


def test_each_operator_has_one_row_and_copies_have_none():
    alone = csv("packageserver", "olm")
    documents = *t.upgrade(), alone, copy_of(alone, HOME), t.extension(RETRYING)
    view = dumped(*documents).pipeline.view()
    assert [row.key.kind for row in inventory(view).operators] == [
        kinds.CLUSTER_EXTENSION,
        kinds.CSV,
        kinds.SUBSCRIPTION,
    ]
    assert rows(*documents, namespace="olm").keys() == {"packageserver"}
    assert rows(*documents)["packageserver"].channel.text == "no Subscription"


def test_the_header_counts_what_the_list_shows():
    orphaned_copy = copy_of(csv("vault.v1.0.0", "gone"), HOME)
    upgrading = csv("kafka.v1.0.0", "streams"), csv("kafka.v2.0.0", "streams", replaces="kafka.v1.0.0")
    pipeline = dumped(*t.upgrade(), orphaned_copy, *upgrading, t.extension(RETRYING)).pipeline
    listed = inventory(pipeline.view())
    assert (pipeline.snapshot().operators, len(listed.operators)) == (3, 3)
    assert listed.summary.startswith("3 operators: ")

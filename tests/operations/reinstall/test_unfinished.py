"""A dance that has stopped is known from the cluster alone, and ended from a machine without its journal."""

from contextlib import suppress
from itertools import count

import pytest

from console.model import names
from console.model.reinstall import marker_key
from console.operations.goals import DanceGoal
from console.remedies.repairs import Repairs
from tests.command import run, run_json
from tests.remedies.dancing import MARKER_CREATED, assert_working, install, propose_dance
from tests.remedies.fixture import in_memory, refusal
from tests.remedies.observers import Killed, PermissionSampler, Writes

CODE = "dance-unfinished"


def stop_after(repair, subscription, headline, folder):
    repairs = Repairs(repair.session, folder)
    dance = repairs.run(repairs.propose_goal(DanceGoal(subscription)))
    return dance.execute(lambda update: update.state == "done" and update.text.startswith(headline) and dance.abort())


def test_it_is_an_error_at_once_that_says_who_and_how(repair, tmp_path):
    subscription, csv = install(repair.admin, "namespaced")
    journal = stop_after(repair, subscription, "Delete CSV", tmp_path).journal
    repair.session.watch_for(1)
    (finding,) = (finding for finding in repair.active() if not finding.caused_by)
    assert (finding.code, finding.severity, finding.object.key) == (CODE, "error", subscription)
    assert finding.message.startswith("admin on ")
    assert f"there is no {subscription} and no {csv}" in finding.message
    assert [command.arguments for command in finding.commands] == [
        ("runs", way, journal.id) for way in ("resume", "undo")
    ]


def test_a_second_dance_is_refused_meanwhile(repair, tmp_path):
    subscription, _ = install(repair.admin, "namespaced")
    stop_after(repair, subscription, "Create temporary copies", tmp_path)
    assert "has stopped halfway" in refusal(propose_dance(repair, subscription))


def test_one_that_was_finished_elsewhere_is_not_resumed_without_its_bridge(repair, tmp_path):
    subscription, csv = install(repair.admin, "global")
    spec, journal = (
        repair.admin.fields(subscription).at("spec").raw,
        stop_after(repair, subscription, "Delete Sub", tmp_path).journal,
    )
    repair.fix(CODE)
    first = Repairs(repair.session, tmp_path)
    assert "was finished from another machine" in refusal(first.propose_resume(journal))
    assert first.run(first.propose_undo(journal)).execute().ok
    assert_working(repair.admin, subscription, csv, spec)


@pytest.mark.parametrize("operator", ["global", "family"])
def test_a_running_dance_is_only_a_note_however_slow(repair, operator):
    subscription, _ = install(repair.admin, operator)
    dance, seen = repair.repairs.run(propose_dance(repair, subscription)), set()

    def dawdle(update):
        if update.state == "done":
            repair.session.watch_for(15)
            seen.update(finding.code for finding in repair.active())

    assert dance.execute(dawdle).ok
    assert seen == {"repair-in-progress"}


@pytest.mark.parametrize(("operator", "stride"), [("global", 6), ("targets", 16), ("webhook", 16), ("family", 44)])
def test_killed_after_any_write_it_is_found_and_finished_elsewhere(operator, stride, tmp_path):
    for moment in count(MARKER_CREATED, stride):
        repair = in_memory()
        admin, writes = repair.admin, Writes(repair.cluster)
        subscription, csv = install(admin, operator)
        spec = admin.fields(subscription).at("spec").raw
        writes.kill_at(moment)
        with PermissionSampler(admin.cluster, csv).sampled_throughout(repair) as access:
            with suppress(Killed):
                repair.execute(propose_dance(repair, subscription), folder=tmp_path / str(moment))
            writes.revive()
            if admin.cluster.get(marker_key(subscription)) is None:
                break
            admin.pause(60)  # Until the Lease lapses.
            repair.fix(CODE)
        assert access.denied == [], f"at moment {moment}"
        assert_working(admin, subscription, csv, spec)
        assert repair.errors() == [], f"at moment {moment}"
    assert moment > 25


class TestWithoutAMarker:
    """As the first release left it, or a dance by hand."""

    def stopped(self, repair, headline, folder):
        subscription, csv = install(repair.admin, "global")
        stop_after(repair, subscription, headline, folder)
        repair.admin.delete(marker_key(subscription))
        return subscription, csv

    def test_the_bridge_tells_and_it_is_finished_pinned(self, repair, tmp_path):
        subscription, csv = self.stopped(repair, "Create Subscription", tmp_path)
        spec = repair.admin.fields(subscription).at("spec").raw
        repair.session.watch_for(90)
        repair.fix(CODE)
        assert_working(repair.admin, subscription, csv, spec)

    def test_with_no_subscription_it_says_which_to_create(self, repair, tmp_path):
        _, csv = self.stopped(repair, "Delete CSV", tmp_path)
        repair.session.watch_for(90)
        finding = repair.finding(CODE)
        assert (finding.remedies, f"{csv.name} as its startingCSV" in finding.advice) == ((), True)

    def test_an_operator_that_was_orphaned_on_purpose_is_no_dance(self, repair):
        subscription, _ = install(repair.admin, "namespaced")
        repair.admin.uninstall(subscription, "Orphan")
        repair.session.watch_for(600)
        assert repair.active(CODE) == []


@pytest.mark.parametrize("intent", ["{", "[]", '{"version": 2, "action": "dance", "user": "", "targets": []}'])
def test_a_marker_that_cannot_be_read_still_counts_as_a_bridge(repair, intent, tmp_path):
    subscription, _ = install(repair.admin, "namespaced")
    stop_after(repair, subscription, "Create temporary copies", tmp_path)
    repair.admin.cluster.patch(marker_key(subscription), {"metadata": {"annotations": {names.INTENT: intent}}})
    assert repair.finding(CODE).object.key == marker_key(subscription)


def test_the_dance_that_the_first_release_left_on_real_olm(shared_data):
    dump = str(shared_data / "real-olm" / "dance-stopped.yaml.xz")
    (finding,) = (finding for finding in run_json("check", "--from", dump)["findings"] if finding["code"] == CODE)
    assert (finding["object"]["name"], finding["severity"], finding["causedBy"]) == ("kiali", "error", None)
    script = run("fix", finding["id"], "--from", dump, "--dry-run")
    assert script.exit_code == 0
    assert '"op":"remove"' in script.stdout  # The plan that waits there also carries jaeger's upgrade.

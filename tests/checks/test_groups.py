import pytest

from tests.builders import HOME, condition, csv, operator_group
from tests.checks import faults as t
from tests.checks.faults import OLD
from tests.observed import dumped, found


@pytest.mark.parametrize(
    ("reason", "message", "code"),
    [
        (
            "TooManyOperatorGroups",
            "more than one operator group(s) are managing this namespace count=2",
            "operatorgroup-multiple",
        ),
        ("NoOperatorGroup", "no operator group found that is managing this namespace", "operatorgroup-missing"),
    ],
)
def test_a_pasted_csv_or_subscription_proves_it_by_its_own_status(reason, message, code):
    pending = condition("InstallPlanPending", reason="InstallCheckFailed", message=message)
    for document in (t.csv_in("Failed", reason), t.subscribed("etcd", HOME, pending, current=OLD)):
        assert [each.code for each in dumped(document).active()] == [code]


def test_groups_that_were_not_read_are_not_missing():
    assert not found("operatorgroup-missing", t.subscribed())


def test_the_newer_group_is_the_spare_though_it_has_put_its_name_on_the_csv():
    groups = operator_group("older"), operator_group("newer", age=60)
    (finding,) = found("operatorgroup-multiple", *groups, csv(annotations={"olm.operatorGroup": "newer"}))
    assert finding.object.key.name == "newer"


def test_a_group_that_is_being_deleted_does_not_count():
    assert not found("operatorgroup-multiple", operator_group(), t.deleted(operator_group("second"), 1))


def supporting(mode):
    return {"installModes": [{"type": mode, "supported": True}]}


def test_the_advice_on_install_modes_minds_the_neighbours():
    failed = t.csv_in("Failed", "UnsupportedOperatorGroup", spec=supporting("AllNamespaces"))
    group, neighbour = operator_group(targets=[HOME]), csv("b.v1.0.0", spec=supporting("OwnNamespace"))
    (alone,) = found("install-mode-unsupported", failed, group)
    assert "only AllNamespaces" in alone.message and alone.advice.startswith("Make the OperatorGroup target all")
    assert "No install mode suits" in found("install-mode-unsupported", failed, group, neighbour)[0].advice


def test_an_owner_conflict_names_only_the_owner_whose_targets_overlap():
    def owner(name, home, targets, **rest):
        spec = {"customresourcedefinitions": {"owned": [{"name": "clusters.example.com"}]}}
        return csv(name, home, spec=spec, annotations={"olm.targetNamespaces": targets}, **rest)

    loser = owner(OLD, HOME, HOME, phase="Failed", status={"reason": "InterOperatorGroupOwnerConflict"})
    (finding,) = dumped(loser, owner("fork.v1.0.0", "global", ""), owner(OLD, "apart", "apart")).active()
    assert [ref.key.path for ref in finding.related] == ["global/fork.v1.0.0"]
    assert "clusters.example.com" in finding.message

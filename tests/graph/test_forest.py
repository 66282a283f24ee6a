from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.model import kinds
from console.model.parsing import key_of
from tests.builders import copy_of, csv, deployment, obj, operator_condition, replica_set, subscription, with_uid
from tests.checks.faults import NEW, OLD, install_plan, subscribed
from tests.observed import dumped

OPERATOR = csv(deployments=["etcd-operator"])


def outline(*documents, **options):
    def lines(node, depth):
        link = f" {node.link.via}:{node.link.match}" if node.link else ""
        yield f"{'  ' * depth}{kinds.short_kind(node.key.kind)} {node.key.name}{link}"
        for child in node.children:
            yield from lines(child, depth + 1)

    return [line for root in dumped(*documents, **options).snapshot().forest.roots for line in lines(root, 0)]


def test_each_edge_says_how_it_is_made_and_whether_a_uid_matches():
    plan = obj(kinds.INSTALL_PLAN, "install-1", owners=[subscription("neighbour")])
    reference = {"installPlanRef": {"name": "install-1", "uid": plan["metadata"]["uid"]}}
    workload = deployment(OPERATOR)
    replicas = replica_set(workload, "x", 1)
    pod = obj(kinds.POD, "pod", owners=[replicas])
    everything = (subscription(status=reference), plan, OPERATOR, operator_condition(OPERATOR), workload, replicas, pod)
    assert outline(*everything) == [
        "Sub etcd",
        "  Plan install-1 installPlanRef:uid",
        "  CSV etcd.v1.0.0 installedCSV:name",
        "    Cond etcd.v1.0.0 ownerReference:uid",
        "    Deploy etcd-operator ownerReference:uid",
        "      RS etcd-operator-1 ownerReference:uid",
        "        Pod pod ownerReference:uid",
    ]


def test_a_child_subscription_is_under_its_parent_and_keeps_its_own_csv():
    parent = subscription("parent", installed=None)
    child = subscription(owners=[with_uid(parent, "old")])
    assert outline(parent, child, csv(owners=[parent])) == [
        "Sub parent",
        "  Sub etcd ownerReference:stale",
        "    CSV etcd.v1.0.0 installedCSV:name",
    ]


def test_what_was_not_read_is_unknown_and_not_missing():
    assert outline(OPERATOR)[1] == "  Deploy etcd-operator installStrategy:unknown"
    assert outline(OPERATOR, read=[kinds.DEPLOYMENT])[1] == "  Deploy etcd-operator installStrategy:missing"


def test_a_child_whose_owner_is_gone_has_a_place():
    assert outline(deployment(OPERATOR), read=[kinds.CSV]) == ["Deploy etcd-operator ownerReference:missing"]


def test_no_uid_tick_is_drawn_for_an_input_without_uids():
    assert outline(with_uid(OPERATOR, None), deployment(OPERATOR))[1].endswith("ownerReference:name")


def test_unrelated_deployments_are_not_drawn():
    assert outline(obj(kinds.DEPLOYMENT, "shop")) == []


def test_a_csv_that_is_being_replaced_is_under_its_successor():
    assert outline(csv("a.v1.0.0"), csv("a.v2.0.0", replaces="a.v1.0.0")) == [
        "CSV a.v2.0.0",
        "  CSV a.v1.0.0 replaces:name",
    ]


def test_copies_fold_under_their_original_even_if_it_was_not_read():
    for originals in ([csv()], []):
        (root,) = (
            dumped(*originals, copy_of(csv(), "a"), copy_of(csv(), "b"), unread=[kinds.CSV]).snapshot().forest.roots
        )
        assert root.key == key_of(csv())
        assert [node.key.namespace for node in root.copies.nodes()] == ["a", "b"]


def test_broken_trees_come_first():
    roots = dumped(csv("a.v1.0.0"), csv("z.v1.0.0", replaces="z.v1.0.0")).snapshot().forest.roots
    assert [root.key.name for root in roots] == ["z.v1.0.0", "a.v1.0.0"]


def test_a_very_deep_chain_is_drawn_whole():
    chain = [subscription("s0", installed=None)]
    for number in range(1, 1200):
        chain.append(subscription(f"s{number}", installed=None, owners=[chain[-1]]))
    assert len(outline(*chain)) == 1200


DRAWN = (kinds.SUBSCRIPTION, kinds.CSV, kinds.OPERATOR_CONDITION)
KEYS = st.tuples(st.sampled_from((*DRAWN, kinds.DEPLOYMENT, kinds.REPLICA_SET, kinds.POD)), st.sampled_from("abc"))


@given(st.dictionaries(KEYS, st.lists(st.tuples(KEYS, st.sampled_from([None, "", "stale"])), max_size=3)))
def test_any_owner_references_give_finite_trees_with_each_object_once_and_honest_ticks(references):
    documents = [
        obj(kind, name, owners=[obj(*owner, uid=uid) for owner, uid in owners])
        for (kind, name), owners in references.items()
    ]
    snapshot = dumped(*documents).snapshot()
    drawn = Counter(node.key for node in snapshot.forest.walk())
    uids = {key_of(each): each["metadata"]["uid"] for each in documents}
    assert set(drawn.values()) <= {1}
    assert {key for key in uids if key.kind in DRAWN} | {each.object.key for each in snapshot.findings} <= drawn.keys()
    for node in snapshot.forest.walk():
        if node.link and node.link.match == "uid":
            assert node.link.recorded_uid == uids[node.link.target]


def statuses(*documents, **options):
    nodes = dumped(*documents, **options).snapshot().forest.walk()
    return {node.key.name: node.status for node in nodes}


@pytest.mark.parametrize(
    ("phase", "status"),
    [("RequiresApproval", "needs approval"), ("Installing", "being installed"), ("Complete", "missing")],
)
def test_a_csv_is_missing_only_once_its_plan_has_run(phase, status):
    waiting = subscribed(installed=OLD, current=NEW, plan="install-a")
    assert statuses(waiting, csv(), install_plan(phase, NEW))[NEW] == status


def test_an_installed_csv_that_is_gone_is_missing_whatever_waits():
    waiting = subscribed(installed=OLD, current=NEW, plan="install-a")
    assert statuses(waiting, install_plan("RequiresApproval", NEW), read=[kinds.CSV])[OLD] == "missing"


def test_a_shared_plan_is_under_each_subscription_that_it_carries_or_that_names_it():
    plan = install_plan("RequiresApproval", "a.v2", "b.v2")
    subscriptions = (
        subscribed("a", current="a.v2", plan="install-a"),
        subscribed("b", current="b.v2"),
        subscribed("c", installed="c.v1", plan="install-a"),
        subscribed("d", installed="d.v1"),
    )
    roots = dumped(plan, *subscriptions).snapshot().forest.roots
    assert {root.key.name for root in roots if any(child.key == key_of(plan) for child in root.children)} == set("abc")


def test_a_subscription_has_its_installed_version_and_channel():
    (root,) = dumped(subscription(), csv()).snapshot().forest.roots
    assert root.release == "1.0.0 stable"

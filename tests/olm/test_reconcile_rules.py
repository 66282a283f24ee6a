from hypothesis import given
from hypothesis import strategies as st

from console.model import names
from console.model.parsing import key_of, parse_record
from console.model.rbac import Rule
from console.olm.v0 import access, condition_name, copies, owner, replacement, targets
from tests import builders as b

NAMES = st.sampled_from("abcdef")
LABELS = st.dictionaries(st.sampled_from(["team", "tier", names.COMPONENT_PREFIX + "x"]), st.sampled_from("xy"))
WORDS = st.lists(st.sampled_from(["a", "b", "a/status", "*"]), min_size=1, max_size=3).map(tuple)
RULES = st.lists(st.builds(Rule, WORDS, WORDS, WORDS, st.just(()) | st.just(("one",)), st.just(())), max_size=4)


@given(st.lists(st.uuids().map(str), min_size=1))
def test_a_child_always_gets_the_uid_that_its_parent_has_now(uids):
    for uid in uids:
        parent = parse_record(b.subscription(uid=uid))
        assert owner.owner_reference(parent.key, {parent.key: parent}.get)["uid"] == uid


def test_with_no_parent_nothing_is_written():
    assert owner.owner_reference(key_of(b.subscription()), {}.get) is None


@given(st.lists(NAMES, min_size=1, unique=True), st.sets(NAMES))
def test_at_most_the_first_owners_condition_may_inject(owners, listing):
    references = [b.owner_reference(each) for each in (b.subscription(), *map(b.csv, owners))]
    workload = parse_record(b.merged(b.deployment(b.csv()), {"metadata": {"ownerReferences": references}}))
    conditions = [parse_record(b.operator_condition(b.csv(name))) for name in listing]
    assert {each.name for each in conditions if condition_name.may_inject(each, workload)} == listing & {owners[0]}
    assert {each.name for each in condition_name.rivals(workload, conditions)} == listing - {owners[0]}


@given(st.dictionaries(NAMES, st.none() | NAMES))
def test_every_walk_ends_and_every_cycle_is_found_once(replaces):
    csvs = {name: parse_record(b.csv(name, replaces=target)) for name, target in replaces.items()}

    def returns(name):
        place = name
        return any((place := replaces.get(place)) == name for _ in replaces)

    in_cycles = [csv.name for cycle in replacement.cycles(csvs) for csv in cycle]
    assert sorted(in_cycles) == sorted(filter(returns, replaces))
    for csv in csvs.values():
        walked = [each.name for each in replacement.chain(csv, csvs)]
        assert len(walked) == len(set(walked))
        assert replacement.successor(csv, csvs.values()) is not csv


@given(LABELS)
def test_a_copy_is_a_copy_and_never_a_component(labels):
    annotations = {names.TARGET_NAMESPACES: "", names.LAST_APPLIED: "{}"}
    original = b.csv(labels=labels, annotations=annotations, owners=[b.subscription()])
    document = copies.copy_of(original, "target")
    copy = parse_record(document)
    assert copy.is_copy and copy.original_key == key_of(original)
    assert not names.component_labels(copy.meta.labels) and not copy.meta.owners
    assert annotations.keys().isdisjoint(document["metadata"]["annotations"])
    assert copy.meta.labels.get("team") == labels.get("team")


def test_a_component_label_is_cut_and_trimmed():
    assert copies.component_label("p" * 62, "namespace") == names.COMPONENT_PREFIX + "p" * 62


@given(st.lists(NAMES), LABELS, st.dictionaries(NAMES, LABELS))
def test_listed_targets_win_and_only_no_choice_at_all_is_global(listed, selector, namespaces):
    group = parse_record(b.operator_group(targets=listed, selector=selector))
    records = [parse_record(b.namespace(name, labels=labels)) for name, labels in namespaces.items()]
    selected = {name for name, labels in namespaces.items() if selector.items() <= labels.items()}
    assert set(targets.targets(group, records)) == (set(listed) or (selected if selector else {""}))


def test_disabled_copies_spare_only_the_openshift_namespace():
    csv, namespaces = parse_record(b.csv()), [parse_record(b.namespace(n)) for n in ("a", "openshift", b.HOME)]
    assert targets.copy_namespaces(csv, targets.ALL, namespaces, copies_disabled=False) == {"a", "openshift"}
    assert targets.copy_namespaces(csv, targets.ALL, namespaces, copies_disabled=True) == {"openshift"}


@given(RULES, RULES)
def test_granting_what_is_ungranted_leaves_nothing_ungranted(wanted, granted):
    missing = access.ungranted(wanted, granted)
    assert not access.ungranted(wanted, [*granted, *missing])
    assert not access.ungranted(missing, wanted)


def test_a_narrower_rule_does_not_grant_a_wider_one():
    pods = Rule(("get",), ("",), ("pods",))
    assert access.ungranted([pods], [Rule(("get",), ("",), ("pods",), ("one",))]) == [pods]
    assert access.ungranted([Rule(("*",), ("",), ("pods",))], [pods])
    assert access.ungranted([Rule(("get",), ("",), ("pods/log",))], [pods])
    assert not access.ungranted([Rule(("get",), urls=("/metrics/a",))], [Rule(("get",), urls=("/metrics/*",))])

"""What OLM v1 makes of a bundle: the objects that it renders, and the changes that its CRD preflight refuses."""

import pytest

from console.model.rbac import Rule
from console.olm.manifests import CrdManifest, CsvManifest
from console.olm.v1.crd_preflight import affects, refused_at_random, refused_changes
from console.olm.v1.refusals import parse_missing_rules, parse_refused_changes
from console.olm.v1.render import render

TEXT = {"type": "string"}


def crd(spec, *, scope="Namespaced", version="v1", stored=()):
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", **spec}}}}
    versions = [{"name": version, "served": True, "storage": True, "schema": schema}]
    return CrdManifest.parse({"spec": {"scope": scope, "versions": versions}, "status": {"storedVersions": [*stored]}})


def with_size(**keywords):
    return {"properties": {"size": {"type": "integer", **keywords}}}


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (with_size(), {"properties": {"size": {"type": "integer"}, "color": TEXT}}, []),
        (with_size(description="a"), with_size(description="b"), []),
        (with_size(maximum=3), with_size(maximum=5), []),
        (with_size(enum=[1]), with_size(enum=[1, 2]), []),
        (with_size() | {"required": ["size"]}, with_size(), []),
        (with_size(), {}, ["removed"]),
        (with_size(), with_size(type="string"), ["type"]),
        (with_size(maximum=5), with_size(maximum=3), ["maximum"]),
        (with_size(), with_size(minimum=1), ["minimum"]),
        (with_size(enum=[1, 2]), with_size(enum=[1]), ["enum"]),
        (with_size(), with_size(default=1), ["default"]),
        (with_size(), with_size(format="int32"), ["format"]),
        (with_size(), with_size() | {"required": ["size"]}, ["required"]),
    ],
)
def test_the_preflight_refuses_what_is_not_known_to_be_compatible(old, new, rules):
    assert [change.rule for change in refused_changes(crd(old), crd(new))] == rules


def test_it_refuses_a_new_scope_and_the_removal_of_a_stored_version():
    changes = refused_changes(crd({}, stored=["v1"]), crd({}, scope="Cluster", version="v2"))
    assert [change.rule for change in changes] == ["scope", "storedVersions"]


@pytest.mark.parametrize(("required", "at_random"), [(["a"], False), (["a", "b"], True)])
def test_an_old_difference_between_served_versions_is_refused_at_random_if_it_lists_fields(required, at_random):
    first, second = crd({}, version="v1beta1"), crd({"required": required})
    both = second._replace(versions={**first.versions, **second.versions})

    assert refused_changes(first, both) and not refused_changes(both, both)
    assert bool(refused_at_random(both, both)) is at_random


def test_a_removed_field_affects_those_who_set_it_and_a_required_one_those_who_do_not():
    (removed,) = refused_changes(crd(with_size()), crd({}))
    (required,) = refused_changes(crd(with_size()), crd(with_size() | {"required": ["size"]}))
    sized, plain = {"spec": {"size": 1}}, {"spec": {}}

    assert (affects(removed, sized), affects(removed, plain)) == (True, False)
    assert (affects(required, sized), affects(required, plain)) == (False, True)


@pytest.mark.parametrize(
    "message",
    [
        'validating upgrade for CRD "dbs.example.test": existingFieldRemoval: removed field : v1.^.spec.color\n'
        'v1: ^.spec.color: type: type changed : "string" -> ""',
        'CustomResourceDefinition dbs.example.test failed upgrade safety validation. "NoExistingFieldRemoved" '
        "validation failed: crd/dbs.example.test version/v1 field/^.spec.color may not be removed",
    ],
)
def test_a_refusal_is_read_in_the_words_of_either_release(message):
    ((name, changes),) = parse_refused_changes(message).items()
    assert (name, list(map(str, changes))) == ("dbs.example.test", ["spec.color of v1 is removed"])


def test_the_rules_that_an_installer_lacks_are_read_with_their_namespaces():
    message = 'Namespace:"db" APIGroups:[apps] Resources:[deployments] Verbs:[create,list]'
    assert parse_missing_rules(message) == [("db", Rule(("create", "list"), ("apps",), ("deployments",)))]


def test_a_role_gets_the_name_that_real_olm_gave_it():
    rule = {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get", "list"]}
    install = {"spec": {"permissions": [{"serviceAccountName": "lantern", "rules": [rule]}]}}
    csv = CsvManifest.parse({"metadata": {"name": "lantern.v1.2.0"}, "spec": {"install": install}})
    generated = "lantern.v1.2.0-lant-e53sotkspjsqfi106u43df2boltyqd3sx8wu4liom9c"

    assert [(document["kind"], document["metadata"]["name"]) for document in render(csv, [], "lights")] == [
        ("ServiceAccount", "lantern"),
        ("ClusterRole", generated),
        ("ClusterRoleBinding", generated),
    ]
